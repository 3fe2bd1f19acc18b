import pLimit from "p-limit";
import type { Embedder } from "../embeddings/embedder.ts";
import { keyOf, similarity, type QueryVector, type Vector } from "../embeddings/vectors.ts";
import { eachInSlices } from "../support/time-slices.ts";
import type { Passage } from "./document.ts";
import type { Entry, Ledger } from "./ledger.ts";
import { textToEmbed, type PlacedText } from "./outline.ts";
import { wordRanker, type Ranker, type RankOptions } from "./ranker.ts";
import { roundRobin, type Match } from "./ranking.ts";

export interface MeaningDeps {
  /** Null while there is no model. */
  embedder(): Promise<Embedder | null>;
  /** Looks up vectors that a library holds already, by their texts' keys. */
  storedVectors(): Promise<((key: number) => Vector | undefined) | undefined>;
  onError(error: unknown): void;
}

/**
 * How many passages one run may embed, at 15 to 25 ms each. The asker's own documents are embedded whole where that
 * allows, since the answer may share no word with the question. Of the rest, only the best by words are.
 */
const BUDGET = { wholeDocuments: 400, bestByWords: 72, inOneRanking: 24 };
/** A similarity of 1 counts this many times the best score by words. */
const MEANING_WEIGHT = 3;
/** Below this, a passage that shares no word with the query is no match. */
const LEAST_SIMILARITY = 0.15;
/** Stored vectors are looked up for documents of at most this many passages. */
const MAX_LOOKED_UP = 5000;

/** Ranks by words and meaning, for one run. It falls back on words alone, and never waits for a download. */
export function createMeaningRanker(deps: MeaningDeps): Ranker {
  const vectors = new WeakMap<PlacedText, Vector>();
  const seen = new WeakSet<Entry["index"]>();
  const left = { wholeDocuments: BUDGET.wholeDocuments, bestByWords: BUDGET.bestByWords };
  // Writers rank at the same time, and would embed the same passages.
  const oneAtATime = pLimit(1);

  async function embed(embedder: Embedder, wanted: readonly { title: string; place: PlacedText }[]): Promise<void> {
    const embedded = await embedder.passages(wanted.map(({ title, place }) => textToEmbed(title, place)));
    for (const [at, { place }] of wanted.entries()) if (embedded[at]) vectors.set(place, embedded[at]);
  }

  async function embedOwnDocuments(embedder: Embedder, ledger: Ledger): Promise<void> {
    for (const { source, index } of ledger.entries) {
      if (source.standing !== "own" || seen.has(index) || index.passages.length > MAX_LOOKED_UP) continue;
      seen.add(index);
      const stored = await deps.storedVectors();
      const missing: PlacedText[] = [];
      await eachInSlices(index.passages, (place) => {
        const vector = stored?.(keyOf(textToEmbed(index.title, place)));
        if (vector) vectors.set(place, vector);
        else missing.push(place);
      });
      if (missing.length > left.wholeDocuments) continue;
      left.wholeDocuments -= missing.length;
      await embed(
        embedder,
        missing.map((place) => ({ title: index.title, place })),
      );
    }
  }

  async function embedBest(embedder: Embedder, ledger: Ledger, byWords: readonly Match[][]): Promise<void> {
    const best = [
      ...roundRobin(byWords.map((matches) => matches.slice(0, BUDGET.inOneRanking).map(({ passage }) => passage))),
    ];
    const wanted = best
      .slice(0, BUDGET.inOneRanking)
      .flatMap(({ id }) => ledger.locate(id) ?? [])
      .filter(({ place }) => !vectors.has(place))
      .slice(0, left.bestByWords);
    left.bestByWords -= wanted.length;
    await embed(
      embedder,
      wanted.map(({ entry, place }) => ({ title: entry.index.title, place })),
    );
  }

  async function embedded(ledger: Ledger, { only }: RankOptions): Promise<Map<Passage, Vector>> {
    const found = new Map<Passage, Vector>();
    for (const { passages, index } of ledger.entries) {
      await eachInSlices(passages.entries(), ([at, passage]) => {
        const place = index.passages[at];
        const vector = place && vectors.get(place);
        if (vector && only?.(passage) !== false) found.set(passage, vector);
      });
    }
    return found;
  }

  return {
    async rank(ledger, queries, options) {
      const byWords = await wordRanker.rank(ledger, queries, options);
      const embedder = ledger.sources.length > 0 && queries.length > 0 ? await deps.embedder() : null;
      if (!embedder) return byWords;
      try {
        await oneAtATime(async () => {
          await embedOwnDocuments(embedder, ledger);
          await embedBest(embedder, ledger, byWords);
        });
        const [known, merits] = [await embedded(ledger, options), ledger.merits(options)];
        const ranked: Match[][] = [];
        for (const [at, query] of queries.entries()) {
          ranked.push(await fuse(byWords[at] ?? [], await embedder.query(query), known, merits));
        }
        return ranked;
      } catch (error) {
        deps.onError(error);
        return byWords;
      }
    },
  };
}

async function fuse(
  byWords: readonly Match[],
  query: QueryVector,
  vectors: ReadonlyMap<Passage, Vector>,
  merits: ReadonlyMap<string, number>,
): Promise<Match[]> {
  const similarities = new Map<Passage, number>();
  await eachInSlices(vectors, ([passage, vector]) => void similarities.set(passage, similarity(query, vector)));
  const wordScores = new Map(byWords.map(({ passage, score }) => [passage, score]));
  for (const [passage, value] of similarities)
    if (value >= LEAST_SIMILARITY && !wordScores.has(passage)) wordScores.set(passage, 0);

  // A passage without a vector is taken to be as close as the best by words that have one, in step with its words.
  const sample = byWords.filter(({ passage }) => similarities.has(passage)).slice(0, BUDGET.inOneRanking);
  const sum = (of: (match: Match) => number): number => sample.reduce((total, match) => total + of(match), 0);
  const similarityPerScore = sum(({ passage }) => similarities.get(passage) ?? 0) / (sum(({ score }) => score) || 1);

  const bestByWords = byWords[0]?.score ?? 1;
  return Array.from(wordScores, ([passage, wordScore]): Match => {
    const measured = similarities.get(passage) ?? null;
    const closeness = Math.max(
      0,
      measured === null ? wordScore * similarityPerScore : measured * (merits.get(passage.sourceId) ?? 1),
    );
    return { passage, score: wordScore / bestByWords + MEANING_WEIGHT * closeness, wordScore, similarity: measured };
  }).toSorted((a, b) => b.score - a.score);
}
