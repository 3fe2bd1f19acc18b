import type { Passage } from "../../evidence/document.ts";
import { languageOf } from "../../evidence/language.ts";
import type { Ledger } from "../../evidence/ledger.ts";
import type { Timing } from "../../evidence/source-quality.ts";
import { keywords, searchTerms } from "../../evidence/index-terms.ts";
import { ENOUGH, ONE_GAP } from "../runtime/topic.ts";
import { isOpen } from "./answer-kind.ts";
import { chainFor, hopsFor, mayTakeTwoHops, type Hop } from "./chain.ts";
import { doubtAbout } from "./doubts.ts";
import { findingsFor, type Finding } from "./findings.ts";
import { partsOf } from "./plan.ts";
import type { Ranker } from "../../evidence/ranker.ts";
import type { Match } from "../../evidence/ranking.ts";

/** How well the ledger answers one thing that was asked. */
export interface Assessment {
  question: string;
  /** Best first. */
  findings: Finding[];
  /** The finding that the confidence rests on. */
  best: Finding | undefined;
  /** The names that may lead to the answer, unless one passage settles the question. */
  hops: Hop[];
  /** The finding that leads to another source, and then the findings there. Empty when no hop arrives. */
  chain: Finding[];
  /** The passages that are close in meaning, best first. Empty without an embedding model. */
  closest: Passage[];
  /** Why the best finding is no sure answer, however well it matches. */
  doubt: string | null;
  /** From 0 to 1, on the judge's scale. */
  confidence: number;
}

/** Below this, "partial" on the judge's scale, the evidence counts as no answer. */
export const ANSWERED = 0.5;

/**
 * The signs that a sentence answers a question and does not just share its words. The weights were set, with a
 * logistic regression as a guide, on questions whose source was present or left out. `npm run eval` measures them.
 */
const WEIGHT = { coverage: 5, sourceCoverage: 3.5, phrasing: 2, lead: 2.5, firstSource: 0.8 };
/** The weighted signs at which an answer is as likely as none. */
const BAR = 6.9;
/** An open question is answered by a page on its subject, in words of the page's own. */
const OPEN_ALLOWANCE = 1.5;
/** Stems and stop words are cruder outside English, so a true answer matches fewer words. */
const LANGUAGE_ALLOWANCE = 2.5;
/** In a small ledger, words seldom meet by chance. The allowance shrinks to nothing at this many passages. */
const LARGE_LEDGER = 150;
const SMALL_LEDGER_ALLOWANCE = 1;
/** A source that matches twice as well as any other gains nothing from matching better still. */
const MAX_LEAD = 1;
/** From this similarity up, a passage is worth showing although its words are not the question's. */
const CLOSE = 0.22;
const MAX_CLOSEST = 20;
const MAX_MESSAGE_CHARS = 400;

/** One assessment for each thing that the message asks. */
export async function assess(message: string, ledger: Ledger, ranker: Ranker, timing: Timing): Promise<Assessment[]> {
  const passages = ledger.sources.reduce((sum, { id }) => sum + ledger.passagesOf(id).length, 0);
  const allowance =
    (isOpen(message) ? OPEN_ALLOWANCE : 0) +
    (languageOf(message) === "en" ? 0 : LANGUAGE_ALLOWANCE) +
    SMALL_LEDGER_ALLOWANCE * Math.max(0, 1 - passages / LARGE_LEDGER);

  const questions = partsOf(message);
  // "How much notice do I give?" has its meaning from what was said before it.
  const [whole = [], ...ranked] = await ranker.rank(
    ledger,
    [keywords(message, MAX_MESSAGE_CHARS), ...questions],
    timing,
  );
  const assessments: Assessment[] = [];
  for (const [index, question] of questions.entries()) {
    const matches = ranked[index] ?? [];
    const findings = findingsFor(question, ledger, matches);
    const [top] = findings
      .map((finding) => ({ finding, signs: signsOf(finding, findings, ledger) }))
      .toSorted((a, b) => b.signs - a.signs);
    const best = top?.finding;
    const byWords =
      top && !onlyNamesSubject(question, top.finding, ledger) ? 1 / (1 + Math.exp(BAR - allowance - top.signs)) : 0;
    const doubt = best ? doubtAbout(question, best, findings, ledger) : null;
    const alone = doubt ? Math.min(byWords, ONE_GAP) : byWords;

    const hops = alone < ENOUGH ? hopsFor(question, findings, ledger) : [];
    const queries = mayTakeTwoHops(question) ? hops.map(({ query }) => query) : [];
    const chain = chainFor(question, hops, await ranker.rank(ledger, queries, timing), ledger);
    const closest = closestOf(questions.length > 1 ? matches : whole, ledger);
    const confidence = Math.max(alone, chain.length > 0 ? ANSWERED : 0);
    assessments.push({ question, findings, best, hops, chain, closest, doubt, confidence });
  }
  return assessments;
}

/** Only among the team's own documents: some page of the web is close to any question. */
function closestOf(matches: readonly Match[], ledger: Ledger): Passage[] {
  const own = matches
    .filter(({ passage }) => ledger.source(passage.sourceId)?.standing === "own")
    .slice(0, MAX_CLOSEST);
  return own.some(({ similarity }) => (similarity ?? 0) >= CLOSE) ? own.map(({ passage }) => passage) : [];
}

function signsOf(finding: Finding, findings: readonly Finding[], ledger: Ledger): number {
  const { sourceId } = finding.passage;
  const rivals = findings.filter(
    ({ passage }) => passage.sourceId !== sourceId && !ledger.source(passage.sourceId)?.copyOf,
  );
  const rival = Math.max(0, ...rivals.map(({ relevance }) => relevance));
  // A lead over the other sources means little where the sentence itself holds little of the question.
  const lead = Math.min(MAX_LEAD, finding.coverage, Math.max(0, finding.relevance / rival - 1));
  return (
    WEIGHT.coverage * finding.coverage +
    WEIGHT.sourceCoverage * finding.sourceCoverage +
    WEIGHT.phrasing * finding.phrasing +
    WEIGHT.lead * lead +
    WEIGHT.firstSource * Number(ledger.sources[0]?.id === sourceId)
  );
}

/** Whether the source has the question's names and none of the several words that say what is asked about them. */
function onlyNamesSubject(question: string, { passage }: Finding, ledger: Ledger): boolean {
  const asked = searchTerms(question).filter(({ role }) => role === "plain");
  return asked.length > 1 && asked.every(({ term }) => !ledger.sourcesWith(term).has(passage.sourceId));
}
