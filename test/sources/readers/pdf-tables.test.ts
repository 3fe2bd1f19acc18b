import fc from "fast-check";
import { expect, test } from "vitest";
import { textOf } from "../../../src/evidence/document.ts";
import { readDocument } from "../../../src/sources/readers/read-document.ts";
import { buildPdf, rule, type PdfLine, type PdfText } from "../../support/pdf-files.ts";

const read = (...pages: PdfLine[][]) => readDocument({ bytes: buildPdf(pages), url: "file:a.pdf", contentType: null });
const linesOf = async (...pages: PdfLine[][]) => textOf(await read(...pages)).split(/\n+/);

/** Cells are parted by bars, and columns are 120 points wide. A row that starts with `*` is bold, and with `>` indented. */
function table(rows: string[], { left = 60, width = 120, pitch = 20 } = {}): PdfText[] {
  return rows.flatMap((row, down) =>
    row
      .replace(/^[*>]+/, "")
      .split("|")
      .map((text, across) => ({
        text,
        x: left + across * width + (row.includes(">") ? 45 : 0),
        y: 700 - down * pitch,
        bold: row.includes("*"),
      }))
      .filter(({ text }) => text),
  );
}

test.each([
  ["in the same type", "Region|Revenue|Staff"],
  ["in bold", "*Region|Revenue|Staff"],
  ["centred over wide columns", "*>Region|Revenue|Staff"],
])("headings %s name the figures, also after an empty cell", async (_, headings) => {
  expect(await linesOf(table([headings, "North|1200|14", "West|n/a|n/a", "East||3"]))).toEqual([
    "Region: North; Revenue: 1200; Staff: 14",
    "Region: West; Revenue: n/a; Staff: n/a",
    "Region: East; Staff: 3",
  ]);
});

test("a table whose first rows have one figure each is no list of facts", async () => {
  expect(await linesOf(table(["Dock|In|Out|Held", "North|4", "West||7", "East|1|2|3"]))).toEqual([
    "Dock: North; In: 4",
    "Dock: West; Out: 7",
    "Dock: East; In: 1; Out: 2; Held: 3",
  ]);
});

test("years name their columns under an empty corner, and past a section's name", async () => {
  expect(await linesOf(table(["|2024|2025", "Sales||487", "Costs", "Wages|110|125"]))).toEqual([
    "Sales; 2025: 487",
    "Costs",
    "Wages; 2024: 110; 2025: 125; Section: Costs",
  ]);
});

test("a statement's scale, period and signs go with each figure", async () => {
  const rows = ["(in millions)", "|Year ended June 30,", "|2024|2025", "Sales|$     410|$     487", "Tax|(12)|(15)"];
  expect((await linesOf(table(rows))).at(-2)).toBe(
    "Sales; Year ended June 30, 2024: $410; Year ended June 30, 2025: $487 (in millions)",
  );
});

test("headings and labels that wrap are joined", async () => {
  const rows = ["*|Net|Gross", "*Plant|output|margin", "Varnholm|310|42%", "Ossleby and", "the isles|95|61%"];
  expect((await linesOf(table(rows, { pitch: 13 }))).at(-1)).toBe(
    "Plant: Ossleby and the isles; Net output: 95; Gross margin: 61%",
  );
});

test("headings may be turned on their side", async () => {
  const turned = ["Sales", "Net cost", "Staff"].map((text, index) => ({
    raw: `BT /F1 11 Tf 0 1 -1 0 ${190 + index * 120} 715 Tm (${text}) Tj ET`,
  }));
  expect(await linesOf([...turned, ...table(["Aby|140|20|3", "Oby|90|10|2"])])).toEqual([
    "Aby; Sales: 140; Net cost: 20; Staff: 3",
    "Oby; Sales: 90; Net cost: 10; Staff: 2",
  ]);
});

