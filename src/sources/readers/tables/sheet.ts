import { FootnoteError } from "../../../support/errors.ts";
import { counted } from "../../../support/text.ts";
import type { Block } from "../content.ts";
import { MAX_ROWS } from "../limits.ts";
import { looksLikeHeader } from "./cells.ts";
import { SEARCH_ROWS } from "./headings.ts";
import { nameCells } from "./name-cells.ts";
import { sideBySide } from "./side-by-side.ts";
import type { Row } from "./table.ts";

export interface SheetRow extends Omit<Row, "afterGap" | "locator"> {
  /** As a spreadsheet program shows it, counting title rows and empty ones. */
  number: number;
}

/** A block for each row that holds anything, located by its number. A sheet may hold many tables, in any arrangement. */
export function sheetBlocks(sheet: string | null, filledRows: readonly SheetRow[]): Block[] {
  const bands: Row[][] = [];
  for (const [index, { number, cells, spans, heading, doubt }] of filledRows.entries()) {
    const afterGap = number > (filledRows[index - 1]?.number ?? number) + 1;
    if (index === 0 || (afterGap && looksLikeHeader(cells))) bands.push([]);
    bands
      .at(-1)
      ?.push({ cells, spans, heading, doubt, afterGap, locator: `${sheet ? `${sheet}, ` : ""}row ${number}` });
  }
  // A band of one table goes on from the band above, which may hold its title or its headings.
  const regions: (readonly Row[])[][] = [];
  let isOpen = false;
  for (const tables of bands.map((band) => sideBySide(band))) {
    if (isOpen && tables.length === 1) regions.at(-1)?.push(...tables);
    else regions.push(...tables.map((rows) => [rows]));
    isOpen = tables.length === 1;
  }
  return regions.flatMap((region) => nameCells({ rows: region.flat(), headings: "likely" }).blocks);
}

/** Called with the rows read so far, of all sheets. A table at the limit has room for its title and headings. */
export function checkRowCount(rows: number): void {
  if (rows <= MAX_ROWS + SEARCH_ROWS) return;
  throw new FootnoteError("invalid", `more than the limit of ${counted(MAX_ROWS, "row")}: split it into smaller files`);
}
