import { checkLength, oneLine, type Block, type TableHead } from "../content.ts";
import { isFigure, isScaleNote, scaleOf } from "./cells.ts";
import { columnNames, fieldsOf, scaleNotes, type Field } from "./columns.ts";
import { findHeadings, isLone, labelColumn, SEARCH_ROWS, startsTable } from "./headings.ts";
import { sectionsOf, unwrapLabels } from "./sections.ts";
import { filled, filledRows, type Row, type Table } from "./table.ts";

const IN_DOUBT = "(columns uncertain)";
const NO_HEADING = "(no heading)";

export interface NamedTable {
  /** A line for the title and for each row. The rows of one table share their `table`. */
  blocks: Block[];
  /** What holds at the last row, for a table that runs on. */
  end?: Context;
}

interface Context {
  head: TableHead;
  /** The name over each column of the grid. */
  columns: string[];
  /** The heading rows as text, to know them when they are repeated. */
  headings: Set<string>;
  scale?: string;
  section?: string;
}

/**
 * Writes each row as "Region: North; Revenue: 1,200", which still means something in a passage that holds no other row.
 * With `before`, the rows go on from that table, in the same columns, until they bring other headings.
 */
export function nameCells(table: Table, before?: NamedTable): NamedTable {
  const rows = filledRows(table.rows);
  const blocks: Block[] = table.title?.trim() ? [{ text: oneLine(table.title), locator: rows[0]?.locator }] : [];
  let context = before?.end;
  let chars = 0;
  for (let start = 0; start < rows.length;) {
    const top = rows.slice(start, start + SEARCH_ROWS);
    if (start > 0 || !context || bringsHeadings(top, context, table)) {
      const opened = open(top, start === 0 ? table : { headings: table.headings ?? "likely" });
      blocks.push(...opened.blocks);
      context = opened.context;
      start += opened.length;
    }
    const end = endOfBody(rows, start, context, table);
    for (const block of bodyBlocks(rows.slice(start, end), context)) {
      checkLength((chars += block.text.length));
      blocks.push(block);
    }
    start = end;
  }
  return { blocks, end: context };
}

function bringsHeadings(top: readonly Row[], context: Context, table: Table): boolean {
  const found = findHeadings(top, table.headings === "marked" ? "marked" : undefined);
  const rows = found ? top.slice(found.start, found.end) : [];
  const isSure = rows.some((row) => row.heading) || context.columns.length === 0 || top[0]?.afterGap === true;
  return isSure && rows.some((row) => !context.headings.has(filled(row).join()));
}

/** Reads a table's title and headings. `length` is how many rows they take. */
function open(top: readonly Row[], table: Omit<Table, "rows">): { blocks: Block[]; context: Context; length: number } {
  const labels = labelColumn(top);
  const found = findHeadings(top, table.headings);
  const headings = found ? top.slice(found.start, found.end) : [];
  const firstWide = top.findIndex((row) => !isLone(row, labels));
  const above = top.slice(0, found?.start ?? Math.max(0, firstWide));
  const notes = scaleNotes(headings, labels);
  const titles = [oneLine(table.title ?? ""), ...above.filter((row) => filled(row).length === 1).flatMap(filled)];
  const stated = [...notes, ...titles, oneLine(table.units ?? "")].filter(Boolean);
  const columns = columnNames(headings, labels);
  const scale = stated.some((text) => isScaleNote(text) && !scaleOf(text))
    ? undefined
    : stated.map(scaleOf).find(Boolean);
  const head: TableHead = {
    title: titles.filter((text) => text && !isScaleNote(text)).join(", ") || null,
    units: stated.find(isScaleNote) ?? scale ?? null,
    columns: [...new Set(columns.filter(Boolean))],
  };
  return {
    blocks: [
      ...above.map((row) => ({ text: plainText(fieldsOf(row, [])), locator: row.locator })),
      ...notes.map((text) => ({ text, locator: headings[0]?.locator })),
    ],
    context: { head, columns, scale, headings: new Set(headings.map((row) => filled(row).join())) },
    length: found?.end ?? above.length,
  };
}

