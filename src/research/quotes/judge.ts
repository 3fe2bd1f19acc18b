import type { Ledger } from "../../evidence/ledger.ts";
import { ageInDays, type Timing } from "../../evidence/source-quality.ts";
import { keywords, searchTerms } from "../../evidence/index-terms.ts";
import type { Judgment } from "../schema/brief.ts";
import { ENOUGH, ONE_GAP } from "../runtime/topic.ts";
import { assess, type Assessment } from "./assess.ts";
import { passageWith } from "./doubts.ts";
import type { Ranker } from "../../evidence/ranker.ts";

const STALE_AFTER_DAYS = 730;
const MAX_QUERIES = 4;
const MAX_PART_CHARS = 120;

/** The judge's work without a model: how well the passages cover the words of the question. */
export async function judgeInCode(
  question: string,
  ledger: Ledger,
  ranker: Ranker,
  options: Timing,
): Promise<Judgment> {
  const parts = await assess(question, ledger, ranker, options);
  const weak = parts.filter(({ confidence }) => confidence < ENOUGH);
  const stale = options.timeSensitive && parts.some((part) => isStale(part, ledger, options.today));
  const mean = parts.reduce((sum, { confidence }) => sum + confidence, 0) / parts.length;
  const score = Math.floor(100 * (weak.length > 0 || stale ? Math.min(mean, ONE_GAP) : mean)) / 100;

  const missing = weak.map(({ question: part, best, doubt }) =>
    parts.length > 1 ? `an answer to “${keywords(part, MAX_PART_CHARS)}”` : (doubt ?? passageWith(best?.missing ?? [])),
  );
  const queries = weak.flatMap(queriesFor);
  if (stale) {
    missing.push("a recent source");
    queries.unshift(`${keywords(question, 120)} ${options.today.slice(0, 4)}`);
  }
  return {
    score,
    goodEnough: score >= ENOUGH,
    reason: reasonFor(parts, weak, stale),
    missing,
    queries: [...new Set(queries)].slice(0, MAX_QUERIES),
  };
}

function isStale({ best }: Assessment, ledger: Ledger, today: string): boolean {
  const source = best && ledger.source(best.passage.sourceId);
  return (ageInDays(source?.published ?? null, today) ?? 0) > STALE_AFTER_DAYS;
}

function reasonFor(parts: readonly Assessment[], weak: readonly Assessment[], stale: boolean): string {
  if (parts.every(({ best }) => !best)) return "No passage shares a word with the question.";
  if (weak.length === parts.length) return "No passage matches the question closely.";
  if (weak.length > 0)
    return `The passages match ${parts.length - weak.length} of the question's ${parts.length} parts.`;
  return stale ? "The best passage is more than two years old." : "The passages match the question closely.";
}

/** Each name that may lead on, with the words that are still open, and then the question's own names. */
function queriesFor({ question, best, hops }: Assessment): string[] {
  const ownNames = searchTerms(question).flatMap(({ word, role }) => (role === "name" ? [word] : []));
  const own = ownNames.join(" ") || [...new Set(best?.missing)].join(" ") || question;
  return [...hops.map(({ query }) => query), own].map((query) => keywords(query));
}
