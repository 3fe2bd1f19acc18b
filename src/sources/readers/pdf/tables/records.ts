import { isFigure, isYear, looksLikeHeader } from "../../tables/cells.ts";
import { overlaps } from "../geometry.ts";
import { isValue, type Line, type Phrase } from "../lines.ts";

/** How many neighbouring records show where a table's figures stand. */
export const SAMPLE_RECORDS = 12;
/** "12 kg", "3.4a". */
const NEARLY_A_FIGURE = /^[\p{Sc}(<>~+−-]*\d[\d.,]*\s?\S{0,4}$/u;
const YEARS = /^(19|20)\d\d[-–/]\d\d(\d\d)?$/;
/** "15–24", "65+", "<5". */
const BAND = /\d\s?[-–+]|[<>≤≥]/;

/** A line with values after its first cell, as opposed to years or periods that name columns. */
export function isRecord({ cells }: Line): boolean {
  const texts = cells.slice(1).map(({ text }) => text);
  if (texts.some(isFigure)) return !looksLikeHeader(texts);
  return texts.length > 1 && texts.every((text) => isValue(text) && !isYear(text) && text !== "#");
}

export function valuesOf({ cells }: Line): Phrase[] {
  return cells.slice(1).filter(({ text }) => isValue(text));
}

/** Whether a line has names, or a series of years, where others have `values`. */
export function namesColumns({ cells }: Line, values: readonly Phrase[]): boolean {
  const [label] = cells;
  const over = cells.filter((cell) => values.some((value) => overlaps(cell, value)));
  const texts = over.map(({ text }) => text);
  const years = texts.filter((text) => isYear(text) || YEARS.test(text));
  const words = texts.filter((text) => !isValue(text) && !NEARLY_A_FIGURE.test(text));
  if (years.length > 1 && years.length + words.length === texts.length) return true;
  // "unquoted" may stand in several of a record's columns.
  const isRemark = new Set(words).size === 1 && over[0] !== label && /^\p{Ll}/u.test(words[0] ?? "");
  if (isRemark || words.length < Math.max(1, texts.length / 2)) return false;
  return words.length > 1 || !texts.some(isFigure);
}

/** How many of a body's first lines are headings although they hold figures, as "Age | 25 | 30 | 35" does. */
export function countFigureHeadings(body: readonly Line[]): number {
  const records = body.filter(isRecord);
  const first = records.find(
    (line, index) => !namesWithFigures(line, records.slice(index + 1, index + 1 + SAMPLE_RECORDS)),
  );
  return first ? body.indexOf(first) : 0;
}

function namesWithFigures(line: Line, below: readonly Line[]): boolean {
  if (below.length === 0) return false;
  const values = below.flatMap(valuesOf);
  if (namesColumns(line, values) || isNumbering(line.cells.map(({ text }) => text))) return true;

  const lacksLabel = below.every(({ cells: [label] }) => label && label.right < line.left);
  const own = line.cells.slice(lacksLabel ? 0 : 1);
  const shareOfBands = (cells: readonly Phrase[]): number =>
    cells.filter(({ text }) => BAND.test(text)).length / cells.length;
  if (shareOfBands(own) > 1 / 2 && shareOfBands(values) < 1 / 4) return true;

  const numbers = own.flatMap(({ text }) =>
    isFigure(text) ? Number(/\d+(\.\d+)?/.exec(text.replaceAll(",", ""))?.[0]) : [],
  );
  const steps = numbers.slice(1).map((number, index) => number - (numbers[index] ?? 0));
  if (steps.length === 0 || !steps.every((step) => step > 0)) return false;
  const standsOut = line.bold && below.filter(({ bold }) => bold).length < below.length / 2;
  return lacksLabel || (standsOut && steps.length > 1 && new Set(steps).size === 1);
}

/** "(1) (2) (3)" under the headings of a statistical table. */
export function isNumbering(cells: readonly string[]): boolean {
  const numbers = cells.map((text) => Number(/^[([]?(\d\d?)[)\]]?$/.exec(text)?.[1]));
  return cells.length > 2 && numbers.every((number, index) => number === index + 1);
}
