import { isFigure, looksLikeHeader } from "../../tables/cells.ts";
import type { Row } from "../../tables/table.ts";
import { joinLines } from "../../text/plain-text.ts";
import { middleOf, type Extent } from "../geometry.ts";
import { rowsOf, type Line } from "../lines.ts";
import type { Word } from "../words.ts";
import { fitsColumns, type FoundTable } from "./found-table.ts";
import type { Grid, GridBox } from "./grids.ts";
import { isNumbering } from "./heading-lines.ts";

interface Cell extends GridBox {
  lines: Line[];
  text: string;
}

/** In points, between a rule and the text beside it. */
const PADDING = 2;
/** With fewer of its boxes filled, a grid is a chart or a blank form. */
const MIN_FILLED = 0.25;
/** A taller cell is a frame around a page's text. */
const MAX_CELL_LINES = 25;

/** The table whose cells a grid boxes. There is none if the rules leave rows or columns unparted. */
export function boxedTable(
  grid: Grid,
  all: readonly Word[],
  open: readonly Extent[] | undefined,
): FoundTable | undefined {
  const words = all.filter((word) =>
    holds(
      { left: grid.xs[0] ?? 0, right: grid.xs.at(-1) ?? 0, top: grid.ys[0] ?? 0, bottom: grid.ys.at(-1) ?? 0 },
      word,
    ),
  );
  if (words.length === 0) return undefined;
  const cells = grid.boxes.flatMap((box): Cell | [] => {
    const lines = rowsOf(
      words.filter((word) => holds(box, word)),
      [],
    );
    return lines.length > 0 ? { ...box, lines, text: textOf(lines) } : [];
  });
  const [columns, rows] = [startsOf(cells, "column"), startsOf(cells, "row")];
  if (columns.length < 2 || rows.length < 2 || cells.length < columns.length * rows.length * MIN_FILLED)
    return undefined;
  if (cells.some((cell) => holdsSeveral(cell, grid))) return undefined;

  const byRow = rows.map((row) => cells.filter((cell) => cell.row === row));
  const count = countHeadings(byRow, columns[0] ?? 0);
  const extents = columns.map((column, index) => ({
    left: (grid.xs[column] ?? 0) + PADDING,
    right: (grid.xs[columns[index + 1] ?? -1] ?? grid.xs.at(-1) ?? 0) - PADDING,
  }));
  const runsOn = count === 0 && extents.length === open?.length && fitsColumns(extents, open);
  // Its headings may stand above the rules, where only positions can find them.
  if (
    count === 0 &&
    !runsOn &&
    !looksLikeHeader(byRow[0]?.map(({ text }) => text) ?? []) &&
    cells.every((cell) => cell.rows === 1 && cell.lines.length < 3)
  )
    return undefined;
  const named = byRow.map((own, index) => ({
    ...rowOf(own, columns, rows),
    heading: index < count || (own.length === 1 && own.every(isBold)),
    afterGap: index === 0,
  }));
  return {
    rows: named.map((row, index) => (index > 0 && isNumbering(row.cells) ? { cells: [] } : row)),
    headings: runsOn || columns.length === 2 ? undefined : "likely",
    columns: extents,
    words,
    runsOn,
  };
}

function holds(box: Pick<GridBox, "left" | "right" | "top" | "bottom">, word: Word): boolean {
  const [x, y] = [middleOf(word), word.y - word.size / 3];
  return x >= box.left && x < box.right && y >= box.top && y < box.bottom;
}

function textOf(lines: readonly Line[]): string {
  const texts = lines.map(({ cells, text }) =>
    cells.length > 1 && cells.every((cell) => isFigure(cell.text)) ? cells.map((cell) => cell.text).join("  ") : text,
  );
  return joinLines(texts, () => true);
}

function startsOf(cells: readonly Cell[], axis: "column" | "row"): number[] {
  return [...new Set(cells.map((cell) => cell[axis]))].sort((a, b) => a - b);
}

/** Whether a box holds what are really several cells: figures above or beside each other, or a label for each row. */
function holdsSeveral({ lines, rows, row }: Cell, { ys }: Grid): boolean {
  const isAmount = (text: string): boolean => isFigure(text) && !/^[([].*[)\]]$|[-–/]$/.test(text);
  const amounts = lines.flatMap(({ cells }) => cells).filter(({ text }) => isAmount(text));
  const starts = lines.filter(({ text }) => /^[\p{Lu}\d]/u.test(text)).map(({ y }) => ys.findIndex((top) => top > y));
  const isSpread = lines.some(
    ({ cells }) => cells.length > 1 && cells.slice(1).some(({ text }) => isAmount(text)) && lines.length < 3 && row > 0,
  );
  return lines.length > MAX_CELL_LINES || amounts.length > 1 || isSpread || (rows > 2 && new Set(starts).size === rows);
}

/** The rows at the top that their type or an empty corner marks as headings, with the rows that their cells reach into. */
function countHeadings(byRow: readonly Cell[][], labels: number): number {
  const isMarked = (own: readonly Cell[], index: number): boolean => {
    const texts = own.map(({ text }) => text);
    if (
      index === 0 &&
      own.every(({ column }) => column > labels) &&
      byRow.slice(1).some(([first]) => first?.column === labels) &&
      (looksLikeHeader(texts) || byRow.slice(1).every(([first]) => first?.column === labels))
    )
      return true;
    const above = byRow.slice(0, index).flat();
    if (above.some((cell) => cell.row + cell.rows > (own[0]?.row ?? 0))) return true;
    const dividesGroup =
      above.some(
        (cell) =>
          cell.column > labels &&
          own.filter(({ column }) => column >= cell.column && column < cell.column + cell.columns).length > 1,
      ) && byRow[index - 1]?.some((cell) => cell.columns > 1);
    if (dividesGroup && own.every(({ column }) => column > labels)) return true;
    return (
      own.every(isBold) &&
      (index === 0 || own.length > 1) &&
      (looksLikeHeader(texts) || (index === 0 && texts.filter(isFigure).length < texts.length / 2))
    );
  };
  return Math.max(
    0,
    byRow.findIndex((own, index) => !isMarked(own, index)),
  );
}

function isBold({ lines }: Cell): boolean {
  return lines.every(({ words }) => words[0].bold);
}

function rowOf(cells: readonly Cell[], columns: readonly number[], rows: readonly number[]): Row {
  const count = (starts: readonly number[], from: number, length: number): number =>
    starts.filter((start) => start >= from && start < from + length).length;
  return {
    cells: columns.map((column) => cells.find((cell) => cell.column === column)?.text ?? ""),
    spans: cells
      .map((cell) => ({
        column: columns.indexOf(cell.column),
        columns: count(columns, cell.column, cell.columns),
        rows: count(rows, cell.row, cell.rows),
      }))
      .filter((span) => span.columns > 1 || span.rows > 1),
  };
}
