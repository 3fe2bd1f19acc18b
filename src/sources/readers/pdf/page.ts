import type { Block } from "../content.ts";
import { hasPicture, rulesOf } from "./drawings.ts";
import { extentOf, runsOf, type Turn } from "./geometry.ts";
import { glyphsOf } from "./glyphs.ts";
import { paragraphsOf, type Paragraph } from "./paragraphs.ts";
import type { Pdf } from "./pdfium.ts";
import { findTables } from "./tables/find-tables.ts";
import { nameTable, type OpenTable } from "./tables/name-table.ts";
import { wordsOf, type Word } from "./words.ts";

/** A paragraph keeps its type until the whole document shows which types are headings. */
export type Piece = Paragraph | Block;

export interface Page {
  pieces: Piece[];
  /** It has a picture, and no more words than a scanner's stamp. */
  mayBeScan: boolean;
  /** Text was left out because its font names no characters. */
  isGarbled: boolean;
  open?: OpenTable;
}

/** Room for a scanner's name and a page number. */
const MAX_STAMP_WORDS = 12;

/** Paragraphs and tables in the file's order. A table stands where the first of it is drawn. */
export function readPage(pdf: Pdf, page: number, before: OpenTable | undefined): Page {
  const { glyphs, isGarbled } = glyphsOf(pdf, page);
  const words = wordsOf(glyphs);
  const turn = mainTurn(words);
  const tables = findTables(words, turn, rulesOf(pdf, page, turn), before?.columns);
  const tableAt = new Map(
    tables.flatMap((table) =>
      [...table.words, ...(table.turnedWords ?? [])].map(({ index }) => [index, table] as const),
    ),
  );
  const level = words.filter((word) => word.turn === turn);
  const width = extentOf(level);
  const runs = runsOf(words, (last, word) => tableAt.get(last.index) === tableAt.get(word.index)).map((run) => {
    const table = tableAt.get(run[0].index);
    return { table, paragraphs: table ? [] : paragraphsOf(run, width) };
  });
  const surroundings = {
    paragraphs: runs.flatMap(({ paragraphs }) => paragraphs),
    words: level.filter(({ index }) => !tableAt.has(index)),
    before,
  };

  const pending = new Set(tables);
  let open: OpenTable | undefined;
  const pieces = runs.flatMap(({ table, paragraphs }): Piece[] => {
    if (!table || !pending.delete(table)) return paragraphs;
    const result = nameTable(
      table,
      pending.size === tables.length - 1 ? surroundings : { ...surroundings, before: undefined },
    );
    open = result.open;
    return result.named.blocks;
  });
  return { pieces, mayBeScan: words.length <= MAX_STAMP_WORDS && hasPicture(pdf, page), isGarbled, open };
}

function mainTurn(words: readonly Word[]): Turn {
  const turns: Turn[] = [0, 1, 2, 3];
  const counts = turns.map((turn) => words.filter((word) => word.turn === turn).length);
  return turns[counts.indexOf(Math.max(...counts))] ?? 0;
}