test("a second table takes its own headings", async () => {
  const lines = await linesOf(table(["*Town|Staff", "Aby|14", "Oby|9", "*Ship|Crew", "Tern|5", "Gull|7"]));
  expect([lines[1], lines[3]]).toEqual(["Town: Oby; Staff: 9", "Ship: Gull; Crew: 7"]);
});

test("tables side by side are read one after the other", async () => {
  const lines = await linesOf(table(["*Town|Staff|Town|Staff", "Aby|14|Eby|3", "Oby|9|Uby|8"]));
  expect(lines).toEqual(
    ["Aby; Staff: 14", "Oby; Staff: 9", "Eby; Staff: 3", "Uby; Staff: 8"].map((line) => `Town: ${line}`),
  );
});

test("prose beside a table stays out of its rows", async () => {
  const prose = ["The towns hired more staff in", "the spring than they had in", "any year since the war."];
  const beside = table(["*Town|Staff|Cars", "Aby|14|2", "Oby|9|1"], { left: 320, width: 70, pitch: 14 });
  expect(await linesOf([...table(prose, { pitch: 14 }), ...beside])).toEqual([
    prose.join(" "),
    "Town: Aby; Staff: 14; Cars: 2",
    "Town: Oby; Staff: 9; Cars: 1",
  ]);
});

test("rules give a table of words its cells and spans", async () => {
  const across = [715, 695, 655].map((y) => rule(55, y, 415, y));
  const down = [55, 175, 295, 415].map((x) => rule(x, 715, x, 655));
  const cells = table(["*Plan|Users|Help", "Team|Staff|By chat", "|Guests|By mail"]);
  expect(await linesOf([...cells, ...across, ...down, rule(175, 675, 415, 675)])).toEqual([
    "Plan: Team; Users: Staff; Help: By chat",
    "Plan: Team; Users: Guests; Help: By mail",
  ]);
});

test("a table does not run on under a new title", async () => {
  const next = [{ text: "Table 2. Ships", y: 725 }, ...table(["Tern|5|1", "Gull|7|2"])];
  expect((await linesOf(table(["*Town|Staff|Cars", "Aby|14|2", "Oby|9|1"]), next)).at(-1)).toBe("Gull; 7; 2");
});

test.each([
  ["a list of facts", ["Tenant|Ann Lee", "Rent|1450", "Deposit|2900"], "Deposit: 2900"],
  [
    "rows of words in one type",
    ["Plan|Help|Seats", "Basic|Email|Any", "Team|Chat|20", "Large|Phone|90"],
    "Large; Phone; 90",
  ],
  [
    "figures under a row of words",
    ["*Metric|Acme|Beta", "Staff|10|20", "Cars|1|2", "Rival|Beta|Acme", "Share|40%|30%", "Plants|3|4"],
    "Plants; 3; 4",
  ],
  [
    "two lists of facts",
    ["Name|Ann Lee|Team|Finance", "Pay|3000|Tax|600", "Bonus|100|Fees|20"],
    "Bonus; 100; Fees; 20",
  ],
  [
    "figures under a heading that stands apart",
    ["*Line|Sales", "Ferries|10", "Buses|20", "", "Key facts", "Staff|450", "Depots|12"],
    "Depots: 12",
  ],
  ["figures far below a line of words", ["*Town|Staff|Cars", "", "", "Aby|14|2", "Oby|9|1"], "Oby; 9; 1"],
  [
    "figures after another table's end",
    ["*Town|Staff", "Aby|14", "Oby|9", "Tenant|Ann Lee", "Rent|1450", "Fee|20"],
    "Fee: 20",
  ],
])("gives no names to %s", async (_, rows, last) => {
  expect((await linesOf(table(rows))).at(-1)).toBe(last);
});

const figure = fc
  .tuple(fc.integer({ min: 10, max: 899 }), fc.constantFrom("#", "-#", "#.5", "#,250", "$#", "(#)", "#%"))
  .map(([number, shape]) => shape.replace("#", () => String(number)));

