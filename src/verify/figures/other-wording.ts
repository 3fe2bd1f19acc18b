import { cellOf, isInLabel } from "../tables/find-cells.ts";
import { lettersOf, locateWords } from "../text/letters.ts";
import { isCell, textOf, type ParsedText } from "../text/parsed-text.ts";
import { tokenize } from "../text/tokens.ts";
import { isContentWord } from "../text/words.ts";
import type { CitedFigure, FigureIndex } from "./figure-index.ts";
import { scaledBy, unitsOf, yearOf, type Figure } from "./figure.ts";
import { roundsTo } from "./rounding.ts";
import { LARGEST_CASUAL_COUNT } from "./stated-figures.ts";

/** Languages write numbers up to this one in words, and code knows the words of only some. */
const LARGEST_IN_WORDS = 100;
const SUPPOSING = /^(?:would|suppose|assuming|würden?|wären?|angenommen)$/;
/** Words after which a number names a thing, even in lower case. */
const NUMBERED =
  /^(?:form|rule|section|article|chapter|clause|option|step|stage|phase|tier|level|version|release|§|#)$/;
/** In "a 1040 tax return" the number is no year. */
const EARLIEST_LIKELY_YEAR = 1500;
const YEAR_BEFORE = /\b(?:a year (?:ago|earlier)|(?:prior|previous) year|year before|vorjahr)/i;
/** About a sentence. */
const YEAR_BEFORE_CHARS = 200;
const TABLE_SCALES = [1, 1e3, 1e6, 1e9];

/** Whether a name with a number is in a source with other punctuation: "10-K" in "ACME_10K.pdf". */
export function isSpelledIn(figure: Figure, claim: ParsedText, sources: readonly ParsedText[]): boolean {
  if (figure.written.includes(".")) return false;
  const { joined } = lettersOf(tokenize(textOf(claim, figure)));
  return sources.some(({ letters }) => locateWords(joined, letters));
}

/** Whether a source could hold the figure in a wording that code does not read, so that its absence proves nothing. */
export function mayBeWordedOtherwise(figure: Figure, claim: ParsedText, sources: readonly ParsedText[]): boolean {
  if (figure.kind === "label" || namesAThing(figure, claim)) return true;
  if (figure.kind !== "amount") return false;
  const value = figure.readings[0]?.value ?? 0;
  // "Two years" may be a count of what the source lists.
  if (figure.form === "words" && value <= LARGEST_CASUAL_COUNT) return true;
  // Prices and shares are written in digits.
  if (unitsOf(figure).some(({ money, measure }) => money || measure === "percent")) return false;
  return (
    value <= LARGEST_IN_WORDS &&
    Number.isInteger(value * 2) &&
    sources.some(({ language }) => (language ?? "en") !== "en")
  );
}

/** Whether the number picks out a thing and measures nothing: "Rule 19", "401(k)", "the 3.30 incident", "the 19th century". */
function namesAThing(figure: Figure, { tokens, language }: ParsedText): boolean {
  const [before, after] = [tokens[figure.first - 1], tokens[figure.next]];
  if (after?.text.startsWith("centur")) return true;
  if (figure.hedge || figure.readings.some(({ unit, scale }) => unit || scale > 1)) return false;
  if (NUMBERED.test(before?.text ?? "") || (after?.text === "(" && after.glued)) return true;
  if (figure.kind === "decade" || (yearOf(figure) ?? 0) >= EARLIEST_LIKELY_YEAR) return false;
  if (language !== "de" && figure.first > 1 && isContentWord(before) && before.capitalised) return true;
  // "The 300 workers" counts them.
  return (
    /^(?:the|an?)$/.test(before?.text ?? "") &&
    isContentWord(after) &&
    !after.text.endsWith("s") &&
    !after.glued &&
    figure.next === figure.first + 1
  );
}

/** Whether the writer supposes a small number for the sake of argument: "a team of 6 would…". */
export function isSupposed(figure: Figure, { tokens }: ParsedText, inference: boolean): boolean {
  return isSmallCount(figure) && (inference || tokens.some(({ text }) => SUPPOSING.test(text)));
}

export function isSmallCount({ kind, readings }: Figure): boolean {
  return (
    kind === "amount" &&
    readings.every(({ value, unit }) => Number.isInteger(value) && value <= LARGEST_IN_WORDS && !unit?.money)
  );
}

/** Whether the figure is a bound that one of the claim's worked-out results keeps to: "39% and 35%, both over 20%". */
export function boundsAResult({ hedge, readings: [bound] }: Figure, results: ReadonlySet<Figure>): boolean {
  if (!bound || (hedge !== "over" && hedge !== "under")) return false;
  return [...results].some(({ readings }) =>
    readings.some(
      ({ value, unit }) => unit === bound.unit && (hedge === "over" ? value > bound.value : value < bound.value),
    ),
  );
}

/** Whether a year is the one before a cited year, in a text that speaks of "a year ago" or the like. */
export function isYearBefore(figure: Figure, index: FigureIndex): boolean {
  const year = yearOf(figure);
  if (!year) return false;
  const next = { ...figure, readings: [{ value: year + 1, scale: 1, step: 0 }] };
  return index.near(next).some(({ source, cited }) => {
    const following = source.text.slice(cited.end, cited.end + YEAR_BEFORE_CHARS);
    return yearOf(cited) && YEAR_BEFORE.test(following);
  });
}

/** The cells that have the figure's digits, and no unit or scale against it. Those may be in a heading that is not cited. */
export function cellsLackingUnit(figure: Figure, index: FigureIndex): CitedFigure[] {
  if (figure.kind !== "amount") return [];
  const measures = unitsOf(figure).map(({ measure }) => measure);
  return TABLE_SCALES.flatMap((scale) => {
    const readings = figure.readings.map((reading) => scaledBy(reading, 1 / scale));
    const namesScale = figure.readings.some((reading) => reading.scale >= scale);
    return index.near({ ...figure, readings }).filter(({ source, cited }) => {
      const row = cellOf(source, cited)?.row;
      // "$84,000" may be 84 in a table of thousands. A number that merely ends a line needs more digits to be a cell.
      const mayBeAbridged = row?.isTabular
        ? namesScale || (row.cells.length > 1 && figure.readings.some(({ unit }) => unit?.money))
        : namesScale && (isInLabel(source, cited) || (isCell(source, cited) && cited.written.length > 3));
      if (!mayBeAbridged || cited.kind !== "amount") return false;
      if (scale > 1 && cited.readings.some((actual) => actual.scale > 1)) return false;
      const units = unitsOf(cited);
      const lacksOnlyScale = scale > 1 && units.some(({ measure, money }) => money && measures.includes(measure));
      return (
        (units.length === 0 || lacksOnlyScale) &&
        cited.readings.some(({ value }) => readings.some((stated) => roundsTo(value, stated, figure.hedge)))
      );
    });
  });
}
