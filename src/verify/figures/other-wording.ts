import { cellOf } from "../tables/find-cells.ts";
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
export function isSupposed({ kind, readings }: Figure, { tokens }: ParsedText, inference: boolean): boolean {
  const isSmall = readings.every(
    ({ value, unit }) => Number.isInteger(value) && value <= LARGEST_IN_WORDS && !unit?.money,
  );
  return kind === "amount" && isSmall && (inference || tokens.some(({ text }) => SUPPOSING.test(text)));
}

/** The cells that have the figure's digits, and no unit or scale against it. Those may be in a heading that is not cited. */
export function cellsLackingUnit(figure: Figure, index: FigureIndex): CitedFigure[] {
  if (figure.kind !== "amount") return [];
  const measures = unitsOf(figure).map(({ measure }) => measure);
  return TABLE_SCALES.flatMap((scale) => {
    const readings = figure.readings.map((reading) => scaledBy(reading, 1 / scale));
    return index.near({ ...figure, readings }).filter(({ source, cited }) => {
      const isTabular = cellOf(source, cited)?.row.isTabular || (isCell(source, cited) && cited.written.length > 3);
      if (!isTabular || cited.kind !== "amount") return false;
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
