import { expect, test } from "vitest";
import { textOf } from "../../../src/evidence/document.ts";
import { readDocument } from "../../../src/sources/readers/read-document.ts";
import { buildPdf } from "../../support/office-files.ts";

/** Cells are parted by commas, and columns are 150 points wide. A row that starts with `*` is bold, and with `>` indented. */
async function linesOf(...rows: string[]) {
  const cells = rows.flatMap((row, down) =>
    row
      .replace(/^[*>]+/, "")
      .split(",")
      .map((text, across) => ({
        text,
        x: 60 + across * 150 + (row.includes(">") ? 60 : 0),
        y: 700 - down * 20,
        bold: row.includes("*"),
      }))
      .filter(({ text }) => text),
  );
  return textOf(await readDocument({ bytes: buildPdf([cells]), url: "file:a.pdf", contentType: null })).split("\n");
}

test.each([
  ["in the same type", "Region,Revenue,Staff"],
  ["in bold", "*Region,Revenue,Staff"],
  ["centred over wide columns", "*>Region,Revenue,Staff"],
])("a header %s names the figures, also after an empty cell", async (_, header) => {
  expect(await linesOf(header, "North,1200,14", "West,n/a,n/a", "East,,3")).toEqual([
    "Region | Revenue | Staff",
    "Region: North; Revenue: 1200; Staff: 14",
    "Region: West; Revenue: n/a; Staff: n/a",
    "Region: East; Staff: 3",
  ]);
});

test("years name their columns under an empty corner, and past a subheading", async () => {
  expect(await linesOf(",2024,2025", "Sales,,487", "Costs", "Wages,110,125")).toEqual([
    "2024 | 2025",
    "Sales; 2025: 487",
    "Costs",
    "Wages; 2024: 110; 2025: 125",
  ]);
});

test("a header of two bold lines is read downwards", async () => {
  const lines = await linesOf("*,Net,Gross", "*Plant,output,margin", "Varnholm,310,42%", "Ossleby,95,61%");
  expect(lines.at(-1)).toBe("Plant: Ossleby; Net output: 95; Gross margin: 61%");
});

test("a second table takes its own header", async () => {
  const lines = await linesOf("*Town,Staff", "Aby,14", "Oby,9", "*Ship,Crew", "Tern,5", "Gull,7");
  expect([lines[2], lines[5]]).toEqual(["Town: Oby; Staff: 9", "Ship: Gull; Crew: 7"]);
});

test.each([
  ["a list of facts", ["Tenant,Ann Lee", "Rent,1450", "Deposit,2900"]],
  ["rows of words in the header's type", ["Plan,Help,Seats", "Basic,Email,Any", "Team,Chat,20", "Large,Phone,90"]],
  [
    "figures under a row of words",
    ["*Metric,Acme,Beta", "Staff,10,20", "Cars,1,2", "Rival,Beta,Acme", "Share,40%,30%", "Plants,3,4"],
  ],
  ["two lists of facts side by side", ["Name,Ann Lee,Team,Finance", "Pay,3000,Tax,600", "Bonus,100,Fees,20"]],
  [
    "figures under a heading that stands apart",
    ["*Line,Sales", "Ferries,10", "Buses,20", "", "Key facts", "Staff,450", "Depots,12"],
  ],
  ["a total beside its amount", ["*Item,Price,Amount", "Audit,100,200", "Travel,50,50", ",Total due,250"]],
  ["columns of one name", ["*Line,H1,H1", "Ferries,10,12", "Buses,20,22"]],
  ["figures far below a header", ["*Town,Staff,Cars", "", "", "Aby,14,2", "Oby,9,1"]],
  ["figures after another table's end", ["*Town,Staff", "Aby,14", "Oby,9", "Tenant,Ann Lee", "Rent,1450", "Fee,20"]],
])("gives no names to %s", async (_, rows) => {
  expect((await linesOf(...rows)).at(-1)).toBe(rows.at(-1)!.replace(/^,/, "").replaceAll(",", " | "));
});
