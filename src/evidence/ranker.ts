import { setImmediate } from "node:timers/promises";
import type { Passage } from "./document.ts";
import type { Ledger } from "./ledger.ts";
import type { Match } from "./ranking.ts";
import type { Timing } from "./source-quality.ts";

export interface RankOptions extends Timing {
  /** Leaves out the passages for which it is false. */
  only?: (passage: Passage) => boolean;
}

/** Scores a ledger's passages. Scores may differ between machines, so a run stores what it chose by them in a step. */
export interface Ranker {
  /** For each query, the passages that match it, best first. */
  rank(ledger: Ledger, queries: readonly string[], options: RankOptions): Promise<Match[][]>;
}

export const wordRanker: Ranker = {
  async rank(ledger, queries, { only = () => true, ...timing }) {
    const matches: Match[][] = [];
    for (const query of queries) {
      await setImmediate();
      matches.push(ledger.search(query, timing).filter(({ passage }) => only(passage)));
    }
    return matches;
  },
};
