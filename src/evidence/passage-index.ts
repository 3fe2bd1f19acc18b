import type { Passage } from "./document.ts";
import type { SearchTerm } from "./index-terms.ts";

/** BM25's parameters. Passages are of much the same length, so length counts for less than the usual 0.75. */
const K1 = 0.9;
const B = 0.4;

/** What a term is worth, as a share of one occurrence, when only the passage's surroundings hold it. */
const IN_HEADING = 0.6;
const IN_NEIGHBOUR = 0.3;

const ROLE_WEIGHT: Record<SearchTerm["role"], number> = { name: 1.2, plain: 1, framing: 0.4 };

interface Entry {
  passage: Passage;
  length: number;
  neighbours: Entry[];
}

export interface IndexedPassage {
  passage: Passage;
  terms: readonly string[];
  /** The terms of the title and the heading above it. */
  headingTerms: readonly string[];
}

/**
 * BM25 over passages, in which a passage also gets part credit for the words of its headings and its neighbours: a
 * sentence that says "it opened in 1932" rarely repeats what "it" is.
 */
export class PassageIndex {
  /** One item for each occurrence. */
  readonly #inText = new Map<string, Entry[]>();
  readonly #inHeading = new Map<string, Entry[]>();
  #size = 0;
  #totalLength = 0;

  /** Takes the passages of one source, in order. */
  add(passages: readonly IndexedPassage[]): void {
    let previous: Entry | undefined;
    for (const { passage, terms, headingTerms } of passages) {
      const entry: Entry = { passage, length: terms.length, neighbours: previous ? [previous] : [] };
      previous?.neighbours.push(entry);
      previous = entry;
      for (const term of terms) post(this.#inText, term, entry);
      for (const term of headingTerms) post(this.#inHeading, term, entry);
      this.#size += 1;
      this.#totalLength += terms.length;
    }
  }

  sourcesWith(term: string): Set<string> {
    const entries = [...(this.#inText.get(term) ?? []), ...(this.#inHeading.get(term) ?? [])];
    return new Set(entries.map(({ passage }) => passage.sourceId));
  }

  /** The passages that match at all, with their scores. */
  score(query: readonly SearchTerm[]): Map<Passage, number> {
    const scores = new Map<Passage, number>();
    for (const { term, role } of query) {
      const holders = new Set(this.#inText.get(term)).size;
      const weight = ROLE_WEIGHT[role] * Math.log(1 + (this.#size - holders + 0.5) / (holders + 0.5));
      for (const [{ passage }, credit] of this.#credits(term)) {
        scores.set(passage, (scores.get(passage) ?? 0) + weight * credit);
      }
    }
    return scores;
  }

  #credits(term: string): Map<Entry, number> {
    const counts = new Map<Entry, number>();
    for (const entry of this.#inText.get(term) ?? []) counts.set(entry, (counts.get(entry) ?? 0) + 1);

    const credits = new Map<Entry, number>();
    for (const { neighbours } of counts.keys()) for (const entry of neighbours) credits.set(entry, IN_NEIGHBOUR);
    for (const entry of this.#inHeading.get(term) ?? []) credits.set(entry, IN_HEADING);
    for (const [entry, count] of counts) {
      const relativeLength = (entry.length * this.#size) / this.#totalLength;
      credits.set(entry, (count * (K1 + 1)) / (count + K1 * (1 - B + B * relativeLength)));
    }
    return credits;
  }
}

function post(postings: Map<string, Entry[]>, term: string, entry: Entry): void {
  const entries = postings.get(term);
  if (entries) entries.push(entry);
  else postings.set(term, [entry]);
}
