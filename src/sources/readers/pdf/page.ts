import { oneLine, type Block } from "../content.ts";
import { isScaleNote } from "../tables/cells.ts";
import { nameCells, type NamedTable } from "../tables/name-cells.ts";
import { sideBySide } from "../tables/side-by-side.ts";
import { hasPicture, rulesOf } from "./drawings.ts";
import { extentOf, leastBy, overlaps, runsOf, type Extent, type Turn } from "./geometry.ts";
import { glyphsOf } from "./glyphs.ts";
import { paragraphsOf, type Paragraph } from "./paragraphs.ts";
import type { Pdf } from "./pdfium.ts";
import { CAPTION } from "./tables/bodies.ts";
import { findTables } from "./tables/find-tables.ts";
import type { FoundTable } from "./tables/found-table.ts";
import { wordsOf, type Word } from "./words.ts";

/** A paragraph keeps its type until the whole document shows which types are headings. */
export type Piece = Paragraph | Block;

/** A table with which a page ends, and which may run on. */
export interface OpenTable {
  columns: Extent[];
  named: NamedTable;
}

export interface Page {
  pieces: Piece[];
  /** Told only for a page with few words. */
  hasPicture: boolean;
  open?: OpenTable;
}

/** Room for a scanner's name and a page number. */
export const MAX_STAMP_WORDS = 12;
/** Room for a page's running head or foot. With more text than this beyond it, a table does not reach the page's edge. */
const MAX_MARGIN_WORDS = 30;
/** How far above a table its title may stand, as a multiple of the font's size. */
const TITLE_REACH = 7;
const MAX_TITLE_CHARS = 200;

export function readPage(pdf: Pdf, page: number, before: OpenTable | undefined): Page {
  const words = wordsOf(glyphsOf(pdf, page));
  const turn = mainTurn(words);
  const level = words.filter((word) => word.turn === turn);
  const tables = findTables(level, rulesOf(pdf, page, turn), before?.columns);
  const tableAt = new Map(tables.flatMap((table) => table.words.map(({ index }) => [index, table] as const)));

  const pieces: Piece[] = [];
  const paragraphs: Paragraph[] = [];
  const pending = new Set(tables);
  let open: OpenTable | undefined;
  // A table stands where the file draws the first of it.
  for (const run of runsOf(words, (last, word) => tableAt.get(last.index) === tableAt.get(word.index))) {
    const table = tableAt.get(run[0].index);
    if (!table) {
      const own = paragraphsOf(run, extentOf(level));
      paragraphs.push(...own);
      pieces.push(...own);
    } else if (pending.delete(table)) {
      const ys = table.words.map(({ y }) => y);
      const [top, bottom] = [Math.min(...ys), Math.max(...ys)];
      const above = paragraphs.filter(
        (each) => each.y < top && top - each.y < each.size * TITLE_REACH && overlaps(each, extentOf(table.words)),
      );
      const isAtEdge = (isBeyond: (word: Word) => boolean): boolean =>
        level.filter((word) => isBeyond(word) && !tableAt.has(word.index)).length <= MAX_MARGIN_WORDS;
      const isRetitled = above.some(({ text }) => CAPTION.test(text) && !/\bcont/i.test(text));
      const named = nameTable(
        table,
        above,
        table.runsOn && !isRetitled && isAtEdge(({ y }) => y < top) ? before : undefined,
      );
      pieces.push(...named.blocks);
      open =
        named.end?.columns.length && isAtEdge(({ y }) => y > bottom) ? { columns: table.columns, named } : undefined;
    }
  }
  return { pieces, hasPicture: words.length <= MAX_STAMP_WORDS && hasPicture(pdf, page), open };
}

function mainTurn(words: readonly Word[]): Turn {
  const turns: Turn[] = [0, 1, 2, 3];
  return leastBy(turns, (turn) => -words.filter((word) => word.turn === turn).length) ?? 0;
}

function nameTable(
  { rows, units, headings }: FoundTable,
  above: readonly Paragraph[],
  before: OpenTable | undefined,
): NamedTable {
  if (before) return nameCells({ rows, headings }, before.named);
  const short = above.filter(({ text }) => text.length <= MAX_TITLE_CHARS);
  const note = short.findLast(({ text }) => isScaleNote(text));
  const others = short.filter((each) => each !== note);
  const title = oneLine(
    (
      others.findLast(({ text }) => CAPTION.test(text)) ??
      others.findLast(({ text }) => !text.endsWith(".") && /\p{L}/u.test(text))
    )?.text ?? "",
  );
  const parts = sideBySide(rows).map((own) =>
    nameCells({ title, units: units ?? note?.text, rows: [...own], headings }),
  );
  // The title is on the page already, as a paragraph or a heading.
  const blocks = [...(units ? [{ text: units }] : []), ...parts.flatMap((part) => part.blocks.slice(title ? 1 : 0))];
  return { blocks, end: parts.length === 1 ? parts[0]?.end : undefined };
}
