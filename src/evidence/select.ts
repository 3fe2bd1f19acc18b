import type { Passage } from "./document.ts";
import type { Ledger } from "./ledger.ts";
import type { Ranker, RankOptions } from "./ranker.ts";
import { fill, roundRobin, varied, type Match } from "./ranking.ts";

/** What one prompt needs from the ledger. */
export interface EvidenceNeed extends RankOptions {
  /** The question, and then its sub-questions. Each gets a share. */
  queries: readonly string[];
  maxChars: number;
}

/** The best passages that fit, best first. Room that matching passages leave goes to the most promising of the rest. */
export async function selectPassages(ledger: Ledger, ranker: Ranker, need: EvidenceNeed): Promise<Passage[]> {
  const storyOf = ({ sourceId }: Passage): string => ledger.source(sourceId)?.copyOf ?? sourceId;
  const ordered = (matches: Match[]): Passage[] => varied(matches, storyOf);
  const matching = roundRobin((await ranker.rank(ledger, need.queries, need)).map(ordered));
  const promising = ledger.promising(need).filter(({ passage }) => need.only?.(passage) ?? true);
  return fill(new Set([...matching, ...ordered(promising)]), need.maxChars);
}
