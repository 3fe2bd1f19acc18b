import type { Ledger } from "../../evidence/ledger.ts";
import { ageInDays, type Timing } from "../../evidence/source-quality.ts";
import { keywords, searchTerms } from "../../evidence/index-terms.ts";
import type { Judgment } from "../schema/brief.ts";
import { assess, ENOUGH, type Assessment } from "./assess.ts";
import type { Ranker } from "../../evidence/ranker.ts";

/** "One important thing missing" on the judge's scale. */
const ONE_GAP = 0.75;
const STALE_AFTER_DAYS = 730;
const MAX_QUERIES = 3;
/** Two or more capitalised words, or one that does not open its sentence. */
const NAME = /\p{Lu}[\p{L}-]+(?: \p{Lu}[\p{L}-]+)+|(?<=[\p{Ll},] )\p{Lu}[\p{L}-]{2,}/gu;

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

  const missing = weak.map(({ question: part, best }) => [...new Set(best?.missing)].join(", ") || keywords(part));
  const queries = weak.flatMap((part) => queriesFor(part, ledger));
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

/**
 * A question of two hops names one thing and asks about another, which the best sentence so far often names. So each
 * new name from there on is searched with the words that are still missing, and then the question's own names.
 */
function queriesFor({ question, best }: Assessment, ledger: Ledger): string[] {
  const wanted = searchTerms(question);
  const ownNames = wanted.flatMap(({ word, role }) => (role === "name" ? [word] : [])).join(" ");
  const text = best?.passage.text.slice(best.start) ?? "";
  const title = (best && ledger.source(best.passage.sourceId)?.title) ?? "";
  const missing = [...new Set(best?.missing)].join(" ");
  const hops = [...(text.match(NAME) ?? []), title]
    .filter((name) => missing && name && !question.toLowerCase().includes(name.toLowerCase()))
    .slice(0, MAX_QUERIES - 1)
    .map((name) => `${name} ${missing}`);
  return [...hops, ownNames || missing || question].map((query) => keywords(query));
}
