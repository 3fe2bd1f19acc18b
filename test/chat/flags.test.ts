import { describe, expect, test } from "vitest";
import { askingOf } from "../../src/chat/inbound/ask.ts";
import { parseFlags } from "../../src/chat/inbound/flags.ts";

describe("flags", () => {
  test.each([
    ["--quick Why?", { depth: "quick" }],
    ["Why? --DEEP", { depth: "deep" }],
    ["—quick Why? –market", { depth: "quick", market: true }],
    ["--depth=Deep Why?", { depth: "deep" }],
    [
      "Why? --site a.eu --site http://b.org --exclude c.com, d.com",
      { site: "a.eu,http://b.org", exclude: "c.com, d.com" },
    ],
    ["—since 2026-03 Why? —to <@U12>", { since: "2026-03", to: { user: "U12" } }],
    ["--to <#C34> --prospects 25 Why?", { to: { channel: "C34" }, prospects: 25 }],
    ['Why? --every "monday 9:00"', { every: "monday 9:00" }],
    ["—every “monday 9:00” Why?", { every: "monday 9:00" }],
    ["--every „weekdays 8:30“ Why?", { every: "weekdays 8:30" }],
    ["--every ‘0 9 * * 1’ Why?", { every: "0 9 * * 1" }],
    ["--every friday at 5pm Why?", { every: "friday at 5pm" }],
    ["--every 0 9 * * 1-5 Why?", { every: "0 9 * * 1-5" }],
    ["Why?\n--every weekly\u00a0--quick", { every: "weekly", depth: "quick" }],
  ])("reads %j", (text, options) => {
    expect(parseFlags(text)).toEqual({ question: "Why?", options });
  });

  test.each([
    "What does git push --force do?",
    "What does rsync --exclude do?",
    "What does --quick mean in mysqldump?",
    "How to use git push --force safely",
    'What is "--force"',
    "Did prices —since 2020— rise?",
    "Is it worth it —to be honest",
    "Who leads —market share aside— in chips?",
    "Rates 2019–2024 -- and after — compared",
    "—Why not?",
  ])("leaves %j alone", (text) => {
    expect(parseFlags(text)).toEqual({ question: text, options: {} });
  });

  test("takes a flag with a fitting value from the middle", () => {
    expect(parseFlags("News --site europa.eu on AI")).toEqual({
      question: "News on AI",
      options: { site: "europa.eu" },
    });
  });

  test("leaves a number after a schedule to the question", () => {
    expect(parseFlags("--every daily 5 best stocks")).toEqual({
      question: "5 best stocks",
      options: { every: "daily" },
    });
  });

  test.each([
    ["--quik Why?", "There is no --quik"],
    ["Why? --sinse 2020", "There is no --sinse"],
    ["Why? --site", "--site needs a value"],
    ["--since --quick Why?", "--since needs a value"],
    ["Why? —to @manager", "pick one from the list"],
    ["Why? --to <@U1> --to <@U2>", "one recipient"],
    ["Why? --market --every daily", "only one of"],
    ["Why? --every fortnightly", "--every takes"],
  ])("refuses %j", (text, message) => {
    expect(() => {
      const { question, options } = parseFlags(text);
      askingOf(question, options);
    }).toThrow(message);
  });
});
