import { Keyv } from "keyv";
import { crmConfigOf, hostedConfigOf, searchConfigOf, slackConfigOf, storeConfigOf } from "../../../src/app/configs.ts";
import type { Settings } from "../../../src/app/settings.ts";
import { openLibrary } from "../../../src/sources/library/library.ts";
import { createProviders } from "../../../src/sources/providers/choose.ts";
import { CONTACT_FIX } from "../../../src/sources/providers/wikipedia-api.ts";
import { createParser } from "../../../src/sources/readers/pool/parser.ts";
import type { SearchProvider } from "../../../src/sources/types.ts";
import { causeOf, openDatabase, tryWrite } from "../../../src/store/database.ts";
import { messageOf } from "../../../src/support/errors.ts";

import { counted } from "../../../src/support/text.ts";
import { fault, fine, note, SILENT_LOG, type Finding } from "./findings.ts";

const NO_CONTACT = `Wikipedia limits a client that gives no contact address, and some sites refuse it: ${CONTACT_FIX}.`;
const TRIAL_QUERY = "tidal power";
const SEARCH_DEADLINE_MS = 30_000;
const MOST_SKIPPED_SHOWN = 10;

export async function checkSearch(settings: Settings): Promise<Finding[]> {
  const parser = createParser();
  try {
    const { providers, notice } = createProviders(searchConfigOf(settings), { parser, cache: new Keyv(), cacheMs: 0 });
    if (providers.length === 0) return [note("Web search is off, so only documents will be read.")];
    const notes = [notice, !settings.FOOTNOTE_CONTACT && NO_CONTACT].filter((text) => typeof text === "string");
    return [...notes.map(note), ...(await Promise.all(providers.map(trySearch)))];
  } finally {
    await parser.close();
  }
}

async function trySearch(provider: SearchProvider): Promise<Finding> {
  const signal = AbortSignal.timeout(SEARCH_DEADLINE_MS);
  const options = { signal, limit: 3, sites: [], exclude: [], since: null, language: "en", withText: false };
  try {
    const { hits } = await provider.search(TRIAL_QUERY, { ...options, fresh: true });
    const text = `${provider.name} answers, with ${counted(hits.length, "result")} for "${TRIAL_QUERY}".`;
    return hits.length > 0 ? fine(text) : note(text);
  } catch (error) {
    if (!signal.aborted) return fault(messageOf(error));
    return fault(
      `${provider.name} gave no answer in ${SEARCH_DEADLINE_MS / 1000} s: check its address and the network.`,
    );
  }
}

export async function checkHostedAgent(settings: Settings): Promise<Finding[]> {
  const hosted = hostedConfigOf(settings);
  return hosted ? [note(`${hosted.name} has its key. It is not tried, because that would start a paid job.`)] : [];
}

export async function checkSlack(settings: Settings): Promise<Finding[]> {
  const config = slackConfigOf(settings);
  return config ? (await import("../../slack/diagnose.ts")).diagnoseSlack(config) : [];
}

export async function checkDiscord({ DISCORD_TOKEN: token, DISCORD_API_URL: apiUrl }: Settings): Promise<Finding[]> {
  return token ? (await import("../../discord/diagnose.ts")).diagnoseDiscord({ token, apiUrl }) : [];
}

export async function checkCrm(settings: Settings): Promise<Finding[]> {
  const config = crmConfigOf(settings);
  if (!config) return [];
  const findings = await (await import("../../../src/runs/export/diagnose.ts")).diagnoseCrm(config);
  if (settings.FOOTNOTE_CRM_USERS.length > 0) return findings;
  return [...findings, note("Nobody may confirm an export yet: name them in FOOTNOTE_CRM_USERS.")];
}

export async function checkDatabase(settings: Settings): Promise<Finding[]> {
  const store = storeConfigOf(settings);
  const name = store.databaseUrl ? "PostgreSQL" : `SQLite in ${store.dataDir}`;
  const db = await openDatabase(store);
  try {
    await tryWrite(db);
    return [fine(`${name} can be read and written.`)];
  } catch (error) {
    const setting = store.databaseUrl ? "the rights of the user in DATABASE_URL" : "FOOTNOTE_DATA_DIR";
    return [fault(`${name} cannot be written (${causeOf(error)}): check ${setting}.`)];
  } finally {
    await db.destroy();
  }
}

export async function checkLibrary(settings: Settings): Promise<Finding[]> {
  const { FOOTNOTE_DOCS_DIR: folder, FOOTNOTE_DATA_DIR: dataDir } = settings;
  if (!folder) return [];
  const parser = createParser();
  const library = openLibrary({ folder, dataDir, parser, log: SILENT_LOG });
  try {
    const { documents, skipped } = await library.refresh();
    const unshown = skipped.length - MOST_SKIPPED_SHOWN;
    return [
      documents > 0
        ? fine(`${counted(documents, "document")} in ${folder} can be searched.`)
        : fault(`${folder} holds no document that can be read: add some, or correct FOOTNOTE_DOCS_DIR.`),
      ...skipped.slice(0, MOST_SKIPPED_SHOWN).map(({ name, reason }) => note(`Skipped ${name}: ${reason}`)),
      ...(unshown > 0 ? [note(`Skipped ${counted(unshown, "more file")}.`)] : []),
    ];
  } finally {
    await library.close();
    await parser.close();
  }
}
