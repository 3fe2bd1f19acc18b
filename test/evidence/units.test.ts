import { expect, test, vi } from "vitest";
import { compactRows } from "../../src/evidence/compact-rows.ts";
import type { Document } from "../../src/evidence/document.ts";
import { layOut, shownChars } from "../../src/evidence/layout.ts";
import { Ledger } from "../../src/evidence/ledger.ts";
import { wordRanker } from "../../src/evidence/ranker.ts";
import { selectPassages } from "../../src/evidence/select.ts";
import { assemble } from "../../src/sources/readers/assemble.ts";
import type { Block } from "../../src/sources/readers/content.ts";
import { filler, ledgerOf, page, TIMELESS } from "./documents.ts";

const report = (blocks: Block[]): Document => page("file:report.pdf", "", { title: "Report", ...assemble(blocks) });
const on = (number: number, blocks: Block[]) => blocks.map((block) => ({ ...block, locator: `page ${number}` }));
const padding = Array.from({ length: 30 }, (_, at) => on(at + 10, [{ text: filler(`mill${at}`, 5) }])).flat();

const table = { title: "Landings by port", units: "(In tonnes)", columns: ["2025", "2024"] };
const rows = Array.from({ length: 40 }, (_, at) => ({
  text: `${at === 31 ? "Tarnwick" : `Port ${at}`}; 2025: ${100 + at}; 2024: ${200 + at} (in tonnes)`,
  table,
}));
const LANDINGS = report([
  ...on(1, [{ text: "Fisheries", heading: 1 }, { text: "Safety at sea", heading: 2 }, { text: "Nobody was hurt." }]),
  ...on(2, [{ text: "Landings by port" }, { text: "(In tonnes)" }, ...rows.slice(0, 20)]),
  ...on(3, rows.slice(20)),
  ...padding,
]);

async function shown(ledger: Ledger, queries: string[], maxChars: number) {
  const passages = await selectPassages(ledger, wordRanker, { ...TIMELESS, queries, maxChars });
  return { passages, text: layOut(ledger, passages).join("\n") };
}

test("one row brings its whole table, over two pages, under its title and units and no unrelated sub-heading", async () => {
  const ledger = ledgerOf(LANDINGS);
  const { passages, text } = await shown(ledger, ["Tarnwick"], 8000);
  expect(text).toContain(
    "Under: Fisheries > Landings by port\nColumns: | 2025 | 2024. Units: (In tonnes)\n[P2] (page 2) ",
  );
  expect(text).toContain("Port 0 | 100 | 200 / Port 1 | 101 | 201");
  expect(text).toContain("Port 39 | 139 | 239");
  expect(shownChars(ledger, passages)).toBeLessThanOrEqual(8000);
  expect(Math.max(...passages.map((passage) => passage.text.length))).toBeLessThanOrEqual(500);
});

test("a small prompt gets the best rows with their columns' names", async () => {
  const { text } = await shown(ledgerOf(LANDINGS), ["Tarnwick"], 1500);
  expect(text).toContain("Tarnwick; 2025: 131; 2024: 231 (in tonnes)");
  expect(text).not.toContain("Port 0");
});

test("a ledger that fits is shown whole, with the lines that it repeats", async () => {
  const same = [1, 2].flatMap((number) => on(number, [{ text: "Closed on Sundays." }]));
  const ledger = ledgerOf(report([...same, ...padding]));
  expect((await shown(ledger, ["zeppelin"], ledger.chars)).passages).toHaveLength(ledger.passagesOf("S1").length);
});

test("each of twenty queries gets its share", async () => {
  const ledger = ledgerOf(report(padding));
  const queries = Array.from({ length: 20 }, (_, at) => `mill${at + 5}`);
  const { passages } = await shown(ledger, queries, 12_000);
  expect(queries.filter((query) => !passages.some(({ text }) => text.includes(`${query} `)))).toEqual([]);
});

test("compacted rows keep each value in its column, their section, and a scale that the table does not state", () => {
  const text =
    "Cod; 2024: 8 (in tonnes); Section: Fish\nEel; 2025: 3; 2024: 4 (estimated); Section: Fish\nA note.\nAll; 2025: 3";
  expect(compactRows(text, { ...table, rows: [] })).toBe(
    "Section: Fish\nCod |  | 8\nEel | 3 | 4 (estimated)\nA note.\nSection: none\nAll | 3 |",
  );
});

test("other work gets its turn while a sheet is added and ranked, and one row is found among thousands", async () => {
  const sheet = { title: null, units: null, columns: ["Order", "Port"] };
  const document = report(
    Array.from({ length: 5000 }, (_, at) => ({
      text: `Order: A${at}; Port: North`,
      locator: `row ${at}`,
      table: sheet,
    })),
  );
  // Each look at the clock finds a millisecond gone, so the count of turns does not depend on the machine.
  let [now, turns] = [0, 0];
  const clock = vi.spyOn(performance, "now").mockImplementation(() => (now += 1));
  let next = setImmediate(function count() {
    turns += 1;
    next = setImmediate(count);
  });
  try {
    const ledger = new Ledger();
    await ledger.addAll([document]);
    const whileAdding = turns;
    const { passages } = await shown(ledger, ["Which port has order A4711?"], 2000);
    expect(passages[0]?.locator).toBe("row 4711");
    expect(whileAdding).toBeGreaterThan(100);
    expect(turns).toBeGreaterThan(whileAdding);
  } finally {
    clearImmediate(next);
    clock.mockRestore();
  }
});
