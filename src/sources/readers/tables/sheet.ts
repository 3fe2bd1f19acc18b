import { checkLength, oneLine, type Part } from "../content.ts";
import { columnNames, isFigure, isNoValue, looksLikeHeader, rowText } from "./table.ts";

export interface Row {
  /** As a spreadsheet program shows it, counting title rows and empty ones. */
  number: number;
  cells: string[];
}

/** Titles and notes above a table take a few rows; looking further would mistake data for the header. */
const HEADER_SEARCH_ROWS = 30;

/** "in thousands of dollars", "in € millions", "$000s", "in TEUR". */
const SCALE =
  /\bin (?:\p{Sc} ?|[A-Z]{3} )?(?:thousands|millions|billions|tsd\.|mio\.|teur)(?: of (?:US |U\.S\. )?\p{L}+| \p{Sc}| euro?)?|\p{Sc}'?000s?\b/iu;

/** A part for each row that holds anything. Rows carry their header's column names, and the scale that a title gives. */
export function sheetParts(sheet: string | null, allRows: readonly Row[]): Part[] {
  const rows = allRows
    .map(({ number, cells }) => ({ number, cells: cells.map(oneLine) }))
    .filter((row) => filled(row) > 0);
  const top = rows.slice(0, HEADER_SEARCH_ROWS);
  const firstHeader = isFactSheet(top) ? undefined : findHeader(top);
  const parts: Part[] = [];
  let headers: Row[] = [];
  let columns: string[] = [];
  let values: Row[] = [];
  let scale: string | undefined;
  let chars = 0;
  for (const [index, row] of rows.entries()) {
    const [above, below] = [rows[index - 1], rows[index + 1]];
    const stacks = above === headers.at(-1) && (isUnderGroups(row, above) || completesHeader(row, above, below));
    const restarts = headers.length > 0 && startsTable(row, above, below) && !sharesValue(row, [...values, below]);
    if (stacks || row === firstHeader || restarts) {
      values = [];
      if (restarts && !stacks) scale = undefined;
      headers = stacks ? [...headers, row] : [row];
      columns = columnNames(headers.map((header) => header.cells));
      continue;
    }
    // Exports repeat the header on every printed page.
    if (headers.some((header) => header.cells.join() === row.cells.join())) continue;
    values = [...values.slice(-HEADER_SEARCH_ROWS), row];
    let text = rowText(row.cells, isNote(row, columns, above) ? [] : columns);
    // Only the sheet's own title, for its first table. With "except per share data", no row is sure to be in that scale.
    if (headers.length === 0 && filled(row) === 1 && !/except|außer/i.test(text)) scale ??= SCALE.exec(text)?.[0];
    else if (scale && row.cells.some(isFigure)) text += ` (${scale})`;
    checkLength((chars += text.length));
    parts.push({ text, locator: sheet ? `${sheet}, row ${row.number}` : `row ${row.number}` });
  }
  return parts;
}

/** The first row of names that is about as wide as the table, and has only titles and notes above it. */
function findHeader(rows: readonly Row[]): Row | undefined {
  const width = Math.max(...rows.map(filled));
  return rows.find((row, index) => {
    const [above, below] = [rows[index - 1], rows[index + 1]];
    if (!below || filled(row) < 2 || filled(row) <= width / 2 || !looksLikeHeader(row.cells) || isLabelled(row))
      return false;
    if (filled(row) < filled(below) && isAfterGap(below, row)) return false;
    return !above || isAfterGap(row, above) || filled(above) < filled(row) || isLabelled(above);
  });
}

/** Labels beside their values, as in "City, Köln" above "Staff, 120". A column under a header holds one kind of value. */
function isFactSheet(rows: readonly Row[]): boolean {
  if (rows.some((row) => filled(row) > 2)) return false;
  const values = rows.flatMap((row, index) => {
    const above = rows[index - 1];
    const mayBeHeader = !above || filled(above) < 2 || isAfterGap(row, above);
    return mayBeHeader ? [] : (row.cells.filter(Boolean)[1] ?? []);
  });
  const words = values.filter((value) => !/\d/.test(value) && !isNoValue(value));
  return values.some(isFigure) && words.length >= Math.max(1, values.length / 3);
}

/** A row of words after a gap may be one more record. A column's name does not recur among its values. */
function sharesValue(row: Row, others: readonly (Row | undefined)[]): boolean {
  return others.some((other) => row.cells.some((cell, column) => cell && cell === other?.cells[column]));
}

/** A further table on the sheet: after a gap or a title, names above figures. */
function startsTable(row: Row, above: Row | undefined, below: Row | undefined): boolean {
  if (!above || !below || !(isAfterGap(row, above) || filled(above) === 1)) return false;
  const names = row.cells.filter(Boolean);
  if (names.length < 2 || !looksLikeHeader(names) || names.some(isNoValue)) return false;
  // One number among names is an amount that happens to look like a year.
  if (names.filter((name) => /^\d+$/.test(name)).length === 1) return false;
  return (
    names.length >= filled(below) - 1 && row.cells.some((name, column) => name && isFigure(below.cells[column] ?? ""))
  );
}

/** "Q1" and "Q2" under a "2025" that was merged over both. */
function isUnderGroups(row: Row, above: Row | undefined): boolean {
  const hasGroups = above?.cells.some(
    (cell, column) => cell && cell === above.cells[column + 1] && row.cells[column] !== row.cells[column + 1],
  );
  return hasGroups === true && looksLikeHeader(row.cells);
}

/** Units under the names, or names where the header has gaps: no digits, above a row of figures. */
function completesHeader(row: Row, header: Row | undefined, below: Row | undefined): boolean {
  if (!header || !below?.cells.some(isFigure) || row.cells.some((cell) => /\d/.test(cell))) return false;
  return !row.cells[0] || row.cells.some((cell, column) => column > 0 && cell && !header.cells[column]);
}

/** A line on its own under the table, such as its source, is no value of the first column. */
function isNote(row: Row, columns: readonly string[], above: Row | undefined): boolean {
  return columns.length > 1 && filled(row) === 1 && above !== undefined && isAfterGap(row, above);
}

/** As in "Exported by:" beside a name. */
function isLabelled(row: Row): boolean {
  return row.cells.filter((cell) => cell.endsWith(":")).length === 1 && filled(row) === 2;
}

function isAfterGap(row: Row, above: Row): boolean {
  return row.number > above.number + 1;
}

function filled(row: Row): number {
  return row.cells.filter(Boolean).length;
}
