import { eachInSlices } from "../support/time-slices.ts";
import type { DocumentIndex } from "./document-index.ts";
import type { SearchTerm } from "./index-terms.ts";

/** BM25's parameters. Passages are of much the same length, so length counts for less than the usual 0.75. */
const K1 = 0.9;
const B = 0.4;

/** What a term is worth, as a share of one occurrence, when only the passage's surroundings hold it. */
const IN_HEADING = 0.6;
const IN_NEIGHBOUR = 0.3;

const ROLE_WEIGHT: Record<SearchTerm["role"], number> = { name: 1.2, plain: 1, framing: 0.4 };

/**
 * BM25 for each passage of each document. A passage also gets part credit for the words of its headings and its
 * neighbours: a sentence that says "it opened in 1932" rarely repeats what "it" is.
 */
export async function scorePassages(
  documents: readonly DocumentIndex[],
  query: readonly SearchTerm[],
): Promise<Float64Array[]> {
  const size = documents.reduce((sum, { passages }) => sum + passages.length, 0);
  const meanLength = documents.reduce((sum, { totalLength }) => sum + totalLength, 0) / size || 1;
  const scored = documents.map((document) => ({ document, scores: new Float64Array(document.passages.length) }));

  for (const { term, role } of query) {
    const found: { scores: Float64Array; credits: Float64Array }[] = [];
    let holders = 0;
    await eachInSlices(scored, ({ document, scores }) => {
      if (!document.inText.has(term) && !document.inHeadings.has(term)) return;
      const ofDocument = creditsFor(term, document, meanLength);
      holders += ofDocument.holders;
      found.push({ scores, credits: ofDocument.credits });
    });
    const weight = ROLE_WEIGHT[role] * Math.log(1 + (size - holders + 0.5) / (holders + 0.5));
    await eachInSlices(found, ({ scores, credits }) => {
      for (let at = 0; at < scores.length; at += 1) scores[at] = (scores[at] ?? 0) + weight * (credits[at] ?? 0);
    });
  }
  return scored.map(({ scores }) => scores);
}

/** What a term is worth to each passage, and how many hold it themselves. */
function creditsFor(
  term: string,
  document: DocumentIndex,
  meanLength: number,
): { credits: Float64Array; holders: number } {
  const occurrences = document.inText.get(term) ?? [];
  const credits = new Float64Array(document.passages.length);
  for (const at of occurrences) credits.fill(IN_NEIGHBOUR, Math.max(0, at - 1), at + 2);
  for (const { start, end } of document.inHeadings.get(term) ?? []) credits.fill(IN_HEADING, start, end);

  let [holders, count] = [0, 0];
  for (const [place, at] of occurrences.entries()) {
    count += 1;
    if (occurrences[place + 1] === at) continue;
    const relativeLength = (document.lengths[at] ?? 0) / meanLength;
    credits[at] = (count * (K1 + 1)) / (count + K1 * (1 - B + B * relativeLength));
    holders += 1;
    count = 0;
  }
  return { credits, holders };
}
