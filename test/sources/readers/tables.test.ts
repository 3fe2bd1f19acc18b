import { describe, expect, it } from "vitest";
import { nameCells } from "../../../src/sources/readers/tables/name-cells.ts";
import { read, readLines } from "../../support/read.ts";

describe("a sheet", () => {
  it.each([
    ["a gap under the headings", ",Sales,Profit\n\nNorth,12,3\nSouth,9,2", "South; Sales: 9; Profit: 2"],
    [
      "headings that wrap",
      "Product,Unit,Total\nname,price,cost\nTea,4,8",
      "Product name: Tea; Unit price: 4; Total cost: 8",
    ],
    ["a first record in lower case", "Item,Old,New\nsize,none,none\nrows,4,5\nkeys,2,3", "Item: keys; Old: 2; New: 3"],
    [
      "a year over its first quarter only",
      "Item,2024,,2025\n,Q3,Q4,Q1\nRent,1,2,3",
      "Item: Rent; 2024 Q3: 1; 2024 Q4: 2; 2025 Q1: 3",
    ],
    [
      "groups over their middle",
      ",,Men,,,Women,\nAge,A,B,C,A,B,C\nAll,1,2,3,4,5,6",
      "Age: All; Men A: 1; Men B: 2; Men C: 3; Women A: 4; Women B: 5; Women C: 6",
    ],
    [
      "lines about the export",
      "Report,Stock\nBy:,Ann\nItem,Bin,Min,Max,Held\nNut,A,1,9,4",
      "Item: Nut; Bin: A; Min: 1; Max: 9; Held: 4",
    ],
    [
      "new headings with no gap",
      "Depot,Vans,Drivers\nYork,9,12\nFirm,Bills,Late\nAcme,42,7",
      "Firm: Acme; Bills: 42; Late: 7",
    ],
    [
      "a record of remarks",
      "Depot,Vans,Drivers\nYork,9,12\nBath,closed,not known\nHull,4,7",
      "Depot: Hull; Vans: 4; Drivers: 7",
    ],
    [
      "amounts that look like years",
      "Depot,Vans,Pay\nYork,9,12\nBath,1950,2010\nHull,4,7",
      "Depot: Hull; Vans: 4; Pay: 7",
    ],
    [
      "a second table of words",
      "Depot,Vans\nYork,9\n\nName,Role,Town\nAnn,Driver,York",
      "Name: Ann; Role: Driver; Town: York",
    ],
    [
      "the same table for another year",
      "In millions,,2025\n,Sales,Cost\nNorth,1,2\n\nIn millions,,2024\n,Sales,Cost\nNorth,3,4",
      "North; Sales: 3; Cost: 4 (In millions); Period: 2024",
    ],
    ["tables side by side", "Town,Sales,,Item,Returns\nYork,12,,Irons,8\nHull,9,,Pans,3", "Item: Pans; Returns: 3"],
    ["one list in two runs", "Town,Staff,Town,Staff\nYork,12,Bath,8\nHull,9,Ely,3", "Town: Ely; Staff: 3"],
    [
      "a column that only spaces",
      "Town,2024,,2025,Plan\nYork,12,,13,8\nHull,9,,10,3",
      "Town: Hull; 2024: 9; 2025: 10; Plan: 3",
    ],
    ["a record with a name alone", "Name,Pay,Age\nAnn,10,30\nBob,,\nCy,12,40", "Name: Cy; Pay: 12; Age: 40"],
    [
      "sections after a first row",
      "Item,Sales\nAll,3\nNorway,\nFish,1\nSweden,\nFish,2",
      "Item: Fish; Sales: 2; Section: Sweden",
    ],
    ["a grand total after sections", "Item,Sales\nNorway,\nFish,1\nSweden,\nWood,2\nTotal,3", "Item: Total; Sales: 3"],
    [
      "sections of two levels",
      "Item,Sales\nNorway,\nShops,\nFish,1\nSweden,\nShops,\nFish,2\nWeb,\nFish,3",
      "Item: Fish; Sales: 3; Section: Sweden, Web",
    ],
    [
      "a label that wraps",
      "Item,2024,2025\nSales,7,8\nProfit due to the\nowners,1,2",
      "Item: Profit due to the owners; 2024: 1; 2025: 2",
    ],
    ["a currency in a column of its own", "Item,Currency,Price\nTea,$,4\nJam,€,5", "Item: Jam; Currency: €; Price: 5"],
    ["a share under a scale", "In thousands,,\nItem,2024,2025\nMargin,4%,5%", "Item: Margin; 2024: 4%; 2025: 5%"],
    ["no headings, and an empty cell", "Ann,10,30\nBob,,40", "Bob; ; 40"],
    ["no headings, and years", "Ann,1990,York\nBob,1985,Hull", "Bob; 1985; Hull"],
    ["a figure beyond the headings", "Item,Cost,\nTea,4,5\nJam,6,7", "Item: Jam; Cost: 6; (no heading): 7"],
    [
      "a comma in an unquoted amount",
      "Item,Cost,Units\nTea,900,4\nJam,1,200,7",
      "Jam | 1 | 200 | 7 (columns uncertain)",
    ],
    ["a note after its rows", "Item,Cost\nTea,4\n\nSource: our books", "Source: our books"],
  ])("with %s", async (_, csv, last) => {
    expect((await readLines("a.csv", csv)).at(-1)).toBe(last);
  });

  it("keeps rows that are alike", async () => {
    expect(await readLines("a.csv", "a,b,c\nx,y,z\nx,y,z\na,b,c\nx,y,z")).toEqual(Array(3).fill("a: x; b: y; c: z"));
  });
});

