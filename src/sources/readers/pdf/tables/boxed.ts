import { isFigure, looksLikeHeader } from "../../tables/cells.ts";
import type { Row } from "../../tables/table.ts";
import { joinLines } from "../../text/plain-text.ts";
import { middleOf, type Box, type Extent } from "../geometry.ts";
import { rowsOf, type Line } from "../lines.ts";
import type { Word } from "../words.ts";
import { fitsColumns, type FoundTable } from "./found-table.ts";
import type { Grid, GridBox } from "./grids.ts";
import { isNumbering } from "./records.ts";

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
  const words = all.filter((word) => holds(grid, word));
  const cells = grid.boxes.flatMap((box): Cell | [] => {
    const lines = rowsOf(words.filter((word) => holds(box, word)));
    return lines.length > 0
      ? {
          ...box,
          lines,
          text: joinLines(
            lines.map(({ text }) => text),
            () => true,
          ),
        }
      : [];
  });
  // Double rules and shading make columns and rows in which no text starts.
  const [columns, rows] = [startsOf(cells, "column"), startsOf(cells, "row")];
  const isFilled = columns.length > 1 && rows.length > 1 && cells.length >= columns.length * rows.length * MIN_FILLED;
  if (!isFilled || cells.some((cell) => holdsSeveral(cell, grid))) return undefined;

  const byRow = rows.map((row) => cells.filter((cell) => cell.row === row));
  const headingCount = Math.max(
    0,
    byRow.findIndex((_, index) => !isHeadingRow(byRow, index, columns[0] ?? 0)),
  );
  const edges = [...columns.map((column) => grid.xs[column] ?? 0), grid.right];
  const extents = columns.map((_, index) => ({
    left: (edges[index] ?? 0) + PADDING,
    right: (edges[index + 1] ?? 0) - PADDING,
  }));
  const runsOn = headingCount === 0 && extents.length === open?.length && fitsColumns(extents, open);
  const startsWithRecord = headingCount === 0 && !looksLikeHeader(byRow[0]?.map(({ text }) => text) ?? []);
  // Its headings may stand above the rules, where only positions can find them.
  if (startsWithRecord && !runsOn && cells.every((cell) => cell.rows === 1 && cell.lines.length < 3)) return undefined;

  return {
    rows: byRow.map((own, index) => {
      const row = rowOf(own, columns, rows);
      if (index > 0 && isNumbering(row.cells)) return { cells: [] };
      return {
        ...row,
        heading: index < headingCount || (own.length === 1 && own.every(isBold)),
        afterGap: index === 0,
      };
    }),
    // Two columns are as often labels beside their values.
    headings: runsOn || columns.length === 2 ? undefined : "likely",
    columns: extents,
    words,
    runsOn,
  };
}

function holds({ left, right, top, bottom }: Box, word: Word): boolean {
  const [x, y] = [middleOf(word), word.y - word.size / 3];
  return x >= left && x < right && y >= top && y < bottom;
}

function startsOf(cells: readonly Cell[], axis: "column" | "row"): number[] {
  return [...new Set(cells.map((cell) => cell[axis]))].sort((a, b) => a - b);
}

/** Whether a box holds what are really several cells: figures above or beside each other, or a label for each row. */
function holdsSeveral({ lines, row, rows }: Cell, { ys }: Grid): boolean {
  const figures = lines.flatMap(({ cells }) => cells).filter(({ text }) => isFigure(text) && !/[-–/]$/.test(text));
  // One figure may have another with it in brackets: its margin, its share or a note's number.
  const isOne =
    figures.length < 2 || (figures.length === 2 && figures.filter(({ text }) => /^[([]/.test(text)).length === 1);
  const hasLabel =
    row > 0 &&
    lines.some(
      ({ cells }) => cells.length > 1 && figures.some((cell) => cell === cells.at(-1)) && figures[0] !== cells[0],
    );
  const starts = lines.filter(({ text }) => /^[\p{Lu}\d]/u.test(text)).map(({ y }) => ys.findIndex((top) => top > y));
  return lines.length > MAX_CELL_LINES || !isOne || hasLabel || (rows > 2 && new Set(starts).size === rows);
}

/** Marked as headings by bold type or an empty corner, or lying within the headings above. */
function isHeadingRow(byRow: readonly Cell[][], index: number, labels: number): boolean {
  const own = byRow[index] ?? [];
  const texts = own.map(({ text }) => text);
  const isLabelled = (row: readonly Cell[]): boolean => row[0]?.column === labels;
  if (index === 0) {
    const below = byRow.slice(1);
    const hasEmptyCorner =
      !isLabelled(own) && (looksLikeHeader(texts) ? below.some(isLabelled) : below.every(isLabelled));
    return (
      hasEmptyCorner ||
      (own.every(isBold) && (looksLikeHeader(texts) || texts.filter(isFigure).length < texts.length / 2))
    );
  }
  const isReachedInto = byRow
    .slice(0, index)
    .flat()
    .some((cell) => cell.row + cell.rows > (own[0]?.row ?? 0));
  const divides = ({ column, columns }: Cell): boolean =>
    own.filter((cell) => cell.column >= column && cell.column < column + columns).length > 1;
  const dividesGroup = !isLabelled(own) && Boolean(byRow[index - 1]?.some(divides));
  return isReachedInto || dividesGroup || (own.length > 1 && own.every(isBold) && looksLikeHeader(texts));
}

function isBold({ lines }: Cell): boolean {
  return lines.every(({ words }) => words[0].bold);
}

function rowOf(cells: readonly Cell[], columns: readonly number[], rows: readonly number[]): Row {
  const count = (starts: readonly number[], from: number, length: number): number =>
    starts.filter((start) => start >= from && start < from + length).length;
  const spans = cells.map((cell) => ({
    column: columns.indexOf(cell.column),
    columns: count(columns, cell.column, cell.columns),
    rows: count(rows, cell.row, cell.rows),
  }));
  return {
    cells: columns.map((column) => cells.find((cell) => cell.column === column)?.text ?? ""),
    spans: spans.filter((span) => span.columns > 1 || span.rows > 1),
  };
}