/** Where the next table starts, with its title and the groups above its names. */
function endOfBody(rows: readonly Row[], start: number, context: Context, table: Table): number {
  for (let index = start + 1; index < rows.length; index++) {
    const row = rows[index];
    if (!row || (table.headings === "marked" && !row.heading)) continue;
    if (!startsTable(rows, index, context.head.columns.length)) continue;
    const isRepeat = context.headings.has(filled(row).join());
    let top = index;
    while (top > start + 1 && !rows[top]?.afterGap && rows[top - 1]?.cells.filter(Boolean).length === 1) top -= 1;
    const title = rows[top - 1];
    if (top === index && top > start + 1 && title?.afterGap && filled(title).length === 1) top -= 1;
    if (!isRepeat || top < index) return top;
  }
  return rows.length;
}

function* bodyBlocks(all: readonly Row[], context: Context): Generator<Block> {
  const { head, columns, headings, scale } = context;
  // Exports and printed tables repeat their headings on every page.
  const rows = unwrapLabels(all.filter((row) => !headings.has(filled(row).join())));
  const sections = sectionsOf(rows, context.section);
  const used = columns.length > 0 ? [] : [...new Set(rows.flatMap((row) => fieldsOf(row, []).map(placeOf)))];
  if (rows.some((row) => row.doubt) && head.columns.length > 0) {
    // The names are given once, for whoever reads the table whole.
    yield { text: head.columns.join(" | "), locator: rows[0]?.locator };
  }
  for (const [index, row] of rows.entries()) {
    const fields = fieldsOf(row, row.doubt ? [] : columns);
    const [section, next] = [sections[index], sections[index + 1]];
    const first = fields[0]?.value ?? "";
    const standsAlone = fields.length === 1 && (row.afterGap || row.spans?.length || (next && first.startsWith(next)));
    if (standsAlone && !isFigure(first)) {
      yield { text: first, locator: row.locator };
      continue;
    }
    let text = row.doubt ? doubtfulText(fields) : columns.length > 0 ? namedText(fields) : plainText(fields, used);
    if (scale && isInScale(fields)) text += ` (${scale})`;
    if (section) text += `; Section: ${section}`;
    context.section = section;
    yield { text, locator: row.locator, table: head };
  }
}

function namedText(fields: readonly Field[]): string {
  const texts = fields.map(({ name, value }, index) => {
    if (name) return name === value && !isFigure(value) ? value : `${name}: ${value}`;
    // Bare, it would read as a second value of the column before it.
    return isFigure(value) && fields.slice(0, index).some((field) => field.name) ? `${NO_HEADING}: ${value}` : value;
  });
  return texts.join("; ");
}

/** Two cells are a label and its value. Among more, an empty cell keeps its place, so that no value moves left. */
function plainText(fields: readonly Field[], used: readonly number[] = []): string {
  const [label, value] = fields;
  if (label && value && fields.length === 2 && used.length <= 2 && !isFigure(label.value)) {
    return `${label.value.replace(/:$/, "")}: ${value.value}`;
  }
  const texts = fields.map((field, index) => {
    const from = fields[index - 1]?.column ?? field.column;
    const skipped = used.filter((column) => column > from && column < field.column).length;
    return "; ".repeat(skipped) + field.value;
  });
  return texts.join("; ");
}

function doubtfulText(fields: readonly Field[]): string {
  const text = fields.map(({ value }) => value).join(" | ");
  return fields.length > 1 ? `${text} ${IN_DOUBT}` : text;
}

function placeOf({ column }: Field): number {
  return column;
}

/** Shares and amounts per share are never in thousands. */
function isInScale(fields: readonly Field[]): boolean {
  const isAmount = ({ value }: Field): boolean => isFigure(value) && !value.includes("%");
  return fields.some(isAmount) && !/\bper\b|%/i.test(fields[0]?.value ?? "");
}
