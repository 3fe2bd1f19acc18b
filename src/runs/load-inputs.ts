import { type Document, visibilityOf } from "../evidence/document.ts";
import { Ledger } from "../evidence/ledger.ts";
import { contextSizes, openaiTraceUrl } from "../models/models.ts";
import type { Models } from "../models/types.ts";
import type { Brief } from "../research/schema/brief.ts";
import type { RunInputs, RunSettings } from "../research/runtime/context.ts";
import type { Steps } from "../research/runtime/steps.ts";
import type { HostedAgent } from "../sources/hosted/types.ts";
import type { Reader, SearchProvider } from "../sources/types.ts";
import type { Db } from "../store/database.ts";
import { FootnoteError } from "../support/errors.ts";
import type { EventLog } from "./event-log.ts";
import { loadBrief, loadLedger } from "./outputs.ts";
import { findRun } from "./records.ts";
import type { Run } from "./types.ts";
import { listUploads } from "./uploads.ts";
import { kindOf } from "../research/kinds/index.ts";
import type { Ranker } from "../evidence/ranker.ts";
import { evidenceCharsFor } from "../research/write/size.ts";

/** What this process has to do research with. */
export interface Services {
  settings: RunSettings;
  timeZone: string;
  models: Models | null;
  reader: Reader;
  /** A new one each time, since it counts what its run has embedded. */
  rankerFor(run: Run): Ranker;
  hostedAgent: HostedAgent | null;
  /** The web's providers and the folders of documents that this run may search. */
  providersFor(run: Run): SearchProvider[];
}

interface Stores {
  db: Db;
  eventLog: EventLog;
}

/** Gathers what a run needs. Its first step pins the choices, so that a change of settings cannot alter a run under way. */
export async function loadInputs(stores: Stores, services: Services, run: Run, steps: Steps): Promise<RunInputs> {
  const { id: runId, request } = run;
  const available = services.providersFor(run);
  const server = services.models && new URL(services.models.server.baseUrl ?? "https://api.openai.com").host;
  const {
    terms: settings,
    today,
    ...pinned
  } = await steps.step("settings", async () => ({
    // `terms` is the name under which the settings are stored.
    terms: await settingsFor(run, services),
    // Swedish dates are written as ISO 8601 has them.
    today: new Date().toLocaleDateString("sv", { timeZone: services.timeZone }),
    server,
    providers: available.map(({ name }) => name),
    hostedAgent: services.hostedAgent?.name ?? null,
  }));

  const cannotGoOn = (what: string): never => {
    throw new FootnoteError(
      "invalid",
      `This run began with ${what}, which is no longer configured: ask again, or restore that setting.`,
    );
  };
  if (pinned.server && pinned.server !== server) cannotGoOn(`the model server at ${pinned.server} (OPENAI_BASE_URL)`);
  if (pinned.hostedAgent && pinned.hostedAgent !== services.hostedAgent?.name)
    cannotGoOn(`the hosted agent ${pinned.hostedAgent} (FOOTNOTE_HOSTED_AGENT)`);
  const gone = pinned.providers.find((name) => !available.some((provider) => provider.name === name));
  if (gone) cannotGoOn(`the search provider ${gone} (FOOTNOTE_SEARCH)`);

  const models = settings.models && services.models;
  await steps.emit("started", {
    type: "started",
    model: settings.models?.analyst ?? null,
    providers: pinned.providers,
    openaiTraceUrl: models && openaiTraceUrl(models.server, runId),
  });
  return {
    runId,
    request,
    today,
    settings,
    uploads: await listUploads(stores.db, runId),
    parent: await inheritance(stores, run),
    steps,
    ledger: new Ledger({ preferSites: settings.preferSites }),
    models,
    providers: available.filter(({ name }) => pinned.providers.includes(name)),
    reader: services.reader,
    ranker: services.rankerFor(run),
    hostedAgent: pinned.hostedAgent ? services.hostedAgent : null,
  };
}

async function settingsFor({ request }: Run, { settings: given, models }: Services): Promise<RunSettings> {
  const settings = { ...given, contextTokens: await contextSizes(models, given.models) };
  const times = kindOf(request).budgetMultiple?.(request) ?? 1;
  const { usd, tokens, seconds, pages } = settings.limits;
  return {
    ...settings,
    evidenceChars: await evidenceCharsFor(request.depth, settings),
    limits: { usd: usd * times, tokens: tokens * times, seconds: seconds * times, pages: pages * times },
  };
}

async function inheritance({ db, eventLog }: Stores, { request }: Run): Promise<RunInputs["parent"]> {
  const parent = request.parentId ? await findRun(db, "id", request.parentId) : null;
  if (!parent) return null;
  const [brief, documents] = [await loadBrief(db, parent.id), await loadLedger(db, parent.id)];
  const meaning = (await eventLog.read(parent.id)).find((event) => event.type === "meaning");
  return {
    question: parent.request.question,
    meaning: meaning ? { text: meaning.text, assumed: meaning.assumed } : null,
    brief,
    documents: request.sharedOnly ? documents.flatMap((document) => asShared(document, brief)) : documents,
  };
}

/** Cuts a document that is not public down to the passages that the brief shows, for askers who were only sent the brief. */
function asShared(document: Document, brief: Brief | null): Document[] {
  if (visibilityOf(document) === "public") return [document];
  const source = brief?.sources.find(({ url }) => url === document.url);
  const parts =
    brief?.passages.filter(({ sourceId }) => sourceId === source?.id).map(({ text, locator }) => ({ text, locator })) ??
    [];
  return parts.length > 0 ? [{ ...document, parts, links: [], headings: [], tables: [] }] : [];
}
