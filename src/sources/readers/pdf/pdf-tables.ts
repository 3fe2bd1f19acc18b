import type { Cell, Line } from "./pdf-layout.ts";
import { isFigure, isNoValue, looksLikeHeader } from "../tables/cells.ts";

// Distances between baselines, as multiples of the font's size.
const MAX_ROW_GAP = 3.5;
/** The lines of one cell are this close. A caption stands further off. */
const WRAPPED = 1.6;
/** Lines between a header and its first figures, or between two rows: wrapped cells and subheadings. */
const MAX_LINES_BETWEEN = 3;
const MAX_HEADER_LINES = 24;
const MAX_COLUMNS = 40;
/** How much further apart than its rows two lines of one table may be. */
const UNEVEN = 1.15;
/** "$1.2bn", "2.1x". */
const SCALED = /^[\p{Sc}(+−-]*\d[\d.,]* ?(?:[kmbx×]|bn|mn|million|billion)\)?$/iu;

interface Table {
  header: Line[];
  rows: Line[];
}

/**
 * Gives rows of figures their column names. A PDF marks neither tables nor empty cells, so both are told from positions.
 * A wrong name would pass for evidence, so a row that does not plainly fit stays as it is, and so does the header.
 */
export function withColumnNames(lines: readonly Line[]): Line[] {
  const named = new Map<Line, string>();
  for (const table of findTables(lines)) {
    // One row of figures is as likely a line of a list, and stands right under its header anyway.
    if (table.rows.filter(({ cells }) => cells.some(({ text }) => isFigure(text))).length < 2) continue;
    const columns = columnsOf(table);
    for (const row of table.rows) {
      const names = namesFor(row.cells, columns);
      const values = row.cells.map(({ text }) => text);
      if (names) named.set(row, values.map((value, at) => (names[at] ? `${names[at]}: ${value}` : value)).join("; "));
    }
  }
  return lines.map((line) => ({ ...line, text: named.get(line) ?? line.text }));
}

function findTables(lines: readonly Line[]): Table[] {
  const tables: Table[] = [];
  let between: Line[] = [];
  for (const line of lines) {
    const table = tables.at(-1);
    const above = between.at(-1) ?? table?.rows.at(-1);
    const isNear = above !== undefined && drop(above, line) <= MAX_ROW_GAP;
    if (!isRow(line)) {
      between = [...between.slice(-MAX_HEADER_LINES), line];
      continue;
    }
    const header = isNear ? headerIn(between, line, table?.rows.at(-1)) : [];
    if (table && isNear && header.length === 0 && continues(table, between, line)) table.rows.push(line);
    else tables.push({ header, rows: [line] });
    between = [];
  }
  return tables;
}

function isRow({ cells }: Line): boolean {
  const texts = cells.map(({ text }) => text);
  const values = texts.slice(1);
  if (values.length === 0 || values.length >= MAX_COLUMNS) return false;
  return !looksLikeHeader(texts) || values.some((text) => SCALED.test(text)) || values.every(isNoValue);
}

function isValue(text: string): boolean {
  return isFigure(text) || SCALED.test(text) || isNoValue(text);
}

/** A subheading or a wrapped cell keeps to the table's spacing, and the next row stands under the last or the header. */
function continues({ header, rows }: Table, between: readonly Line[], row: Line): boolean {
  const [above, last] = [rows.at(-2) ?? header.at(-1), rows.at(-1)];
  if (between.length === 0) return true;
  if (!above || !last || between.length > MAX_LINES_BETWEEN || between.some(({ cells }) => cells.length > 1))
    return false;
  const spacing = (above.y - last.y) * UNEVEN;
  const isEven = [...between, row].every((line, index) => (between[index - 1] ?? last).y - line.y <= spacing);
  const known = [...header, last].flatMap(({ cells }) => cells);
  return isEven && row.cells.every((cell) => known.some((other) => overlaps(cell, other)));
}

