import type { PlacedText, Table } from "./outline.ts";

/** Of passages, without `end`. */
export interface Range {
  start: number;
  end: number;
}

/** Within a page, a shorter section goes with the next: a title stays with its table, and a table with its notes. */
const MIN_UNIT_CHARS = 1500;
/** Longer prose is parted where it has no heading. */
const MAX_PROSE_CHARS = 4000;
/** A longer table is a list to look things up in, and is read by the page or by the row. */
const MAX_TABLE_CHARS = 12_000;

/** Groups a document's passages into what has to be read together: a section, a page, or a table with its title and units. */
export function* unitsOf(passages: readonly PlacedText[]): Generator<Range> {
  const tableChars = new Map<Table | null, number>();
  for (const { table, text } of passages) tableChars.set(table, (tableChars.get(table) ?? 0) + text.length);

  let [start, chars] = [0, 0];
  let lastTable: Table | null = null;
  for (const [at, passage] of passages.entries()) {
    const before = passages[at - 1];
    const { table } = passage;
    const inTable = table !== null && table === lastTable;
    const inWholeTable = inTable && (tableChars.get(table) ?? 0) <= MAX_TABLE_CHARS;
    const opens =
      passage.locator !== before?.locator ||
      (passage.headings !== before.headings && chars >= MIN_UNIT_CHARS && !inTable) ||
      chars >= (inTable ? MAX_TABLE_CHARS : MAX_PROSE_CHARS);
    if (before && opens && !inWholeTable) {
      yield { start, end: at };
      [start, chars] = [at, 0];
    }
    chars += passage.text.length;
    lastTable = table ?? lastTable;
  }
  if (passages.length > 0) yield { start, end: passages.length };
}
