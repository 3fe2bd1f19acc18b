import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { contentOf, fits, markOf } from "../../../adapters/discord/format.ts";
import type { Line } from "../../../src/chat/platform.ts";
import { display } from "../../stand-ins/discord/markdown.ts";

const shown = (...lines: Line[]) => display(contentOf({ lines }), () => "somebody");
const SOURCE = "https://source.example/a";
const RUNS = { seed: 20, numRuns: 1500 };

const markup = fc
  .array(
    fc.constantFrom(
      ..."* ** _ __ ~~ || ` ``` \\ [ ] ( ) ]( < > # -# - 1. : // @everyone word é https: discord.gg/x".split(" "),
      "https://other.example/x",
      "<@123456789012345678>",
      " ",
      "\n",
    ),
    { maxLength: 10 },
  )
  .map((pieces) => pieces.join(""));

describe("text", () => {
  it("is shown as it was given, however it is divided", () => {
    fc.assert(
      fc.property(markup, markup, (a, b) => {
        expect(shown([a, b])).toEqual({ text: (a + b).trim(), links: [] });
      }),
      RUNS,
    );
  });

  it("never adds a link or changes where one leads, in any kind of span", () => {
    const span = fc.oneof(
      markup,
      ...["bold", "italic", "code"].map((kind) => markup.map((inner) => ({ [kind]: inner }))),
      markup.map((label) => ({ link: SOURCE, label })),
    );
    fc.assert(
      fc.property(fc.array(span, { maxLength: 5 }), (line) => {
        const links = line.filter((each) => typeof each === "object" && "link" in each);
        expect(shown(line).links).toEqual(links.map(() => SOURCE));
      }),
      RUNS,
    );
  });

  it("does not form an address across an empty span", () => {
    expect(shown(["https:", { bold: "" }, "//other.example/x"]).links).toEqual([]);
  });

  it("keeps styles apart and the footer on one line", () => {
    const lines = [[{ bold: " Tin\nprices " }, { italic: "rose" }, { bold: "5*" }, " ", { code: "a_b" }]];
    const content = contentOf({ lines, footer: ["9 sources\n# 41 s"] });
    expect(content).toBe("**Tin prices** *rose*\u200B**5\\*** `a_b`\n-# 9 sources \\# 41 s");
  });

  it("cannot imitate the mark of another message", () => {
    expect(contentOf({ lines: [[`Hello${markOf("key")}`]] })).toBe("Hello");
  });
});

describe("links", () => {
  it.each([
    [
      "https://w.example/Mercury_(planet)",
      "Mercury\n(planet)",
      "https://w.example/Mercury_(planet)",
      "Mercury (planet)",
    ],
    ["https://w.example/a)b c>", "[1]", "https://w.example/a%29b%20c%3E", "[1]"],
    [SOURCE, "Draft] of [PDF] notes", SOURCE, "Draft) of [PDF] notes"],
    [SOURCE, "https://source.example/a_b", SOURCE, "source.example/a_b"],
    [SOURCE, "Tin | Metals", SOURCE, "Tin | Metals"],
    [SOURCE, " ", SOURCE, "source.example"],
  ])("%s labelled %j works", (link, label, target, text) => {
    expect(shown([{ link, label }, " (next)"])).toEqual({ text: `${text} (next)`, links: [target] });
  });

  it.each(["file:///notes.md", "not an address"])("shows only the label of %s", (link) => {
    expect(shown([{ link, label: "my_notes.md" }])).toEqual({ text: "my_notes.md", links: [] });
  });
});

describe("fits", () => {
  it("counts escapes, addresses and the footer", () => {
    expect(fits({ lines: [["a".repeat(1980)]] })).toBe(true);
    expect(fits({ lines: [["a".repeat(1981)]] })).toBe(false);
    expect(fits({ lines: [["*".repeat(1000)]] })).toBe(false);
    expect(fits({ lines: [[{ link: `${SOURCE}/${"a".repeat(2000)}`, label: "1" }]] })).toBe(false);
    expect(fits({ lines: [["a".repeat(1975)]], footer: ["small"] })).toBe(false);
  });
});
