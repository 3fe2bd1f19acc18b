import { isClosingSign, isFigure, isNoValue, isOpeningSign, isScaleNote, isYear, looksLikeHeader } from "./cells.ts";
import { filled, firstColumn, spread, widthAt, type Row, type Table } from "./table.ts";

/** Titles and notes above a table take a few rows; looking further would mistake data for the headings. */
export const SEARCH_ROWS = 30;
export const MAX_HEADING_ROWS = 8;

/** The rows from `start` up to `end` name the columns. */
export interface Headings {
  start: number;
  end: number;
}

/** Finds the heading rows at the top of `rows`. Only titles and notes may stand above them. */
export function findHeadings(rows: readonly Row[], mode: Table["headings"]): Headings | undefined {
  const labels = labelColumn(rows);
  const width = Math.max(...rows.map((row) => contents(row).length));
  const isMarked = rows.some((row) => !row.heading);
  for (const [start, row] of rows.slice(0, -1).entries()) {
    if (isLone(row, labels) || (isLabelled(row) && !row.heading)) continue;
    const isWide = contents(row).length > width / 2;
    if (!(isMarked && row.heading) && (mode === "marked" || !looksLikeHeader(row.cells))) {
      if (isWide) return undefined;
      continue;
    }
    let end = start + 1;
    while (end < rows.length - 1 && end - start < MAX_HEADING_ROWS && stacks(rows, { start, end }, mode)) end += 1;
    const [headings, body] = [rows.slice(start, end), rows.slice(end)];
    if (isMarked && headings.some((each) => each.heading)) return { start, end };
    if (covers(headings, body) && namesColumns(headings, body, mode)) return { start, end };
    if (isWide && !rows[start + 1]?.afterGap) return undefined;
  }
  return undefined;
}

