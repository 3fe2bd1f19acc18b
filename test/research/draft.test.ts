import { expect, test } from "vitest";
import { toClaim } from "../../src/research/write/draft.ts";

const row = (text: string) => toClaim("1", { cite: ["P1"], text, kind: "fact", formula: null }, ["Item", "Value"]);

test.each(["|---|---|", ":-- | --:", "| === | === |"])("the rule %s is no row of a table", (rule) => {
  expect(row(rule)).toBeNull();
});

test("a row with a dash for one cell stays", () => {
  expect(row("Dredging | —")?.cells).toEqual(["Dredging", "—"]);
});
