import { cellOf, isInLabel } from "../tables/find-cells.ts";
import { isCell, type ParsedText } from "../text/parsed-text.ts";
import type { CitedFigure, FigureIndex } from "./figure-index.ts";
import { scaledBy, unitsOf, type Figure } from "./figure.ts";
import { roundsTo } from "./rounding.ts";

const TABLE_SCALES = [1, 1e3, 1e6, 1e9];
/** What one cause adds to a rate of growth is written in per cent as often as in points. */
const CONTRIBUTION = /^(?:contribut|impact|added$|adds$|took$)/;

/** The cited figures that have this one's digits, and leave its unit or scale unsaid. That may be in a heading that is not cited. */
export function figuresLackingUnit(figure: Figure, claim: ParsedText, index: FigureIndex): CitedFigure[] {
  if (figure.kind !== "amount") return [];
  const measures = unitsOf(figure).map(({ measure }) => measure);
  const isContribution =
    (measures.includes("points") || /^points?$/.test(figure.noun ?? "")) &&
    claim.tokens.some(({ text }) => CONTRIBUTION.test(text));

  return TABLE_SCALES.flatMap((scale) => {
    const readings = figure.readings.map((reading) => scaledBy(reading, 1 / scale));
    return index.near({ ...figure, readings }).filter((candidate) => {
      const { cited } = candidate;
      const hasDigits = cited.readings.some(({ value }) =>
        readings.some((stated) => roundsTo(value, stated, figure.hedge)),
      );
      if (cited.kind !== "amount" || !hasDigits) return false;
      const units = unitsOf(cited);
      if (scale === 1 && isContribution && units.some(({ measure }) => measure === "percent")) return true;
      if (!mayBeAbridged(candidate, figure, scale)) return false;
      if (scale === 1) return units.length === 0;
      const isSameCurrency = units.some(({ measure, money }) => money && measures.includes(measure));
      return cited.readings.every((actual) => actual.scale === 1) && (units.length === 0 || isSameCurrency);
    });
  });
}

/** Whether a cited figure stands where units and scales are left out: in a table, or in the notes to accounts. */
function mayBeAbridged({ source, cited }: CitedFigure, figure: Figure, scale: number): boolean {
  const namesScale = figure.readings.some((reading) => reading.scale >= scale);
  const isMoney = unitsOf(figure).some(({ money }) => money);
  const row = cellOf(source, cited)?.row;
  // "$84,000" may be 84 in a table of thousands.
  if (row?.isTabular) return namesScale || (row.cells.length > 1 && isMoney);
  if (!namesScale) return false;
  // Outside a table it takes more digits than match by chance, as in "sales rose by $28,832".
  const isLong = cited.written.length > 3;
  const isExactSum = isMoney && scale > 1 && isLong && !/00$|\./.test(cited.written);
  return isInLabel(source, cited) || (isLong && isCell(source, cited)) || isExactSum;
}
