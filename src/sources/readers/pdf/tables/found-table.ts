import type { Table } from "../../tables/table.ts";
import type { Extent } from "../geometry.ts";
import type { Word } from "../words.ts";

/** A table on a page, before its cells are named. */
export interface FoundTable extends Omit<Table, "title"> {
  columns: Extent[];
  words: Word[];
  /** Those of its headings that are turned on their side. */
  turnedWords?: Word[];
  /** It stands in the columns of the table that the page before ended with, and is marked with no headings of its own. */
  runsOn: boolean;
}

/** Whether each column stands in one of the earlier page's, and no two in the same. */
export function fitsColumns(columns: readonly Extent[], open: readonly Extent[] = []): boolean {
  const places = columns.map((column) => open.filter((each) => each.left < column.right && column.left < each.right));
  const distinct = new Set(places.flat());
  return (
    places.every(({ length }) => length === 1) && distinct.size === columns.length && columns.length > open.length / 2
  );
}
