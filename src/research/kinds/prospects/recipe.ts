import { all } from "../../../support/async.ts";
import type { FootnoteError } from "../../../support/errors.ts";
import { counted } from "../../../support/text.ts";
import { frame } from "../../agents/specialist.ts";
import { labelsFor } from "../../agents/translator.ts";
import type { DraftBrief } from "../../write/assemble.ts";
import type { RunContext } from "../../runtime/context.ts";
import { ENGLISH_LABELS, type Labels } from "../../schema/labels.ts";
import { candidateFinder, type Candidate } from "./candidates.ts";
import { compileDossiers, type Dossier } from "./dossiers.ts";
import { profile, type Profile } from "./profiles.ts";
import { domainOf } from "./website.ts";
import { withFallback } from "../../runtime/failures.ts";
import type { Topic } from "../../runtime/topic.ts";

/** Companies share their model calls and their reading, which keeps a list of 100 within the engine's 1,000 steps. */
const COMPANIES_PER_BATCH = 5;

const WIDEN = "Widen the description, or attach a list of candidates.";

/** A list of companies that fit a description. It works in waves, so that it pays for no more of them than it needs. */
export async function listProspects(run: RunContext, asked: Topic): Promise<DraftBrief> {
  const wanted = run.request.count ?? 1;
  const topic = await frame(run, asked);
  const labels = await labelsFor(run, topic);
  const findCandidates = candidateFinder(run, topic);
  const waiting: Candidate[] = [];
  const profiles: Profile[] = [];
  const failures: FootnoteError[] = [];
  const survive = <T>(work: Promise<T[]>): Promise<T[]> =>
    withFallback(run, work, (failure) => (failures.push(failure), []));
  // A description that little fits must not be able to use up the run's steps.
  const most = { candidates: Math.max(wanted + 5, Math.ceil(wanted * 1.5)), searches: 2 + Math.ceil(wanted / 10) };
  const done = { candidates: 0, searches: 0 };

  while (profiles.length < wanted && done.candidates < most.candidates && run.shortfalls.size === 0) {
    if (failures.some(({ code }) => code === "unavailable")) break;
    if (waiting.length === 0) {
      if ((done.searches += 1) > most.searches) break;
      waiting.push(...(await survive(findCandidates())));
      continue;
    }
    // Never less than a batch: the last places would otherwise take a round of calls each.
    const needed = Math.max(COMPANIES_PER_BATCH, wanted - profiles.length);
    const size = Math.min(needed, most.candidates - done.candidates, COMPANIES_PER_BATCH * run.settings.specialists);
    const wave = waiting.splice(0, size);
    done.candidates += wave.length;
    const dossiers = merged((await compileDossiers(run, topic, inBatches(wave))).flat(), profiles);
    const assessing = inBatches(dossiers).map((batch, index) =>
      survive(profile(run, topic, `list-${run.counts.rounds}-${index + 1}`, batch)),
    );
    profiles.push(...(await all(assessing)).flat());
  }

  const failure = failures.find(({ code }) => code !== "refused");
  // With no list, "nothing was found" would blame the description for the model's failure.
  if (failure && profiles.length === 0) throw failure;
  if (failure) run.shortfalls.add(`Some companies could not be assessed. ${failure.message}`);
  const listed = profiles.slice(0, wanted);
  if (listed.length > 0) run.notices.add(describeList(listed, wanted, labels));
  return {
    topic,
    answer: {
      answered: listed.length === wanted ? "yes" : listed.length > 0 ? "partly" : "no",
      missing: [],
      whatToTry: labels === ENGLISH_LABELS ? WIDEN : null,
    },
    mode: "model",
    labels,
    sections: [],
    prospects: listed.map(({ prospect }) => prospect),
    claims: listed.flatMap(({ claims }) => claims),
    removed: listed.reduce((sum, { removed }) => sum + removed, 0),
  };
}

function inBatches<T>(items: readonly T[]): T[][] {
  return Array.from({ length: Math.ceil(items.length / COMPANIES_PER_BATCH) }, (_, index) =>
    items.slice(index * COMPANIES_PER_BATCH, (index + 1) * COMPANIES_PER_BATCH),
  );
}

/** One dossier for each registrable domain that is not yet listed, under its first name and with the evidence of all. */
function merged(dossiers: readonly Dossier[], listed: readonly Profile[]): Dossier[] {
  const keyOf = (name: string, website: string | null): string => (website && domainOf(website)) ?? name;
  const byKey = new Map<string, Dossier>();
  for (const dossier of dossiers) {
    const key = keyOf(dossier.name, dossier.website);
    const first = byKey.get(key) ?? dossier;
    byKey.set(key, { ...first, passages: [...new Set([...first.passages, ...dossier.passages])] });
  }
  for (const { prospect } of listed) byKey.delete(keyOf(prospect.company, prospect.website));
  return [...byKey.values()];
}

function describeList(listed: readonly Profile[], wanted: number, labels: Labels): string {
  const companies = counted(wanted, "company", "companies");
  const sites = listed.filter(({ prospect }) => prospect.website).length;
  const people = listed.filter(({ prospect }) => prospect.people.length > 0).length;
  if (labels.prospects !== ENGLISH_LABELS.prospects)
    return `${labels.prospects}: ${listed.length} / ${wanted} · ${labels.website}: ${sites} · ${labels.people}: ${people}`;
  const found =
    listed.length < wanted ? `Found only ${listed.length} of the ${companies} asked for` : `Found ${companies}`;
  return `${found}: ${sites} with a website, ${people} with a named decision maker.`;
}
