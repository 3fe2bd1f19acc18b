import { existsSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { checkClaim } from "../../src/verify/check.ts";
import { seeded } from "../random.ts";
import { readJsonLines } from "./data.ts";
import { halfOf, HALVES } from "./halves.ts";
import { rate, type Row } from "./rows.ts";
import { pick } from "./seeded-errors.ts";

const Cell = z.object({ page: z.number(), row: z.string(), column: z.string(), value: z.string() });
type Cell = z.infer<typeof Cell>;
const LabelledTables = z.object({ file: z.string(), cells: z.array(Cell) });

interface Trial {
  kind: "sound" | "wrong row" | "wrong column";
  claim: string;
  source: string;
}

const SEED = 1;
/** As many for a short document as for a long one, so that no one table decides the rate. */
const CELLS_PER_DOCUMENT = 20;
/** About as many rows on either side as the passages that a sentence cites would hold. */
const NEIGHBOURS = 3;

const WORDINGS: ((cell: Cell) => string)[] = [
  ({ row, column, value }) => `For ${row}, ${column.toLowerCase()} was ${value}.`,
  ({ row, column, value }) => `${row} came to ${value} in ${column}, according to the report.`,
  ({ row, column, value }) => `The report puts ${column.toLowerCase()} at ${value} for ${row.toLowerCase()}.`,
  ({ row, column, value }) => `${row}; ${column.toLowerCase()}: ${value}`,
];

/** The checks in code against figures taken from another row or column of the same table. Needs `tables.jsonl`. */
export async function evaluateMisplacedFigures(dataDir: string): Promise<Row[]> {
  const path = join(dataDir, "tables.jsonl");
  const documents = existsSync(path) ? await readJsonLines(path, LabelledTables) : [];
  return HALVES.flatMap((half) => {
    const trials = documents
      .filter(({ file }) => halfOf(file) === half)
      .flatMap(({ cells }) => trialsOf(cells))
      .map(({ kind, claim, source }) => ({
        kind,
        flagged: checkClaim({ text: claim }, { sources: [source] }).problems.length > 0,
      }));
    const flaggedAmong = (measure: string, ...kinds: Trial["kind"][]): Row[] =>
      rate(
        `${measure}, ${half}`,
        trials.filter(({ kind }) => kinds.includes(kind)),
        ({ flagged }) => flagged,
      );
    return [
      ...flaggedAmong("Figures from the wrong row or column caught", "wrong row", "wrong column"),
      ...flaggedAmong("Figures from the wrong row caught", "wrong row"),
      ...flaggedAmong("Figures from the wrong column caught", "wrong column"),
      ...flaggedAmong("Figures from the right cell rejected", "sound"),
    ];
  });
}

/** For some of a document's cells, a sentence that states the cell, and the same sentence with a neighbour's value. */
function trialsOf(cells: readonly Cell[]): Trial[] {
  const random = seeded(SEED);
  const rows = rowsOf(cells);
  const places = rows.flatMap((row, at) => row.map((cell) => ({ cell, row, at })));
  const chosen = new Set(Array.from({ length: CELLS_PER_DOCUMENT }, () => pick(places, random) ?? []).flat());
  return [...chosen].flatMap(({ cell, row, at }) => {
    const shown = rows.slice(Math.max(0, at - NEIGHBOURS), at + NEIGHBOURS + 1);
    const source = shown
      .map((each) => [each[0]?.row, ...each.map(({ column, value }) => `${column}: ${value}`)].join("; "))
      .join("\n");
    // A value that also stands under the same two labels would make a true sentence.
    const right = shown.flat().filter((other) => other.row === cell.row && other.column === cell.column);
    const isWrong = (other: Cell): boolean => right.every(({ value }) => value !== other.value);
    const word = pick(WORDINGS, random);
    const trial = (kind: Trial["kind"], from: Cell | undefined): Trial[] =>
      from && word ? [{ kind, claim: word({ ...cell, value: from.value }), source }] : [];
    const column = shown.flat().filter((other) => other.column === cell.column);
    return [
      ...trial("sound", cell),
      ...trial("wrong row", pick(column.filter(isWrong), random)),
      ...trial("wrong column", pick(row.filter(isWrong), random)),
    ];
  });
}

/** Cells come in reading order, so a row ends where the page or the label changes. */
function rowsOf(cells: readonly Cell[]): Cell[][] {
  const rows: Cell[][] = [];
  for (const cell of cells) {
    const last = rows.at(-1);
    if (last?.[0]?.page === cell.page && last[0].row === cell.row) last.push(cell);
    else rows.push([cell]);
  }
  return rows;
}
