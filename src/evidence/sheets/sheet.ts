import { setImmediate } from "node:timers/promises";
import type { Document } from "../document.ts";

/** A table that makes up most of its document, and is too long to be totalled or sorted by reading it. */
export interface Sheet {
  document: Document;
  title: string | null;
  units: string | null;
  columns: string[];
  rows: SheetRow[];
}

export interface SheetRow {
  /** As the document has it: "Region: North; Sales: 1,200". */
  text: string;
  locator: string | null;
}

const FEWEST_ROWS = 12;
/** Of a document's lines, the share that are rows in a spreadsheet. A report with tables has far fewer. */
const MOSTLY_ROWS = 0.7;
const ROWS_BETWEEN_PAUSES = 5000;

export async function sheetsOf(document: Document): Promise<Sheet[]> {
  const tables = (document.tables ?? []).map((table) => ({
    ...table,
    size: table.rows.reduce((sum, { start, end }) => sum + end - start, 0),
  }));
  if (tables.every(({ size }) => size < FEWEST_ROWS)) return [];
  const lines: SheetRow[] = [];
  await eachRow(document.parts, ({ text, locator }) => {
    for (const line of text.split("\n")) lines.push({ text: line, locator });
  });
  if (tables.reduce((sum, { size }) => sum + size, 0) < MOSTLY_ROWS * lines.length) return [];
  return tables
    .filter(({ size, columns }) => size >= FEWEST_ROWS && columns.length > 0)
    .map(({ title, units, columns, rows }) => ({
      document,
      title,
      units,
      columns,
      rows: rows.flatMap(({ start, end }) => lines.slice(start, end)),
    }));
}

/** Visits every row, and lets other work run in between. */
export async function eachRow<Row>(
  rows: readonly Row[],
  visit: (row: Row) => void,
  signal?: AbortSignal,
): Promise<void> {
  for (const [index, row] of rows.entries()) {
    if (index % ROWS_BETWEEN_PAUSES === ROWS_BETWEEN_PAUSES - 1) await setImmediate(undefined, { signal });
    visit(row);
  }
}

/** A row's value in each column, empty where it has none. A first column without a name holds the row's label. */
export function cellsOf({ text }: SheetRow, columns: readonly string[]): string[] {
  const line = `; ${text}`;
  const cells = columns.map(() => "");
  let [open, from] = [0, 2];
  for (const [index, column] of columns.entries()) {
    const at = column ? line.indexOf(`; ${column}: `, from - 2) : -1;
    if (at < 0) continue;
    cells[open] = line.slice(from, Math.max(from, at));
    [open, from] = [index, at + column.length + 4];
  }
  cells[open] = line.slice(from);
  return cells;
}
