import { describe, expect, test } from "vitest";
import { checkClaim } from "../../src/verify/check.ts";

const ROWS = [
  ["Nordics", "4,310", "3,980"],
  ["Central and Eastern Europe", "1,275", "1,140"],
  ["Iberia", "862", "915"],
  ["Total sales", "6,447", "6,035"],
];
const lines = (write) => `Sales (in millions of euros)\n${ROWS.map(write).join("\n")}`;
const FORMS = {
  "named cells": lines(([region, now, before]) => `Region: ${region}; FY2025: ${now}; FY2024: ${before}`),
  "named cells and the scale on each row": ROWS.map(
    ([region, now, before]) => `${region}; 2025: ${now}; 2024: ${before} (in millions of euros); Section: Sales`,
  ).join("\n"),
  bars: `| Region | 2025 | 2024 |\n|---|---|---|\n${ROWS.map((row) => `| ${row.join(" | ")} |`).join("\n")}\nIn millions of euros`,
  "tabs, with signs in cells of their own": `(in millions of euros)\n\t2025\t2024\n${ROWS.map((row) => row.join("\t€\t")).join("\n")}`,
};
const problemsOf = (text, source) => checkClaim({ text }, { sources: [source] }).problems;

describe.each(Object.entries(FORMS))("a table written with %s", (_, table) => {
  test.each([
    "Iberia sold €862 million in 2025.",
    "In FY25 the Nordics sold €4.3 billion.",
    "Iberia fell to €862 million in 2025 from €915 million in 2024.",
    "In 2025 Iberia fell from €915 million to €862 million.",
    "Iberia's sales fell in 2025, from €915 million.",
    "The 2025 report shows that Iberia sold €915 million a year earlier.",
    "Compared with 2024, Iberia's sales fell to €862 million.",
    "Iberia sold €862 million and €915 million in 2025 and 2024.",
    "CEE sold €1,275 million, more than Iberia.",
    "Spain and Portugal sold €862 million, against €4,310 million in the Nordics.",
    "Iberia's sales totalled €862 million.",
    "Iberia; fy2024: €915 million; fy2025: €862 million",
  ])("bears out: %s", (claim) => expect(problemsOf(claim, table)).toEqual([]));

  test.each([
    ["Iberia sold €915 million in 2025.", /"€915 million" for "(FY)?2024", and "(€ )?862" for "(FY)?2025"/],
    ["In FY25 the Nordics sold €3,980 million.", /3,980/],
    ["Iberia sold €1,275 million in 2025.", /for "Central and Eastern Europe", and "(€ )?862" for "Iberia"/],
    ["Total sales were €4,310 million.", /Nordics/],
    ["Iberia rose to €915 million in 2025 from €862 million in 2024.", /915/],
    ["The Nordics sold €862 million, and Iberia €4,310 million.", /862/],
    ["In 2025 the Nordics sold €4,310 million and Iberia €915 million.", /915/],
    ["Iberia; fy2024: €915 million; fy2025: €1,275 million", /1,275/],
  ])("refutes: %s", (claim, reason) => expect(problemsOf(claim, table)[0]).toMatch(reason));
});

test.each([
  [
    "At the end of 2025 and 2024, loans were $8.2 billion and $7.4 billion, of which $1.9 billion and $0.6 billion were overdue.",
    "At the end of 2025, $1.9 billion was overdue.",
    "At the end of 2025, $0.6 billion was overdue.",
  ],
  [
    "The margin rose to 36.9% in fiscal 2025 from 34.5% in fiscal 2024.",
    "The margin was 34.5% in FY2024.",
    "The margin was 34.5% in FY2025.",
  ],
  [
    "Plant: Aby; Year: 2024; Output: 310\nPlant: Aby; Year: 2025; Output: 355\nPlant: Lund; Year: 2025; Output: 128",
    "Aby's output was 355 in 2025.",
    "Aby's output was 310 in 2025.",
  ],
  ["Plan: Team; Seats: 250; Projects: 40", "The Team plan has 40 projects.", "The Team plan has 250 projects."],
  [
    "Sales; Q1 2025: 410; Q2 2025: 465",
    "Second quarter sales were 465.",
    "Sales were 410 in the second quarter of 2025.",
  ],
  ["Sales; 2025: 8,420; 2024: 7,915", "Sales were $8.4 billion in 2025.", "Sales were $7.9 billion in 2025."],
  ["Revenue: 8,420\nDeferred revenue: 1,310", "Deferred revenue was 1,310.", "Revenue was 1,310."],
  ["Sales; 2025: 8,420; Change: 6%", "Sales rose 6% in 2025.", "Sales were 8,240 in 2025."],
])("in %j the right place holds and the wrong one fails", (source, sound, wrong) => {
  expect(problemsOf(sound, source)).toEqual([]);
  expect(problemsOf(wrong, source)).toHaveLength(1);
});

test("a fiscal year that ends in January may have the name of the year before", () => {
  const source = "Sales; January 31, 2026: 8,420; February 1, 2025: 7,915";
  expect(checkClaim({ text: "Sales were 8,420 in fiscal 2025." }, { sources: [source] })).toEqual({
    problems: [],
    doubts: [expect.stringContaining("January 31, 2026")],
  });
});

test("a figure is traced to its row in a long table", () => {
  const table = Array.from(
    { length: 1000 },
    (_, n) => `Depot: D${n}; Vans: ${n % 7}; Parcels: ${50_001 + 13 * n}`,
  ).join("\n");
  expect(problemsOf("Depot D900 handled 61,701 parcels.", table)).toEqual([]);
  expect(problemsOf("Depot D900 handled 61,714 parcels.", table)).toEqual([expect.stringContaining("D901")]);
});

test("a figure that stands bare in the named row is not taken for its twin with a sign in another row", () => {
  const table = "Port: Varnholm; Cargo: 1.0%; Ferries: 3.2%\nPort: Ossleby; Cargo: 3.2; Ferries: 2.0";
  expect(problemsOf("Cargo rose 3.2% in Ossleby and 1.0% in Varnholm.", table)).toEqual([]);
});