const printedTable = fc.record({
  groups: fc.constantFrom([], ["Plan", "Actual"]),
  names: fc.shuffledSubarray(["Sales", "Net cost", "Staff", "R&D", "Q1", "Tax paid"], { minLength: 2, maxLength: 3 }),
  labels: fc.shuffledSubarray(["North", "Köln", "Smith, J.", "A & B", "Route 66", "Far isles"], { minLength: 3 }),
  figures: fc.array(figure, { minLength: 6, maxLength: 6 }),
  values: fc.array(fc.oneof({ arbitrary: figure, weight: 5 }, fc.constantFrom("", "-", "n/a")), {
    minLength: 36,
    maxLength: 36,
  }),
  align: fc.constantFrom("left", "centre", "right"),
  width: fc.integer({ min: 48, max: 70 }),
  pitch: fc.integer({ min: 12, max: 26 }),
  isBold: fc.boolean(),
  isBoxed: fc.boolean(),
  isDrawnByColumn: fc.boolean(),
  isTurned: fc.boolean(),
  firstPageRows: fc.integer({ min: 2, max: 8 }),
});

test("reads back any table, however it is set, drawn, turned and broken over a page", async () => {
  const readsBack = fc.asyncProperty(printedTable, async (given) => {
    const { groups, names, labels, align, width, pitch } = given;
    const lowest = groups.length > 0 ? groups.flatMap(() => names) : names;
    const columns = groups.length > 0 ? groups.flatMap((group) => names.map((name) => `${group} ${name}`)) : names;
    // Every row has one figure at least, in any column.
    const records = labels.map((label, row) => [
      label,
      ...columns.map((_, column) =>
        column === row % columns.length ? given.figures[row]! : given.values[row * 6 + column]!,
      ),
    ]);
    const edges = [55, ...[0, ...columns].map((_, column) => 140 + column * width)];
    const inset = { left: 4, centre: width / 2, right: width - 4 }[align];

    const page = (rows: string[][], headings: number): PdfLine[] => {
      const y = (row: number) => 500 - row * pitch;
      const cells: PdfText[] = rows.flatMap((row, down) =>
        row.flatMap((text, across) => {
          const place = across === 0 ? { x: 60 } : { x: edges[across]! + inset, align };
          return text ? { text, size: 9, y: y(down), bold: given.isBold && down < headings, ...place } : [];
        }),
      );
      const above = (headings > 0 ? groups : []).flatMap((text, group): PdfLine[] => {
        const [from, to] = [edges[1 + group * names.length]!, edges[1 + (group + 1) * names.length]!];
        const name: PdfText = { text, size: 9, x: (from + to) / 2, y: y(-1), align: "centre", bold: given.isBold };
        return given.isBoxed
          ? [name, rule(from, y(-2) - 3, to, y(-2) - 3), ...[from, to].map((x) => rule(x, y(-2) - 3, x, y(-1) - 3))]
          : [name, rule(from + 2, y(-1) - 3, to - 2, y(-1) - 3)];
      });
      const floors = [[], ...rows].map((_, row) => rule(55, y(row - 1) - 3, edges.at(-1)!, y(row - 1) - 3));
      const walls = edges.map((x) => rule(x, y(-1) - 3, x, y(rows.length - 1) - 3));
      return [
        ...(given.isTurned ? [{ raw: "0 1 -1 0 595 0 cm" }] : []),
        ...above,
        ...(given.isDrawnByColumn ? cells.toSorted((one, other) => one.x! - other.x!) : cells),
        ...(given.isBoxed ? [...floors, ...walls] : []),
      ];
    };

    const [first, rest] = [records.slice(0, given.firstPageRows), records.slice(given.firstPageRows)];
    const lines = await linesOf(
      page([["Region", ...lowest], ...first], 1),
      ...(rest.length > 0 ? [page(rest, 0)] : []),
    );
    const named = (cell: string, column: number) => (cell ? `${["Region", ...columns][column]}: ${cell}` : []);
    expect(lines).toEqual(records.map((record) => record.flatMap(named).join("; ")));
  });
  await fc.assert(readsBack, { seed: 14, numRuns: 40 });
});
