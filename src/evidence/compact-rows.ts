import type { Table } from "./outline.ts";

/** In a wider table, a reader who counts bars to find a value's column goes wrong. */
const MAX_COLUMNS = 7;
const SECTION = "; Section: ";

export function canCompact(table: Table | null): table is Table {
  return table !== null && table.columns.length > 1 && table.columns.length <= MAX_COLUMNS;
}

/** The line that stands above compacted rows, in place of the names and the scale in each. */
export function columnsLine({ columns, units }: Table): string {
  return `Columns: ${["", ...columns].join(" | ").trim()}${units ? `. Units: ${units}` : ""}`;
}

/**
 * Rewrites "Apples; 2025: 7; 2024: 8 (in tons); Section: Fruit" as "Apples | 7 | 8", which takes half the room. A section
 * is named before its first row. Lines that are not such rows stay as they are.
 */
export function compactRows(text: string, table: Table): string {
  let named = "";
  const lines = text.split("\n").map((line) => {
    const at = line.lastIndexOf(SECTION);
    const cells = cellsOf(at < 0 ? line : line.slice(0, at), table);
    if (!cells) return line;
    const section = at < 0 ? "" : line.slice(at + SECTION.length);
    const opening = section === named ? "" : `Section: ${section || "none"}\n`;
    named = section;
    return opening + cells.join(" | ").trim();
  });
  return lines.join("\n");
}

/** A row's label and then its value in each column, or null if it names none of them. */
function cellsOf(row: string, { columns, units }: Table): string[] | null {
  const line = `; ${withoutScale(row, units)}`;
  const cells = ["", ...columns.map(() => "")];
  let [open, from] = [0, 2];
  for (const [index, column] of columns.entries()) {
    const at = line.indexOf(`; ${column}: `, from - 2);
    if (at < 0) continue;
    cells[open] = line.slice(from, Math.max(from, at));
    [open, from] = [index + 1, at + column.length + 4];
  }
  cells[open] = line.slice(from);
  return open > 0 ? cells : null;
}

function withoutScale(row: string, units: string | null): string {
  const [note = "", scale = ""] = / \(([^\d()]+)\)$/.exec(row) ?? [];
  return scale && units?.toLowerCase().includes(scale.toLowerCase()) ? row.slice(0, -note.length) : row;
}
