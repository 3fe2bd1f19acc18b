import { eachInSlices } from "../support/time-slices.ts";
import type { Passage } from "./document.ts";
import { shownChars } from "./layout.ts";
import type { Ledger } from "./ledger.ts";
import { sentencesOf } from "./passages.ts";
import { promising, wordRanker, type Ranker, type RankOptions } from "./ranker.ts";
import { roundRobin, varied, type Match } from "./ranking.ts";

/** What one prompt needs from the ledger. */
export interface EvidenceNeed extends RankOptions {
  /** The question, and then its sub-questions. Each gets a share. */
  queries: readonly string[];
  maxChars: number;
}

const TABLE_BONUS = 1.3;
/** The room is shared among at least this many units, and a longer one is cut down to its best part. A table suffers more from that. */
const FEWEST_UNITS = { tables: 5, prose: 12 };
/** After this many units that did not fit, the room left would only go to scraps. */
const MAX_MISFITS = 10;

/**
 * The best units that fit (tables, sections, pages), best first, each from its matching passage outwards. Room that matching
 * units leave goes to the most promising of the rest. A ledger that fits is given whole, less what it repeats.
 */
export async function selectPassages(ledger: Ledger, ranker: Ranker, need: EvidenceNeed): Promise<Passage[]> {
  const fits = ledger.chars <= need.maxChars;
  // When everything is shown, its order is not worth the wait for embeddings.
  const ranked = await (fits ? wordRanker : ranker).rank(ledger, need.queries, need);
  const storyOf = ({ sourceId }: Passage): string => ledger.source(sourceId)?.copyOf ?? sourceId;
  const lists: Passage[][] = [];
  await eachInSlices(ranked.entries(), ([at, matches]) => {
    lists.push(varied(tablesFirst(ledger, need.queries[at] ?? "", matches), storyOf));
  });

  const selection = new Selection(ledger, need, fits);
  await selection.take(roundRobin(lists, (passage) => selection.has(passage)));
  if (!selection.isFull) await selection.take(varied(await promising(ledger, need), storyOf));
  if (fits) await selection.take(ledger.entries.flatMap(({ passages }) => passages));
  return selection.passages;
}

/** A question that names a year or a figure is more often settled by a table than by the prose that discusses it. */
function tablesFirst(ledger: Ledger, query: string, matches: readonly Match[]): readonly Match[] {
  if (!/\p{Nd}/u.test(query)) return matches;
  return matches
    .map((match) => (isInTable(ledger, match.passage) ? { ...match, score: match.score * TABLE_BONUS } : match))
    .toSorted((a, b) => b.score - a.score);
}

function isInTable(ledger: Ledger, { id }: Passage): boolean {
  return Boolean(ledger.locate(id)?.place.table);
}

/** Fills a prompt's room, unit by unit. */
class Selection {
  readonly passages: Passage[] = [];
  readonly #ledger: Ledger;
  readonly #only: (passage: Passage) => boolean;
  readonly #maxChars: number;
  readonly #turnsInRound: number;
  /** Those taken, and those passed over as repeats. */
  readonly #settled = new Set<Passage>();
  /** The source that first said each sentence. */
  readonly #saidBy = new Map<string, string>();
  #room: number;
  #misfits = 0;

  constructor(ledger: Ledger, { maxChars, queries, only = () => true }: EvidenceNeed, fits: boolean) {
    this.#ledger = ledger;
    this.#only = only;
    this.#room = fits ? Infinity : maxChars;
    this.#maxChars = this.#room;
    this.#turnsInRound = queries.length + 1;
  }

  get isFull(): boolean {
    return this.#misfits > MAX_MISFITS;
  }

  has(passage: Passage): boolean {
    return this.#settled.has(passage);
  }

  /** Takes each passage with its unit, until the room is used up. */
  async take(bestFirst: Iterable<Passage>): Promise<void> {
    await eachInSlices(this.#untilFull(bestFirst), (passage) => {
      const window = this.#windowAround(passage);
      const fresh = window.filter((each) => !this.#repeatsAnotherSource(each));
      const chars = shownChars(this.#ledger, fresh);
      // The smallest prompt has room for one passage, and none for its labels.
      const isFirst = this.passages.length === 0 && passage.text.length <= this.#room;
      if (chars > this.#room && !isFirst) {
        this.#misfits += 1;
        return;
      }
      this.#room -= chars;
      // A prompt that overflows is cut from the end, which must not cost the passage that the unit was taken for.
      const at = window.indexOf(passage);
      const distance = (each: Passage): number => Math.abs(window.indexOf(each) - at);
      this.passages.push(...fresh.toSorted((a, b) => distance(a) - distance(b)));
      for (const each of window) this.#settled.add(each);
      for (const { text, sourceId } of fresh)
        for (const sentence of sentencesOf(text)) this.#saidBy.set(sentence, sourceId);
    });
  }

  *#untilFull(passages: Iterable<Passage>): Generator<Passage> {
    for (const passage of passages) {
      if (this.isFull) return;
      if (!this.has(passage) && this.#only(passage)) yield passage;
    }
  }

  /** What is not yet taken of the passage's unit or, if that is too long, the passage with its nearest neighbours. */
  #windowAround(passage: Passage): Passage[] {
    const window = this.#ledger.unitOf(passage.id).filter((each) => !this.has(each) && this.#only(each));
    const fewest = window.some((each) => isInTable(this.#ledger, each)) ? FEWEST_UNITS.tables : FEWEST_UNITS.prose;
    const most = Math.min(this.#room, this.#maxChars / Math.max(fewest, this.#turnsInRound));
    while (window.length > 1 && shownChars(this.#ledger, window) > most) {
      // The text above a passage says what it is about, so the text below goes first.
      const above = window.indexOf(passage);
      if (above > window.length - 1 - above) window.shift();
      else window.pop();
    }
    return window;
  }

  /** Within a source, a repeated line is kept: the same words under another heading say something else. */
  #repeatsAnotherSource({ text, sourceId }: Passage): boolean {
    if (this.#ledger.source(sourceId)?.standing === "own") return false;
    return sentencesOf(text).every((sentence) => (this.#saidBy.get(sentence) ?? sourceId) !== sourceId);
  }
}
