import { expect, test } from "vitest";
import { inlineCitations, plainText } from "../../src/research/write/sanitize.ts";

test.each([
  ["See [the report](https://a.example/x_(y)) ![chart](https://a.example/c.png) now.", "See the report now."],
  ['<a href="https://a.example">Sales</a> <img src="x"> rose.', "Sales rose."],
  ["Sales rose (https://a.example/x).", "Sales rose."],
  ["Sales rose ht\u200Btps://a.example &#104;ttps://b.example/x.", "Sales rose."],
  ["**Sales** _rose_ 🚀 by\u202E 5%\u0007.", "Sales rose by 5%."],
  ["Sales rose [3], fell [P3] and rose (P3, P4).", "Sales rose, fell and rose."],
  ["Sales rose [3](https://a.example).", "Sales rose."],
  ["Sales rose. \uE200cite\uE202turn2view1\uE202turn0news4\uE201", "Sales rose."],
  ["Sales rose citeturn1search3 in May 【4:0†report.pdf】.", "Sales rose in May."],
  ["[cite_start]Sales rose [cite: 12, 14]. :contentReference[oaicite:2]{index=2}", "Sales rose."],
  ["Sales rose by \\(5\\%\\) to \\( \\$4 \\) million.", "Sales rose by 5% to $4 million."],
])("cleans %j", (text, expected) => expect(plainText(text)).toBe(expected));

test.each([
  "a * b",
  "2*3*4",
  "5 < 6",
  "> 5% of snake_case_names",
  "1. FC Köln",
  "#1",
  "=SUM(A1:A3)",
  "example.com and www.example.com",
  "~5 to ~6",
  "List<String> at R&D™",
  "[2019] UKSC 41",
])("leaves %j alone", (text) => expect(plainText(text)).toBe(text));

test("survives runaway marks", () => {
  expect(plainText(`${"*".repeat(3000)}word${"*".repeat(3000)}`)).toContain("word");
});

test("finds inline passage ids, each once", () => {
  expect(inlineCitations("The P5 met [P12] twice (P3, P4) [P12] [7].")).toEqual(["P12", "P3", "P4"]);
});
