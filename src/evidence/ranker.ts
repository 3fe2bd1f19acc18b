import { eachInSlices } from "../support/time-slices.ts";
import type { Passage } from "./document.ts";
import { searchTerms } from "./index-terms.ts";
import type { Entry, Ledger } from "./ledger.ts";
import type { Match } from "./ranking.ts";
import type { Timing } from "./source-quality.ts";
import { scorePassages } from "./word-scores.ts";

export interface RankOptions extends Timing {
  /** Leaves out the passages for which it is false. */
  only?: (passage: Passage) => boolean;
}

/** Scores a ledger's passages. Scores may differ between machines, so a run stores what it chose by them in a step. */
export interface Ranker {
  /** For each query, the passages that match it, best first. */
  rank(ledger: Ledger, queries: readonly string[], options: RankOptions): Promise<Match[][]>;
}

/** More than fill any prompt. Every row of a sheet matches its columns' names, and sorting them all would take long. */
const MAX_MATCHES = 2000;
/** A page's first passage usually says what the page is about. */
const OPENING_BONUS = 1.1;
/** A shorter passage is more likely a caption or a menu than a statement. */
const SUBSTANTIAL_CHARS = 200;

/** Ranks the passages that share words with a query, by relevance and the merit of their source. */
export const wordRanker: Ranker = {
  async rank(ledger, queries, options) {
    const { entries } = ledger;
    const indexes = entries.map(({ index }) => index);
    const merits = ledger.merits(options);
    const ranked: Match[][] = [];
    for (const query of queries) {
      const scores = await scorePassages(indexes, searchTerms(query));
      ranked.push(
        await bestMatches(entries, options, ({ source }, number) => {
          const [merit, ofSource] = [merits.get(source.id) ?? 1, scores[number]];
          return (at) => (ofSource?.[at] ?? 0) * merit * (at === 0 ? OPENING_BONUS : 1);
        }),
      );
    }
    return ranked;
  },
};

/** The best passages by what can be told without a question: their source, their place and their substance. */
export function promising(ledger: Ledger, options: RankOptions): Promise<Match[]> {
  const merits = ledger.merits(options);
  return bestMatches(ledger.entries, options, ({ source, passages }) => (at) => {
    const text = passages[at]?.text ?? "";
    const substance = Math.min(1, text.length / SUBSTANTIAL_CHARS) * (/\p{Nd}/u.test(text) ? 1.3 : 1);
    return ((merits.get(source.id) ?? 1) * substance) / Math.log2(at + 2);
  });
}

/** Of equal passages, the earlier comes first. */
async function bestMatches(
  entries: readonly Entry[],
  { only }: RankOptions,
  scorerOf: (entry: Entry, number: number) => (at: number) => number,
): Promise<Match[]> {
  let kept: Match[] = [];
  let bar = 0;
  const trim = (): Match[] => kept.toSorted((a, b) => b.score - a.score).slice(0, MAX_MATCHES);

  function* scan(): Generator<void> {
    for (const [number, entry] of entries.entries()) {
      const scoreOf = scorerOf(entry, number);
      for (const [at, passage] of entry.passages.entries()) {
        if (at % 256 === 0) yield;
        const score = scoreOf(at);
        if (score <= bar || only?.(passage) === false) continue;
        if (kept.push({ passage, score, wordScore: score, similarity: null }) < 2 * MAX_MATCHES) continue;
        kept = trim();
        bar = kept.at(-1)?.score ?? 0;
      }
    }
  }
  await eachInSlices(scan(), () => undefined);
  return trim();
}