describe("an HTML table", () => {
  it.each([
    [
      "signs in cells of their own",
      "<tr><td><td colspan=3>2025<td colspan=3>2024<tr><td>Loss<td>$<td>(730<td>)<td colspan=2>4.5<td>%",
      ["Loss; 2025: $(730); 2024: 4.5%"],
    ],
    [
      "bold words over words",
      '<tr style="font-weight:700"><td>Name<td>Role<tr><td>Ann<td>Chair<tr><td><b>Bob</b><td><b>Clerk</b><tr><td>Cy<td>Cook',
      ["Name: Ann; Role: Chair", "Name: Bob; Role: Clerk", "Name: Cy; Role: Cook"],
    ],
    [
      "a section's name in the corner",
      "<tr><th>ASSETS<th>2025<tr><td>Cash<td>5<tr><th>LIABILITIES<tr><td>Loans<td>7",
      ["ASSETS", "Cash; 2025: 5; Section: ASSETS", "LIABILITIES", "Loans; 2025: 7; Section: LIABILITIES"],
    ],
    [
      "labels beside values",
      "<tr><th>Capital<td>Oslo<tr><th colspan=2>Area<tr><th>Total<td>385<tr><th>Land<td>365<th>Water<td>20",
      ["Capital: Oslo", "Area", "Total: 385; Section: Area", "Land: 365; Section: Area", "Water: 20; Section: Area"],
    ],
    [
      "a table in a cell",
      "<tr><td>Plan<td>Price<td>Seats<tr><td>Firm<td>$95<td><table><tr><td>Up to<td>50</table>",
      ["Plan: Firm; Price: $95; Seats: [Up to: 50]"],
    ],
    [
      "a frame around a table",
      "<tr><td>Fares<td><table><tr><th>Car<th>Van<tr><td>48<td>85</table>",
      ["Fares", "Car: 48; Van: 85"],
    ],
    [
      "ticks that are pictures",
      '<tr><th><th>Free<th>Pro<tr><td>Audit log<td><img alt="No"><td><svg></svg><span class="sr-only">Included</span>',
      ["Audit log; Free: No; Pro: Included"],
    ],
    ["figures above each other", "<tr><th>Name<th>Pay<tr><td>Ann<td>120<br>300", ["Name: Ann; Pay: 120 / 300"]],
    ["a list of notes", "<tr><td>(1)<td>Before tax.", ["(1) Before tax."]],
  ])("with %s", async (_, rows, lines) => {
    expect(await readLines("a.md", `<table>${rows}</table>`)).toEqual(lines);
  });

  it("made of boxes with roles", async () => {
    const row = (role: string, cells: string[]) =>
      `<div role="row">${cells.map((cell) => `<div role="${role}">${cell}</div>`).join("")}</div>`;
    const table = `<div role="table">${row("columnheader", ["Plan", "Price"])}${row("cell", ["Pro", "$9"])}</div>`;
    expect(await readLines("a.md", table)).toEqual(["Plan: Pro; Price: $9"]);
  });
});

it("goes on over a page under the same names, as one table", () => {
  const first = nameCells({ rows: [{ cells: ["Town", "Staff"], heading: true }, { cells: ["York", "12"] }] });
  const { blocks } = nameCells({ rows: [{ cells: ["Hull", "9"] }] }, first);
  expect(blocks.map(({ text }) => text)).toEqual(["Town: Hull; Staff: 9"]);
  expect(blocks[0]?.table).toBe(first.blocks[0]?.table);
});

it("records which lines are headings and which are a table's rows", async () => {
  const table =
    "<table><caption>Sales</caption><tr><th>In millions<th>2025<tr><td>North<td>7<tr><td>South<td>8</table>";
  expect(await read("a.md", `# Report\n\nOne.\n\n### Detail\n\n${table}`)).toMatchObject({
    headings: [
      { line: 0, level: 1 },
      { line: 2, level: 3 },
    ],
    tables: [{ title: "Sales", units: "In millions", columns: ["2025"], rows: [{ start: 5, end: 7 }] }],
  });
});
