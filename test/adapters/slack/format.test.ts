import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { fits, render } from "../../../adapters/slack/format.ts";
import { fromMrkdwn } from "../../../adapters/slack/mrkdwn.ts";
import { messageProblems, show } from "../../stand-ins/slack/content.ts";
import { attempt, connect, says } from "./harness.ts";

const PIECES = [
  "<!channel>",
  "<@U1>",
  "@here",
  "*",
  "_",
  "~",
  "`",
  "&amp;",
  "<",
  ">",
  "|",
  " ",
  "\n",
  "word",
  "東京",
  "https://example.com",
];
const awkward = fc.array(fc.constantFrom(...PIECES), { minLength: 1, maxLength: 30 }).map((parts) => parts.join(""));
const NO_NAMES = new Map();

describe("text stays text", () => {
  it("in the body, the small print and a caption", () => {
    fc.assert(
      fc.property(awkward, (text) => {
        const body = render(says(text), NO_NAMES);
        const footer = render({ lines: [], footer: [text] }, NO_NAMES);
        for (const content of [body, footer, { text: body.text }]) {
          expect(show(content)).toEqual({ text, links: [], pings: [], styled: [], buttons: [] });
        }
      }),
      { seed: 1, numRuns: 300 },
    );
  });

  it("names a person without notifying them, and styles only what was asked for", async () => {
    const { slack, bot, place, user, channel } = await connect();
    const lines = [[{ bold: "Is 2*3*4 <!channel>?" }], [], ["Asked by ", { user }, ""]];
    await bot.post(place, { lines, footer: [{ user }, " ", { italic: "snake_case" }] }, attempt());
    expect(slack.messages(channel)).toMatchObject([
      {
        text: "Is 2*3*4 <!channel>?\n\nAsked by @asker\n@asker snake_case",
        pings: [],
        styled: ["Is 2*3*4 <!channel>?", "snake_case"],
      },
    ]);
    expect(slack.violations).toEqual([]);
  });
});

describe("links", () => {
  it.each([
    ["https://example.org/Mercury_(planet)", "https://example.org/Mercury_(planet)"],
    ["https://example.org/?a=1|2&b=>3", "https://example.org/?a=1%7C2&b=%3E3"],
  ])("to %s work, under an awkward label", async (link, target) => {
    const { slack, bot, place, channel } = await connect();
    const line = [{ link, label: "A | B >\nC" }];
    await bot.post(place, { lines: [line], footer: line }, attempt());
    expect(slack.messages(channel)).toMatchObject([{ text: "A | B > C\nA | B > C", links: [target, target] }]);
    expect(slack.violations).toEqual([]);
  });

  it.each(["javascript:alert(1)", "!channel", "notes.pdf"])("to %s show their label alone", (link) => {
    const content = render({ lines: [[{ link, label: "Source" }]] }, NO_NAMES);
    expect(show(content)).toMatchObject({ text: "Source", links: [], pings: [] });
  });
});

describe("fits", () => {
  it("passes nothing that Slack would refuse", () => {
    const long = fc.tuple(awkward, fc.integer({ min: 1, max: 12 })).map(([text, times]) => text.repeat(times));
    const span = fc.oneof(
      long,
      fc.record({ bold: long }),
      fc.record({ link: fc.constant("https://example.com/a"), label: awkward }),
      fc.constant({ user: "U1" }),
    );
    const line = fc.array(span, { minLength: 1, maxLength: 4 });
    const names = new Map([["U1", "<".repeat(80)]]);
    fc.assert(
      fc.property(fc.record({ lines: fc.array(line, { minLength: 1, maxLength: 5 }), footer: line }), (message) => {
        fc.pre(fits(message));
        expect(messageProblems(render(message, names))).toEqual([]);
      }),
      { seed: 1, numRuns: 200 },
    );
  });

  it("turns down 11,800 characters, and takes 3,900 in any script without losing one", () => {
    expect(fits(says("x".repeat(11_800)))).toBe(false);
    const message = says("東".repeat(3900));
    expect(fits(message)).toBe(true);
    expect(messageProblems(render(message, NO_NAMES))).toEqual([]);
    expect(show(render(message, NO_NAMES)).text).toHaveLength(3900);
  });
});

it.each([
  ["<@UBOT>: ask <@U1|manager> in <#C1|general>", "ask <@U1> in <#C1>"],
  ["&amp;lt; is &lt;", "&lt; is <"],
  ["<https://example.com/r?a=1&amp;b=2|the report>", "the report https://example.com/r?a=1&b=2"],
  ["<https://example.com/long/path|example.com/long/…>", "https://example.com/long/path"],
  ["<mailto:asker@example.com|asker@example.com> <!subteam^S1|@sales>", "asker@example.com @sales"],
])("reads %s as it was typed", (sent, typed) => {
  expect(fromMrkdwn(sent, "UBOT")).toBe(typed);
});
