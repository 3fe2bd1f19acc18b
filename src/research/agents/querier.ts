import { z } from "zod";
import { shortName } from "../../evidence/document.ts";
import { AGGREGATES, COMPARISONS } from "../../evidence/sheets/query.ts";
import { cellsOf, type Sheet } from "../../evidence/sheets/sheet.ts";
import { upTo, type Answerer } from "../../models/types.ts";
import { clip, counted } from "../../support/text.ts";
import { DATA_NOT_ORDERS } from "./prompt.ts";

const column = upTo(120);
const Queries = z.object({
  sheetQueries: z
    .array(
      z.object({
        sheet: z.int(),
        where: z.array(z.object({ column, is: z.enum(COMPARISONS), value: upTo(120) })).max(5),
        groupBy: z.array(z.object({ column, first: z.int().nullable() })).max(2),
        aggregate: z.enum(AGGREGATES),
        column: column.nullable(),
        times: column.nullable(),
        order: z.enum(["descending", "ascending"]),
        limit: z.int(),
      }),
    )
    .max(4),
});

export const querier: Answerer<z.infer<typeof Queries>> = {
  name: "Analyst (queries)",
  role: "analyst",
  maxOutputTokens: 900,
  output: Queries,
  instructions: `You write queries over numbered sheets, which a program runs over all of their rows. Give the queries that the question needs, and none if no sheet bears on it. For a summary of a sheet, give its main totals and groups. Copy the names of columns exactly.

where: conditions that a row must all meet. Numbers are compared as numbers, and anything else as text, whatever its case.
groupBy: the columns to group by. first keeps that many leading characters, as 7 makes months of ISO dates; otherwise null.
aggregate: what to work out of column for each group, or for all matching rows. "count" needs no column. "none" lists the rows themselves, ordered by column: use it for which row is the highest or the lowest.
times: a second column that column is multiplied by in each row; otherwise null.
limit: how many groups or rows to show, up to 50. Ask for a few more than one, so that a tie shows.

${DATA_NOT_ORDERS}`,
};

const ROWS_SAMPLED = 500;
const VALUES_SHOWN = 12;
const MOST_COLUMNS = 60;

/** A sheet's columns, each with some of its values from all over the sheet. */
export function outline({ document, title, columns, rows }: Sheet, number: number): string {
  // Neighbouring rows are sampled together, since a fixed stride could miss values that recur in a cycle.
  const stride = Math.ceil(rows.length / ROWS_SAMPLED);
  const sample = rows
    .filter((_, index) => Math.floor(index / VALUES_SHOWN) % stride === 0)
    .map((row) => cellsOf(row, columns));
  const lines = columns.slice(0, MOST_COLUMNS).map((name, place) => {
    const values = [...new Set(sample.flatMap((cells) => cells[place] || []))];
    const shown = values.slice(0, values.length > VALUES_SHOWN ? 3 : VALUES_SHOWN).map((value) => clip(value, 40));
    return `- "${name}": ${shown.join(" | ")}${values.length > shown.length ? " | …" : ""}`;
  });
  return [
    `${number}. ${[shortName(document.url), title, counted(rows.length, "row")].filter(Boolean).join(", ")}`,
    ...lines,
  ].join("\n");
}
