import type { Document } from "./document.ts";
import { cutPassages } from "./passages.ts";

export type Table = NonNullable<Document["tables"]>[number];

/** Where a passage stands in its document. */
export interface Place {
  /** The headings above it, outermost first. */
  headings: readonly string[];
  /** In a document that marks no headings, the last line above it that looks like one. It is never shown. */
  likelyHeading: string;
  /** The table whose rows it holds. */
  table: Table | null;
}

export interface PlacedText extends Place {
  text: string;
  locator: string | null;
}

/** A heading is indexed and shown with each passage under it, so a page must not be able to make it long. */
const MAX_HEADING_CHARS = 120;
/** Text without headings is cut in stretches of about this length, so that no step takes long. */
const MAX_STRETCH_CHARS = 50_000;

/** A document's passages in order. None spans two parts, two sections or the end of a table. */
export function* outline(document: Document): Generator<PlacedText> {
  const levels = new Map(document.headings?.map(({ line, level }) => [line, level]));
  const tableAt = tableFinder(document.tables ?? []);
  let path: { level: number; text: string }[] = [];
  let headings: string[] = [];
  let line = 0;
  /** The locator of the part that holds the last heading. */
  let headingIn: string | null = null;
  const above = new Map<Table, readonly string[]>();

  for (const { text, locator } of document.parts) {
    let stretch = emptyStretch();
    function* cut(): Generator<PlacedText> {
      const { lines, table, tableStart } = stretch;
      stretch = emptyStretch();
      for (const { text: passage, under, end } of cutPassages(lines.join("\n"), levels.size === 0)) {
        const likelyHeading = table ? "" : under;
        const rowsOf = end > tableStart ? table : null;
        yield {
          text: passage,
          locator,
          headings: (rowsOf && above.get(rowsOf)) ?? headings,
          likelyHeading,
          table: rowsOf,
        };
      }
    }

    for (const content of text.split("\n")) {
      const [level, table] = [levels.get(line), tableAt(line)];
      const opensSection = level !== undefined && stretch.hasBody;
      const leavesTable = stretch.table !== null && table !== stretch.table;
      if (opensSection || leavesTable || stretch.chars > MAX_STRETCH_CHARS) yield* cut();
      if (level === undefined) stretch.hasBody = true;
      else {
        path = [...path.filter((outer) => outer.level < level), { level, text: content.slice(0, MAX_HEADING_CHARS) }];
        headings = path.map((heading) => heading.text);
        headingIn = locator;
      }
      // A table with a title of its own is seldom about the last sub-heading of an earlier page.
      if (table?.title && !above.has(table)) above.set(table, headingIn === locator ? headings : headings.slice(0, -1));
      if (table && !stretch.table) [stretch.table, stretch.tableStart] = [table, stretch.chars];
      stretch.lines.push(content);
      stretch.chars += content.length + 1;
      line += 1;
    }
    yield* cut();
  }
}

interface Stretch {
  lines: string[];
  chars: number;
  /** Whether it holds more than headings. */
  hasBody: boolean;
  table: Table | null;
  /** Where the table's rows begin, in characters. */
  tableStart: number;
}

function emptyStretch(): Stretch {
  return { lines: [], chars: 0, hasBody: false, table: null, tableStart: 0 };
}

/** Gives the table of each line, for lines that are asked for in order. */
function tableFinder(tables: readonly Table[]): (line: number) => Table | null {
  const runs = tables
    .flatMap((table) => table.rows.map((run) => ({ ...run, table })))
    .toSorted((a, b) => a.start - b.start);
  let next = 0;
  return (line) => {
    while ((runs[next]?.end ?? Infinity) <= line) next += 1;
    const run = runs[next];
    return run && run.start <= line ? run.table : null;
  };
}

/** What a passage stands under, without the document's title and without repeats. */
export function headingsOf(title: string, { headings, likelyHeading, table }: Place): string[] {
  const all = [...headings, likelyHeading, table?.title?.slice(0, MAX_HEADING_CHARS) ?? ""];
  return [...new Set(all)].filter((heading) => heading && heading !== title);
}

/** What is embedded for a passage. A sentence rarely repeats its subject, so the title and nearest headings go first. */
export function textToEmbed(title: string, passage: Place & { text: string }): string {
  return `${[title.slice(0, MAX_HEADING_CHARS), ...headingsOf(title, passage).slice(-2)].join(": ")}\n${passage.text}`;
}