/** The lines above a table's first row that name its columns. */
function headerIn(above: readonly Line[], row: Line, lastRow: Line | undefined): Line[] {
  const end = above.findLastIndex((line) => line.font !== row.font);
  const last = above[end];
  if (last && above.length - 1 - end <= MAX_LINES_BETWEEN) {
    const start = above.slice(0, end).findLastIndex((line, index) => !belongsAbove(line, above[index + 1] ?? last));
    const header = above.slice(start + 1, end + 1);
    if (header.some((line) => line.cells.length > 1 || isBeside(line, last))) return header;
  }
  // In the same type as the rows, "Tenant | Ann Lee" above "Rent | 1,450" is no header, nor is a second row of words.
  const [before, line] = [above.at(-2) ?? lastRow, above.at(-1)];
  const standsAlone = line && !(before && before.cells.length > 1 && drop(before, line) <= MAX_ROW_GAP);
  if (!standsAlone || line.cells.length < 2 || !row.cells.slice(1).every(({ text }) => isValue(text))) return [];
  const hasEmptyCorner = row.cells.some(({ right }) => right < line.left);
  return row.cells.length > 2 || hasEmptyCorner ? [line] : [];
}

function belongsAbove(line: Line, next: Line): boolean {
  const distance = drop(line, next);
  const isClose = distance <= (line.cells.length > 1 || isBeside(line, next) ? MAX_ROW_GAP : WRAPPED);
  return line.font === next.font && line.size === next.size && isClose && distance >= -2 * MAX_ROW_GAP;
}

/** Each column's name and extent, going by the rows in which no cell is empty. */
function columnsOf({ header, rows }: Table): Cell[] {
  const headings = headingsOf(header);
  // Two columns called "H1" belong to groups above them, whose widths the text does not give.
  if (headings.length < 2 || new Set(headings.map(({ text }) => text)).size < headings.length) return [];
  const width = Math.max(...rows.map(({ cells }) => cells.length));
  const full = rows.filter(({ cells }) => cells.length === width);
  const columns = Array.from({ length: width }, (_, index) => span(full.flatMap(({ cells }) => cells[index] ?? [])));

  // A centred heading may miss the values beneath it. With one for each column, or all but the labels', order decides.
  const across = columns.toSorted((one, other) => one.left - other.left);
  const spare = across.length - headings.length;
  const isOrdered =
    (spare === 0 || spare === 1) && headings.every((heading, index) => fitsOnly(heading, across, index + spare));
  return columns.map((column) => {
    const own = isOrdered
      ? [headings[across.indexOf(column) - spare]]
      : headings.filter((each) => overlaps(each, column));
    const [heading] = own;
    const isSole = heading && own.length === 1 && columns.filter((each) => overlaps(heading, each)).length <= 1;
    return { ...column, text: isSole ? heading.text : "" };
  });
}

/** From left to right. What stands above a heading is the start of its name. */
function headingsOf(header: readonly Line[]): Cell[] {
  const headings: Cell[] = [];
  for (const cell of header.toSorted((one, other) => one.y - other.y).flatMap(({ cells }) => cells)) {
    const below = headings.filter((heading) => overlaps(heading, cell));
    for (const heading of below) heading.text = `${cell.text} ${heading.text}`;
    if (below.length === 0) headings.push({ ...cell });
  }
  return headings.toSorted((one, other) => one.left - other.left);
}

function namesFor(cells: readonly Cell[], columns: readonly Cell[]): string[] | undefined {
  const under = cells.map((cell) => columns.filter((column) => overlaps(cell, column)));
  const names = under.flat().map(({ text }) => text);
  const fits = under.every(({ length }) => length === 1) && new Set(under.flat()).size === cells.length;
  // An invoice's "Total due" stands in whichever column is next to its amount.
  const isTotal = under[0]?.[0] !== columns[0] && !isValue(cells[0]?.text ?? "");
  const isNamed = cells.every(({ text }, index) => index === 0 || names[index] || !isFigure(text));
  return fits && !isTotal && isNamed ? names : undefined;
}

/** Whether a heading lies between the columns on either side of the given one. */
function fitsOnly(heading: Cell, columns: readonly Cell[], index: number): boolean {
  return (
    heading.left >= (columns[index - 1]?.right ?? -Infinity) && heading.right <= (columns[index + 1]?.left ?? Infinity)
  );
}

function span(cells: readonly Cell[]): Cell {
  const [lefts, rights] = [cells.map(({ left }) => left), cells.map(({ right }) => right)];
  return { text: "", left: Math.min(...lefts), right: Math.max(...rights) };
}

function overlaps(one: Cell, other: Cell): boolean {
  return one.left < other.right && other.left < one.right;
}

function isBeside(one: Line, other: Line): boolean {
  return !overlaps(one, other);
}

function drop(above: Line, line: Line): number {
  return (above.y - line.y) / line.size;
}
