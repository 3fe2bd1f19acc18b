import { describe, expect, test } from "vitest";
import { judgeInCode } from "../../../src/research/quotes/judge.ts";
import { planInCode } from "../../../src/research/quotes/plan.ts";
import { pickQuotes } from "../../../src/research/quotes/quote.ts";
import { filler, ledgerOf, page, TIMELESS, TIMELY } from "../../evidence/documents.ts";
import { wordRanker } from "../../../src/evidence/ranker.ts";

const ferry = page(
  "https://ferry.example/",
  [
    filler("dock", 30),
    "The fleet\nThe Marsh Lantern is an electric ferry. It was built by Ossleby Yards in 2025.",
    "Fares\nRoute: Tarnwick; Fare: €6.40\nRoute: Brindlecombe; Fare: €11.20",
    "Refunds\nAn unused ticket is refunded up to 48 hours before departure. Later it can be moved for a fee.",
  ].join("\n"),
  { title: "Quillmere Ferry", published: "2020-01-01" },
);
const yard = page("https://yard.example/", "Ossleby Yards has its headquarters in the town of Drummelhaven.", {
  title: "Ossleby Yards",
});
const mill = page("https://mill.example/", filler("mill", 30), { title: "Mill" });
const ledger = ledgerOf(ferry, yard, mill);
const quoted = async (question: string) =>
  (await pickQuotes(question, ledger, wordRanker, TIMELESS)).map(({ text }) => text);

describe("planning", () => {
  test.each([
    ["Compare Tarnwick and Brindlecombe on fares.", ["Tarnwick fares", "Brindlecombe fares"]],
    ["Who built the ferry, and when did the dock open?", ["built ferry", "dock open"]],
    ["We may book the Marsh Lantern. What does it cost?", ["cost Marsh Lantern"]],
    ["Who won Fennow vs Tarnwick?", ["won Fennow Tarnwick"]],
  ])("%s", (question, subQuestions) => {
    expect(planInCode(question).subQuestions).toEqual(subQuestions);
  });

  test("knows when the answer changes over time", () => {
    expect(planInCode("What is the latest fare?").timeSensitive).toBe(true);
    expect(planInCode("Who built the ferry?").timeSensitive).toBe(false);
  });
});

describe("judging", () => {
  test("is satisfied by a passage that answers", async () => {
    expect(await judgeInCode("Who built the Marsh Lantern?", ledger, wordRanker, TIMELESS)).toMatchObject({
      goodEnough: true,
      missing: [],
      queries: [],
    });
  });

  test("scores an empty ledger 0 and still proposes a search", async () => {
    expect(await judgeInCode("Who built the Marsh Lantern?", ledgerOf(), wordRanker, TIMELESS)).toMatchObject({
      score: 0,
      queries: ["Marsh Lantern"],
    });
  });

  test("names the part that is missing", async () => {
    const judgment = await judgeInCode(
      "Who built the Marsh Lantern? How deep is Skarrow harbour?",
      ledger,
      wordRanker,
      TIMELESS,
    );
    expect(judgment.goodEnough).toBe(false);
    expect(judgment.missing.join()).toContain("Skarrow");
  });

  test("follows a name in the best sentence to the second hop", async () => {
    const { queries } = await judgeInCode(
      "In which town is the headquarters of the firm that built the Marsh Lantern?",
      ledgerOf(ferry, mill),
      wordRanker,
      TIMELESS,
    );
    expect(queries).toContain("Ossleby Yards town headquarters firm");
  });

  test("wants a recent source where time matters", async () => {
    expect(await judgeInCode("What is the fare to Tarnwick?", ledger, wordRanker, TIMELY)).toMatchObject({
      goodEnough: false,
      missing: ["a recent source"],
    });
  });
});

test.each([
  ["When did Ossleby Yards open its headquarters?", "the date or amount that was asked for"],
  ["Is an unused ticket refunded before departure by Skarrow?", "a passage on the subject that mentions “Skarrow”"],
])("a close match is no sure answer to: %s", async (question, missing) => {
  expect(await judgeInCode(question, ledger, wordRanker, TIMELESS)).toMatchObject({
    goodEnough: false,
    missing: [missing],
  });
});

describe("quoting", () => {
  test("gives the answer with the sentence that it leans on, and no filler", async () => {
    expect(await quoted("Who built the Marsh Lantern?")).toEqual([
      expect.stringContaining("electric ferry. It was built by Ossleby Yards"),
    ]);
  });

  test("gives the row that was asked for first", async () => {
    expect((await quoted("What is the fare to Brindlecombe?"))[0]).toBe("Route: Brindlecombe; Fare: €11.20");
  });

  test("answers each side of a comparison", async () => {
    expect((await quoted("Compare the Marsh Lantern and Drummelhaven")).join()).toMatch(/electric[^]*headquarters/);
  });

  test("answers an open question that is put in other words", async () => {
    expect((await quoted("How does Quillmere handle refunds for customers?"))[0]).toMatch(/48 hours[^]*for a fee/);
  });

  test("finds the question in a rambling message", async () => {
    const message = `${"Our outing is next month and several colleagues are still undecided. ".repeat(20)}Can we get a refund on a ticket?`;
    expect((await quoted(message))[0]).toContain("48 hours");
  });

  test("joins two pages for a question of two hops", async () => {
    expect(
      (
        await quoted("In which town is the headquarters of the firm that built the Quillmere ferry Marsh Lantern?")
      ).join(),
    ).toContain("Drummelhaven");
  });

  test("answers from a single sentence", async () => {
    expect(await pickQuotes("Where is Ossleby Yards based?", ledgerOf(yard), wordRanker, TIMELESS)).toHaveLength(1);
  });

  test.each([
    "How many runways does Skarrow airport have?",
    "Who is the mayor of the town of Fennow?",
    "Why do volcanoes erupt near a dock?",
    "Who is the chief executive of Ossleby Yards?",
    "???",
  ])("has nothing for: %s", async (question) => {
    expect(await quoted(question)).toEqual([]);
  });

  test("quotes verbatim, and 3,000 characters at most", async () => {
    const quotes = await pickQuotes("Which notes were filed with the clerk?", ledger, wordRanker, TIMELESS);
    const { length } = quotes.map(({ text }) => text).join("");
    expect(length).toBeGreaterThan(2000);
    expect(length).toBeLessThanOrEqual(3000);
    for (const { passageId, text } of quotes) expect(ledger.passage(passageId)?.text).toContain(text);
  });
});
