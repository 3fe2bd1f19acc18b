import type { Figure } from "../figures/figure.ts";
import type { TextSpan } from "../text/tokens.ts";

/** A stretch of a line between separators, with the column's name if the line gives one. */
interface Field extends TextSpan {
  name?: string;
}

/** A note after a figure: its mark, or the scale that a reader adds to a row, as in "915 (in millions)". */
const NOTE = /\^\S+|\([^()]*\)/g;

/** The cells between bars or tabs. A sign that stands in a cell of its own, as in filings, is left out. */
export function barredFields(line: string, offset: number): Field[] {
  return [...line.matchAll(/[^|\t]+/g)]
    .filter(([cell]) => !/^[\s\p{Sc}()%]*$/u.test(cell))
    .map(({ 0: cell, index }) => ({ start: offset + index, end: offset + index + cell.length }));
}

/** The fields of `Region: North; Revenue: 1,200`, or of `North; 1,200` where the columns have no names. */
export function namedFields(line: string, offset: number): Field[] {
  if (!/[:;] /.test(line)) return [];
  return [...line.matchAll(/(?:[^;]|;(?! ))+/g)].map(({ 0: field, index }) => {
    const colon = field.lastIndexOf(": ");
    const name = colon < 0 ? undefined : field.slice(0, colon).trim();
    return { name, start: offset + index + colon + 1, end: offset + index + field.length };
  });
}

/** The figure that a field holds, if no word and no other number stands beside it. `figures` are keyed by their first digit. */
export function onlyFigure(
  text: string,
  { start, end }: Field,
  figures: ReadonlyMap<number, Figure>,
): Figure | undefined {
  const digit = firstDigit(text, { start, end });
  const figure = digit < start ? undefined : figures.get(digit);
  if (!figure) return undefined;
  const rest = `${text.slice(start, figure.hedgeStart ?? figure.start)} ${text.slice(figure.end, end).replace(NOTE, "")}`;
  return /[\p{L}\p{N}]/u.test(rest) ? undefined : figure;
}

/** Where a span's first digit is, or one before its start if it has none. */
export function firstDigit(text: string, { start, end }: TextSpan): number {
  return start + text.slice(start, end).search(/\p{Nd}/u);
}
