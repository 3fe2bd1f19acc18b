import fc from "fast-check";
import { expect, test } from "vitest";
import { amountOf, showsDecimalComma } from "../../src/evidence/sheets/amounts.ts";
import { runQuery } from "../../src/evidence/sheets/query.ts";
import { cellsOf } from "../../src/evidence/sheets/sheet.ts";

const COLUMNS = ["Region", "Date", "Sales", "Units"];
const sheetOf = (rows: string[][]) => ({
  columns: COLUMNS,
  rows: rows.map((cells, index) => ({
    text: cells.flatMap((cell, place) => (cell ? `${COLUMNS[place]}: ${cell}` : [])).join("; "),
    locator: `row ${index + 2}`,
  })),
});
const ALL = { where: [], groupBy: [], aggregate: "sum", column: "Sales", times: null, order: "descending", limit: 10 };
const run = (rows: string[][], query = {}) =>
  runQuery(sheetOf(rows), { ...ALL, ...query }, new AbortController().signal);
const ROWS = [
  ["North", "2026-01-03", "€1,200.50", "2"],
  ["South", "2026-01-20", "(€200)", "1"],
  ["north", "2026-02-01", "€99.50", "10"],
  ["South", "2026-02-09", "n/a", ""],
  ["Total", "", "€1,100", "13"],
];

test.each([
  ["1,200", 1200],
  ["1.234,5", 1234.5],
  ["12,5 %", 12.5],
  ["-$3", -3],
  ["1 200", 1200],
  ["1,20,000", 120000],
  ["USD 40", 40],
  ["2026-01-03", undefined],
  ["3.10.2026", undefined],
  ["10-20", undefined],
  ["", undefined],
])("the cell %j is the amount %s", (cell, value) => {
  expect(amountOf(cell, showsDecimalComma(cell))?.value).toBe(value);
});

test("a cell may be empty, or hold the marks that part cells", () => {
  expect(cellsOf({ text: "Date: a; b: c; Units: 4", locator: null }, COLUMNS)).toEqual(["", "a; b: c", "", "4"]);
});

test.each([
  [{}, [[1100]]],
  [
    { groupBy: [{ column: "region", first: null }] },
    [
      ["North", 1300],
      ["South", -200],
    ],
  ],
  [
    { groupBy: [{ column: "Date", first: 7 }], aggregate: "count", column: null },
    [
      ["2026-01", 2],
      ["2026-02", 2],
    ],
  ],
  [{ times: "Units", where: [{ column: "Sales", is: ">", value: "0" }] }, [[3396]]],
  [{ aggregate: "none", order: "ascending", limit: 2 }, [[-200], [99.5]]],
  [{ aggregate: "median" }, [[99.5]]],
  [{ aggregate: "max", column: "Date" }, [["2026-02-09"]]],
  [{ aggregate: "distinct", column: "Region", where: [{ column: "Date", is: ">=", value: "2026-02-01" }] }, [[2]]],
])("%j gives %j, without the sheet's own total", async (query, expected) => {
  expect((await run(ROWS, query)).groups.map(({ labels, value }) => [...labels, value])).toEqual(expected);
});

test("rows without a number are counted apart, and an unknown column is named", async () => {
  expect(await run(ROWS)).toMatchObject({ matched: 4, skipped: 1, units: ["€"] });
  await expect(run(ROWS, { column: "Profit" })).rejects.toThrow('no column "Profit"');
});

test("a total is the same whichever way its column writes numbers", async () => {
  const cents = fc.array(fc.integer({ min: -99_999_999, max: 99_999_999 }), { minLength: 1, maxLength: 30 });
  await fc.assert(
    fc.asyncProperty(cents, fc.constantFrom("en", "de", "fr", "en-IN"), async (amounts, locale) => {
      const rows = amounts.map((amount) => [
        "North",
        "",
        (amount / 100).toLocaleString(locale, { minimumFractionDigits: 2 }),
      ]);
      expect((await run(rows)).groups[0].value).toBeCloseTo(amounts.reduce((sum, amount) => sum + amount) / 100, 2);
    }),
    { seed: 12 },
  );
});