/** Whether the row at `end` is one more level of the headings above it, or one more line of them. */
function stacks(rows: readonly Row[], { start, end }: Headings, mode: Table["headings"]): boolean {
  const [row, above, labels] = [rows[end], rows[end - 1], labelColumn(rows)];
  if (!row || !above || isSectionLike(row, labels)) return false;
  if (row.heading && above.heading && rows.some((each) => !each.heading)) return !row.afterGap;
  if (mode === "marked" || row.afterGap || !looksLikeHeader(row.cells)) return false;
  const values = filled(row).slice(row.cells[labels] ? 1 : 0);
  if (values.every((cell) => isNoValue(cell) && !isOpeningSign(cell) && cell !== "%")) return false;

  const upper = rows.slice(start, end).map(spread);
  const dividesGroup = above.spans?.some(
    ({ column, columns }) => row.cells.slice(column, column + columns).filter(Boolean).length > 1,
  );
  if (dividesGroup && !values.some(isOpeningSign)) return true;
  const body = rows.slice(end + 1);
  const overFigures = row.cells.some((cell, column) => column > labels && cell && holdsFigures(body, row, column));
  if (!overFigures) return false;
  const label = row.cells[labels];
  const corner = upper.map((cells) => cells[labels]).find((cell) => cell && !isScaleNote(cell));
  if (!label || label === corner || isScaleNote(label)) return true;
  if (!corner) return !values.some(isYear) || !upper.flat().some(isYear);
  // Lower case says nothing where the author has marked the headings, or where the records' labels are in it too.
  const inLowerCase = body.filter(({ cells }) => /^\p{Ll}/u.test(cells[labels] ?? ""));
  if (above.heading || inLowerCase.length > body.length / 2) return false;
  // "Unit" above "price": a heading that wraps goes on in lower case or in brackets.
  return filled(row).every((cell) => /^[\p{Ll}(]/u.test(cell)) && filled(above).every((cell) => /^\p{Lu}/u.test(cell));
}

/** Whether most of what the body holds stands under a heading. A line about the export, above the table, covers little. */
function covers(headings: readonly Row[], body: readonly Row[]): boolean {
  const names = headings.map(spread);
  const labels = labelColumn([...headings, ...body]);
  const next = nextHeadings(body);
  const isNamed = body.slice(0, next > 0 ? next + 1 : undefined).flatMap((row) =>
    row.cells.flatMap((cell, column) => {
      if (column <= labels || !isContent(cell)) return [];
      return names.some((cells) => cells.slice(column, column + widthAt(row, column)).some(Boolean));
    }),
  );
  const [last, first] = [headings.at(-1), body[0]];
  const isAboveHeadings =
    last && first && looksLikeHeader(first.cells) && filled(first).length > 1 && body.length > 1
      ? first.afterGap || names.every((cells) => cells.filter(Boolean).length <= filled(first).length / 2)
      : false;
  if (isAboveHeadings && last && first && filled(first).length > filled(last).length) return false;
  return isNamed.filter(Boolean).length >= isNamed.length / 2;
}

/** Whether unmarked rows are names, as opposed to the first record or the first of some labels beside their values. */
function namesColumns(headings: readonly Row[], body: readonly Row[], mode: Table["headings"]): boolean {
  const last = headings.at(-1);
  if (!last) return false;
  const labels = labelColumn([...headings, ...body]);
  const columns = last.cells.flatMap((cell, column) => (cell && column > labels ? column : []));
  const below = (column: number): string[] => body.flatMap((row) => row.cells[column] || []);
  const isAmongYears = (column: number): boolean =>
    isYear(last.cells[column] ?? "") && below(column).length > 0 && below(column).every(isYear);
  if (columns.some(isAmongYears)) return false;
  if (headings.length > body.length && !body.some((row) => row.cells.some(isFigure))) return false;
  if (headings.length > 1 || (!last.cells[labels] && columns.length > 1)) return true;
  if (columns.every((column) => isNoValue(last.cells[column] ?? "") && /^\P{L}+$/u.test(last.cells[column] ?? "")))
    return false;
  if (columns.some((column) => holdsFigures(body, last, column))) return true;
  if (mode !== "likely") return false;
  // Labels beside their values mix words and figures in one column, as "City, Köln" above "Staff, 120" does.
  return columns.length > 1 || !below(columns[0] ?? 0).some(isFigure);
}

/** Whether the cells under a heading are figures, but for the odd remark. */
function holdsFigures(body: readonly Row[], heading: Row, column: number): boolean {
  const next = nextHeadings(body);
  const cells = body
    .slice(0, next > 0 ? next : undefined)
    .flatMap((row) => row.cells.slice(column, column + widthAt(heading, column)))
    .filter((cell) => cell && !isNoValue(cell));
  const figures = cells.filter((cell) => isFigure(cell) || isYear(cell));
  // The lower levels of the headings are words too, and come first.
  const leading = Math.min(Math.max(0, cells.findIndex(isFigure)), body.filter((row) => !row.cells[0]).length);
  return figures.length > 0 && figures.length > ((cells.length - leading) * 2) / 3;
}

/** Where a further table may begin, whose headings say nothing of this one's columns. */
function nextHeadings(body: readonly Row[]): number {
  return body.findIndex(
    (row, index) =>
      index > 0 && (row.afterGap || (row.heading && filled(row).length > 1)) && looksLikeHeader(row.cells),
  );
}

/** The column in which the rows' labels stand. */
export function labelColumn(rows: readonly Row[]): number {
  const wide = rows.filter((row) => filled(row).length > 1);
  return Math.min(...(wide.length > 0 ? wide : rows).map(firstColumn));
}

/** One cell, at the left or giving the scale: a title, a note or the name of a section. */
export function isLone(row: Row, labels: number): boolean {
  const cells = filled(row);
  return cells.length === 1 && (firstColumn(row) <= labels || isScaleNote(cells[0] ?? ""));
}

function isSectionLike(row: Row, labels: number): boolean {
  return isLone(row, labels) && !isScaleNote(filled(row)[0] ?? "");
}

/** As in "Exported by:" beside a name. */
function isLabelled(row: Row): boolean {
  return filled(row).length === 2 && row.cells.filter((cell) => cell.endsWith(":")).length === 1;
}

export function contents(row: Row): string[] {
  return row.cells.filter(isContent);
}

function isContent(cell: string): boolean {
  return cell !== "" && !isOpeningSign(cell) && !isClosingSign(cell);
}
