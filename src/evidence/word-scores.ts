import { eachInSlices } from "../support/time-slices.ts";
import type { DocumentIndex } from "./document-index.ts";
import type { SearchTerm } from "./index-terms.ts";

/** BM25's parameters. Passages are of much the same length, so length counts for less than the usual 0.75. */
const K1 = 0.9;
const B = 0.4;
const UNIT_K1 = 1.2;
const UNIT_B = 0.5;

/** What a term is worth, as a share of one occurrence, when only the passage's surroundings hold it. */
const IN_HEADING = 0.6;
const IN_NEIGHBOUR = 0.3;
/** A term in a unit's headings counts as this many occurrences. */
const HEADING_OCCURRENCES = 2;

const ROLE_WEIGHT: Record<SearchTerm["role"], number> = { name: 1.2, plain: 1, framing: 0.4 };

/**
 * BM25 for each passage of each document. A passage also gets part credit for the words of its headings and its
 * neighbours: a sentence that says "it opened in 1932" rarely repeats what "it" is.
 */
export function scorePassages(
  documents: readonly DocumentIndex[],
  query: readonly SearchTerm[],
): Promise<Float64Array[]> {
  const lengths = documents.map((document) => document.lengths);
  return score(documents, query, lengths, (document, term, meanLength) => {
    const counts = countsOf(document.inText.get(term) ?? []);
    const credits = new Float64Array(document.passages.length);
    for (const at of counts.holders) credits.fill(IN_NEIGHBOUR, Math.max(0, at - 1), at + 2);
    for (const { start, end } of document.inHeadings.get(term) ?? []) credits.fill(IN_HEADING, start, end);
    for (const [place, at] of counts.holders.entries()) {
      credits[at] = saturated(counts.counts[place] ?? 0, (document.lengths[at] ?? 0) / meanLength, K1, B);
    }
    return { credits, holders: counts.holders.length };
  });
}

/** BM25 for each unit of each document. It finds the table whose rows hold a question's words between them. */
export function scoreUnits(documents: readonly DocumentIndex[], query: readonly SearchTerm[]): Promise<Float64Array[]> {
  const lengths = documents.map((document) => document.unitLengths);
  return score(documents, query, lengths, ({ inText, inHeadings, unitOf, unitLengths }, term, meanLength) => {
    const counts = new Float64Array(unitLengths.length);
    for (const { start, end } of inHeadings.get(term) ?? []) {
      counts.fill(HEADING_OCCURRENCES, unitOf[start], (unitOf[end - 1] ?? 0) + 1);
    }
    const inUnits = countsOf((inText.get(term) ?? []).map((at) => unitOf[at] ?? 0));
    for (const [place, unit] of inUnits.holders.entries())
      counts[unit] = (counts[unit] ?? 0) + (inUnits.counts[place] ?? 0);
    const credits = counts.map(
      (count, unit) => count && saturated(count, (unitLengths[unit] ?? 0) / meanLength, UNIT_K1, UNIT_B),
    );
    return { credits, holders: inUnits.holders.length };
  });
}

type Credit = (document: DocumentIndex, term: string, meanLength: number) => { credits: Float64Array; holders: number };

async function score(
  documents: readonly DocumentIndex[],
  query: readonly SearchTerm[],
  lengths: readonly (readonly number[])[],
  credit: Credit,
): Promise<Float64Array[]> {
  const size = lengths.reduce((sum, { length }) => sum + length, 0);
  const meanLength = lengths.reduce((sum, each) => each.reduce((inner, length) => inner + length, sum), 0) / size || 1;
  const scores = lengths.map(({ length }) => new Float64Array(length));

  function* addTerms(): Generator<void> {
    for (const { term, role } of query) {
      const found: [Float64Array, Float64Array][] = [];
      let holders = 0;
      for (const [at, document] of documents.entries()) {
        if (!document.inText.has(term) && !document.inHeadings.has(term)) continue;
        const ofDocument = credit(document, term, meanLength);
        holders += ofDocument.holders;
        found.push([scores[at] ?? new Float64Array(), ofDocument.credits]);
        yield;
      }
      const weight = ROLE_WEIGHT[role] * Math.log(1 + (size - holders + 0.5) / (holders + 0.5));
      for (const [sums, credits] of found) {
        for (let at = 0; at < sums.length; at += 1) sums[at] = (sums[at] ?? 0) + weight * (credits[at] ?? 0);
      }
    }
  }
  await eachInSlices(addTerms(), () => undefined);
  return scores;
}

function saturated(count: number, relativeLength: number, k1: number, b: number): number {
  return (count * (k1 + 1)) / (count + k1 * (1 - b + b * relativeLength));
}

/** The distinct numbers of a sorted list, and how often each occurs. */
function countsOf(occurrences: readonly number[]): { holders: number[]; counts: number[] } {
  const [holders, counts]: [number[], number[]] = [[], []];
  for (const at of occurrences) {
    if (holders.at(-1) === at) counts.push((counts.pop() ?? 0) + 1);
    else {
      holders.push(at);
      counts.push(1);
    }
  }
  return { holders, counts };
}
