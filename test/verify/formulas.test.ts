import { expect, test } from "vitest";
import { checkClaim } from "../../src/verify/check.ts";

const PROSE = "Sales rose from $40 billion in 2019 to $48 billion in 2024. Tax takes 15%.";
const TABLE = `Accounts (in millions of dollars)
Revenue; 2025: $8,420; 2024: $7,915
Gross profit; 2025: 3,106; 2024: 2,733
Stock; 2025: 1,210; 2024: 1,047`;

const calculate = (text, formulas, source = PROSE, more = {}) =>
  checkClaim({ text, formulas }, { sources: [source], ...more });

test.each([
  ["Sales rose by 20%.", ["(48 - 40) / 40 * 100"]],
  ["Sales rose by $8 billion.", ["48 - 40"]],
  ["Of the sales, $7.2 billion is tax.", ["48 * 15%"]],
  ["Sales grew by 3.7% a year from 2019 to 2024.", ["((48 / 40) ^ (1 / 5) - 1) * 100"]],
  ["Sales rose by $8 billion, or 20%.", ["48 - 40", "(48 - 40) / 40 * 100"]],
  ["Sales rose by $8 billion, or 20%.", ["(48 - 40) / 40 * 100"]],
  ["Tax takes $1.2 billion of the growth.", ["8 * 15%", "48 - 40"]],
  ["Margin was 36.9% in 2025 and 34.5% in 2024.", ["3106 / 8420 * 100", "2733 / 7915 * 100"], TABLE],
  ["Margin rose by 236 basis points.", ["3106 / 8420 * 100 - 2733 / 7915 * 100"], TABLE],
  ["Stock averaged $1,128.5 million and turned 7.46 times.", ["8420 / ((1210 + 1047) / 2)"], TABLE],
  ["Stock turned 7.46 times, or every 49 days.", ["8420 / ((1210 + 1047) / 2)", "365 / 7.46"], TABLE],
  ["The dividend rose by 36 cents.", ["2.08 - 1.72"], "The dividend rose from $1.72 to $2.08."],
])("holds: %s %j", (text, formulas, source = PROSE) => {
  expect(calculate(text, formulas, source)).toEqual({ problems: [], doubts: [] });
});

test.each([
  ["Sales rose by 25%.", ["(48 - 40) / 40 * 100"], "gives 20"],
  ["Sales rose by 8%.", ["(48 - 40) / 40 * 100"], "gives 20"],
  ["Sales rose by 25%.", ["(50 - 40) / 40 * 100"], "uses 50"],
  ["Sales rose by $8 million.", ["48 - 40"], "gives 8"],
  ["Sales rose by $8.", ["48 - 40"], "gives 8"],
  ["Sales rose by €8 billion.", ["48 - 40"], "gives 8"],
  ["Sales rose by $8 billion, or 25%.", ["48 - 40", "8 / 40 * 100"], "gives 20"],
  ["Sales rose by $9 billion, or 20%.", ["(48 - 40) / 40 * 100"], "$9 billion"],
  ["Sales were $90 billion, or $50 billion more.", ["50 + 40", "90 - 40"], "uses 50"],
  ["It has 1,200 staff.", ["100 * 12"], "no figure"],
  ["Sales rose by 20%.", ["48 / (40 - 40)"], "no finite result"],
  ["Sales rose by 20%.", ["Math.abs(20)"], "not plain arithmetic"],
  ["Sales rose by 20%.", ["(".repeat(50_000)], "not plain arithmetic"],
  ["Sales rose by $8 billion.", Array(13).fill("48 - 40"), "more than 12 formulas"],
])("fails: %s, case %#", (text, formulas, reason) => {
  expect(calculate(text, formulas).problems[0]).toContain(reason);
});

test.each([
  ["a result in words", "Sales grew by a little.", ["48 / 40"], PROSE, "gives 1.2"],
  ["a small input that is counted", "That is $8 billion for each region.", ["48 / 6"], PROSE, "uses 6"],
  [
    "last year's figure by this year's formula",
    "Margin rose to 36.9% from 34.5%.",
    ["3106 / 8420 * 100"],
    TABLE,
    "34.5%",
  ],
  ["one step from a row, with no formula", "Revenue grew by 6.4%.", [], TABLE, "6.4%"],
  ["a bound on a result", "Its margin of 36.9% exceeds 20%.", ["3106 / 8420 * 100"], TABLE, "20%"],
  ["the years between two dates", "The rise from 2019 to 2024 took 5 years.", [], PROSE, "5 years"],
  ["a scale that is not cited", "Revenue rose by $505 million.", ["8420 - 7915"], TABLE.split("\n")[1], "gives 505"],
])("is a doubt: %s", (_, text, formulas, source, named) => {
  expect(calculate(text, formulas, source)).toEqual({ problems: [], doubts: [expect.stringContaining(named)] });
});

test("an input may come from the question", () => {
  const { problems } = calculate("Tax on that would be $37.50.", ["250 * 15%"], PROSE, { question: "And on $250?" });
  expect(problems).toEqual([]);
});

test("a small input that the sentence itself supposes is left to the checker", () => {
  const { problems, doubts } = calculate(
    "That is 480 hours, at 40 hours a week.",
    ["12 * 40"],
    "Leave lasts 12 weeks.",
  );
  expect(problems).toEqual([]);
  expect(doubts).toContainEqual(expect.stringContaining("uses 40"));
});

test("a figure that no step gives fails without a formula too", () => {
  expect(calculate("Revenue grew by 8.4%.", [], TABLE).problems).toEqual([expect.stringContaining("8.4%")]);
});
