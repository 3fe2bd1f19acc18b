import { rate, type Row } from "./rows.ts";

/** Evidence with this many distinct figures is a table, whose words a reader may put in another order. */
const TABLE_FIGURES = 12;
const FIGURES_HELD = 0.7;
const WORD_RUNS_HELD = 0.6;

const wordsOf = (text: string): string[] => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];

/** Figures of three characters or more, years aside. */
function figuresOf(text: string): Set<string> {
  const figures = text.match(/\d[\d,.]*\d/g) ?? [];
  return new Set(figures.filter((figure) => figure.length >= 3 && !/^(19|20)\d\d$/.test(figure)));
}

function runsOfThree(text: string): Set<string> {
  const words = wordsOf(text);
  return new Set(words.slice(2).map((_, at) => words.slice(at, at + 3).join(" ")));
}

export function holdsEvidence(prompt: string, evidence: string): boolean {
  const [itemsOf, needed] =
    figuresOf(evidence).size >= TABLE_FIGURES ? [figuresOf, FIGURES_HELD] : [runsOfThree, WORD_RUNS_HELD];
  // A passage's id is no figure, and does not part the words around it.
  const [wanted, held] = [itemsOf(evidence), itemsOf(prompt.replace(/\[P\d+\]/g, " "))];
  return [...wanted].filter((item) => held.has(item)).length >= needed * wanted.size;
}

export function holdsProof(text: string, phrases: readonly string[]): boolean {
  const plain = wordsOf(text).join(" ");
  return phrases.some((phrase) => plain.includes(wordsOf(phrase).join(" ")));
}

/** Of the documents in alphabetical order, every second one is kept out of tuning. */
function isReported(document: string, documents: readonly string[]): boolean {
  return [...new Set(documents)].toSorted().indexOf(document) % 2 === 1;
}

export function byHalves(
  measure: string,
  results: readonly { document: string; hit: boolean }[],
  documents: readonly string[],
): Row[] {
  const half = (name: string, reported: boolean): Row[] =>
    rate(
      `${measure}, ${name} half`,
      results.filter(({ document }) => isReported(document, documents) === reported),
      ({ hit }) => hit,
    );
  return [...half("tuning", false), ...half("reported", true)];
}
