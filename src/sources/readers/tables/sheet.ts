import type { Block } from "../content.ts";
import { nameCells } from "./name-cells.ts";
import type { Row } from "./table.ts";

export interface SheetRow extends Pick<Row, "cells" | "spans" | "heading" | "doubt"> {
  /** As a spreadsheet program shows it, counting title rows and empty ones. */
  number: number;
}

/** A block for each row that holds anything, located by its number. */
export function sheetBlocks(sheet: string | null, all: readonly SheetRow[]): Block[] {
  const kept = all.filter(({ cells }) => cells.some((cell) => cell.trim()));
  const rows = kept.map(({ number, ...row }, index) => ({
    ...row,
    afterGap: number > (kept[index - 1]?.number ?? number) + 1,
    locator: sheet ? `${sheet}, row ${number}` : `row ${number}`,
  }));
  return nameCells({ rows, headings: "likely" }).blocks;
}
