import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import { textOf } from "../../src/evidence/document.ts";
import { createParser } from "../../src/sources/readers/pool/parser.ts";
import { readJsonLines } from "./data.ts";
import type { Row } from "./rows.ts";

const Figure = z.object({ page: z.number(), row: z.string(), column: z.string(), value: z.string() });
type Figure = z.infer<typeof Figure>;
const Labelled = z.object({ file: z.string(), cells: z.array(Figure).min(1) });

export type Outcome = "lost" | "row only" | "wrong column" | "right";
type Scores = Record<"strict" | "spaceless", Outcome[]>;

const MEASURES: [string, keyof Scores, (outcome: Outcome) => boolean][] = [
  ["a figure with its row", "strict", (outcome) => outcome !== "lost"],
  ["with its row and column", "strict", (outcome) => outcome === "right"],
  ["under a wrong column", "strict", (outcome) => outcome === "wrong column"],
  ["with its row, spaces aside", "spaceless", (outcome) => outcome !== "lost"],
  ["with its row and column, spaces aside", "spaceless", (outcome) => outcome === "right"],
];

/** The reader was tuned on every other document, from the first on, so the rest are scored apart. */
export async function evaluateTables(dataDir: string): Promise<Row[]> {
  const parser = createParser({ processes: 1 });
  const documents: Scores[] = [];
  try {
    for (const { file, cells } of await readJsonLines(join(dataDir, "tables.jsonl"), Labelled)) {
      const input = { bytes: await readFile(join(dataDir, file)), url: `file:${file}`, contentType: null };
      // A file that is refused has lost all of its figures.
      const text = await parser.parse(input).then(textOf, () => "");
      documents.push({ strict: outcomesOf(cells, text), spaceless: outcomesOf(cells, text, true) });
    }
  } finally {
    await parser.close();
  }
  return ["tuned on", "held out"].flatMap((name, parity) => {
    const half = documents.filter((_, index) => index % 2 === parity);
    return MEASURES.map(([measure, kind, counts]) => {
      const sum = half.reduce((total, each) => total + each[kind].filter(counts).length / each[kind].length, 0);
      const value = `${((100 * sum) / half.length).toFixed(1)}% (mean of ${half.length} documents)`;
      return { measure: `PDF tables, ${name}: ${measure}`, value };
    });
  });
}

/**
 * A figure is with its row when a line holds the row's label and the value, and with its column when the value there
 * directly follows the heading. Failing that, it is under a wrong column when it follows another heading of its page.
 * Many labels in the data have lost a space, as in "NewYork", and match only when `spaceless`.
 */
function outcomesOf(figures: readonly Figure[], text: string, spaceless = false): Outcome[] {
  const lines = text.split("\n").map((line) => ` ${tokens(line)} `);
  const holds = (line: string, label: string, after = ""): boolean => {
    if (!spaceless) return line.includes(` ${tokens(label)} ${after}`);
    const letters = tokens(label).replaceAll(" ", "").split("").join(" ?");
    return new RegExp(` ${letters} ${after}`.replaceAll(".", "\\.")).test(line);
  };
  return figures.map(({ page, row, column, value }) => {
    const figure = `${tokens(value)} `;
    const holding = lines.filter((line) => line.includes(` ${figure}`) && holds(line, row));
    const follows = (heading: string): boolean => holding.some((line) => holds(line, heading, figure));
    if (holding.length === 0) return "lost";
    if (follows(column)) return "right";
    // The same value may rightly stand in another column of the row.
    const rightly = figures.filter((other) => other.row === row && other.value === value).map((other) => other.column);
    const headings = new Set(figures.filter((other) => other.page === page).map((other) => other.column));
    return [...headings].some((other) => !rightly.includes(other) && follows(other)) ? "wrong column" : "row only";
  });
}

function tokens(text: string): string {
  return (text.toLowerCase().match(/\p{L}+|\d+(?:[.,]\d+)*/gu) ?? []).join(" ");
}
