import type { CitedFigure } from "../figures/figure-index.ts";
import { yearOf, type Figure, type Quantity } from "../figures/figure.ts";
import { nearlyEqual, roundsTo } from "../figures/rounding.ts";
import { YEAR_UNIT } from "../figures/units.ts";
import { cellOf, rowsOf } from "../tables/find-cells.ts";
import { labelWords } from "../tables/labels.ts";
import type { ParsedText } from "../text/parsed-text.ts";
import { operandsOf, type Expression } from "./arithmetic.ts";

/** Among many figures, some pair gives any result by chance. */
const MAX_GROUP_FIGURES = 6;
const MAX_GROUPS = 4;
const COLUMN_SHIFTS = [-4, -3, -2, -1, 1, 2, 3, 4];

/**
 * Tells whether a figure that has no formula is one step from figures that the claim rests on: their sum, difference,
 * ratio or change. Those are the claim's own cited figures, and the cells of each row that it quotes or names.
 */
export function derivations(
  claim: ParsedText,
  support: ReadonlyMap<Figure, readonly CitedFigure[]>,
  sources: readonly ParsedText[],
): (figure: Figure) => boolean {
  const supported = [...support].filter(([{ kind }, agreeing]) => kind === "amount" && agreeing.length > 0);
  const words = new Set(labelWords(claim.tokens));
  const quoted = supported.flatMap(([, [first]]) => (first && cellOf(first.source, first.cited)?.row) ?? []);
  const named = sources
    .flatMap(rowsOf)
    .filter(({ labels }) =>
      labels.some(({ required }) => required.length > 0 && required.every((word) => words.has(word))),
    );
  const rows = [...new Set([...quoted, ...named])].slice(0, MAX_GROUPS);
  const groups = [
    supported.map(([figure]) => figure),
    ...rows.map(({ cells }) => cells.map(({ figure }) => figure)),
  ].map((figures) => figures.slice(0, MAX_GROUP_FIGURES));
  const years = [...claim.figures.map(yearOf), ...claim.dates.map(({ readings }) => readings[0]?.year)]
    .flatMap((year) => year ?? [])
    .slice(0, MAX_GROUP_FIGURES);

  return (figure) =>
    figure.kind === "amount" &&
    figure.readings.some((stated) => {
      const values =
        stated.unit === YEAR_UNIT
          ? years.flatMap((from) => years.map((to) => to - from))
          : groups.flatMap((group) =>
              group.flatMap((a) => group.flatMap((b) => (a === b ? [] : combine(a, b, stated)))),
            );
      return values.some((value) => value > 0 && roundsTo(value, stated, figure.hedge));
    });
}

/** What two like figures can give that is measured as `stated` is. */
function combine(first: Figure, second: Figure, stated: Quantity): number[] {
  // A table sets its currency sign in some rows only, so a bare number goes with money.
  const goTogether = (a: Quantity, b: Quantity): boolean =>
    a.unit === b.unit || (!(a.unit && b.unit) && Boolean((a.unit ?? b.unit)?.money));
  return first.readings.flatMap((a) => {
    const b =
      second.readings.find((other) => goTogether(a, other) && other.scale === a.scale) ??
      second.readings.find((other) => goTogether(a, other) && Math.min(a.scale, other.scale) > 1);
    if (!b) return [];
    const [sum, difference, ratio] = [a.value + b.value, a.value - b.value, a.value / b.value];
    const { unit } = stated;
    if (a.unit?.measure === "percent") {
      if (unit?.measure === "points") return [difference / unit.size];
      return !unit || unit === a.unit ? [sum, difference] : [];
    }
    if (unit?.measure === "percent") return [ratio * 100, Math.abs(ratio - 1) * 100];
    if (!unit && stated.step < 1) return [sum, difference, ratio];
    return goTogether(a, stated) ? [sum, difference] : [];
  });
}

/** A formula over a table's cells, moved to each neighbouring column: last year's margin, from this year's formula. */
export function inOtherColumns(expression: Expression, sources: readonly ParsedText[]): Expression[] {
  const cells = sources.flatMap(rowsOf).flatMap((row) => row.cells);
  const places = new Map(
    operandsOf(expression).map((operand) => [
      operand,
      operand === 100 ? undefined : cells.find(({ figure }) => nearlyEqual(writtenValue(figure), operand)),
    ]),
  );
  if (![...places.values()].some(Boolean)) return [];
  return COLUMN_SHIFTS.flatMap((shift) => {
    const moved = (part: Expression): Expression => {
      if (typeof part !== "number")
        return "negated" in part
          ? { negated: moved(part.negated) }
          : { ...part, left: moved(part.left), right: moved(part.right) };
      const cell = places.get(part);
      return cell ? writtenValue(cell.row.cells[cell.row.cells.indexOf(cell) + shift]?.figure) : part;
    };
    const other = moved(expression);
    return operandsOf(other).some(Number.isNaN) ? [] : [other];
  });
}

function writtenValue(figure: Figure | undefined): number {
  const reading = figure?.readings[0];
  return reading ? reading.value / reading.scale : NaN;
}
