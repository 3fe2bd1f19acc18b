import fc from "fast-check";
import { expect, test } from "vitest";
import type { Line, Message, Span } from "../../src/chat/platform.ts";
import { split } from "../../src/chat/view/split.ts";

const spanText = (span: Span) =>
  typeof span === "string" ? span : "link" in span ? `[${span.label}](${span.link})` : Object.values(span).join("");
const textOf = (lines: Line[]) => lines.map((line) => line.map(spanText).join("")).join("\n");
const within = (limit: number) => (message: Message) =>
  textOf([...message.lines, message.footer ?? []]).length <= limit;

test("breaks between sentences and keeps each citation with its sentence", () => {
  const line = Array.from({ length: 200 }, (_, index) => [
    `Plant ${index} makes 3.5 tonnes a day.`,
    " (",
    { link: `https://plants.example/${index}`, label: "plants.example" },
    ") ",
  ]).flat();
  const parts = split({ lines: [line] }, within(2000));
  expect(parts.length).toBeGreaterThan(5);
  for (const part of parts) expect(textOf(part.lines)).toMatch(/^Plant \d+ makes.*\)\) $/s);
});

test("puts the footer and the buttons on one part", () => {
  const controls = { footer: ["small"], buttons: [{ action: "a", label: "A" }] };
  const message = { lines: [["One."], ["Two."], ["Three."]], ...controls };
  expect(split(message, within(16), "first")).toEqual([
    { lines: [["One."], ["Two."]], ...controls },
    { lines: [["Three."]] },
  ]);
  expect(split(message, within(16)).map((part) => "buttons" in part)).toEqual([false, true]);
});

test("writes out an address that is too long to be a link", () => {
  const link = `https://long.example/${"a".repeat(300)}`;
  const parts = split({ lines: [[{ link, label: "long" }]] }, within(100));
  expect(parts.every(within(100))).toBe(true);
  expect(
    parts
      .map((part) => textOf(part.lines))
      .join("")
      .replaceAll("\n", ""),
  ).toBe(`long ${link}`);
});

const words = fc
  .array(fc.constantFrom("It ", "rose", ". ", " ", "東京。", "👩‍🔬", "x".repeat(90)), { maxLength: 30 })
  .map((all) => all.join(""));
const span = fc.oneof(
  words,
  fc.record({ bold: words }),
  fc.constant({ link: "https://a.example/b_(c)", label: "a. B" }),
);
const lines = fc.array(fc.array(span, { maxLength: 4 }), { minLength: 1, maxLength: 6 });

test("every part fits, and nothing is dropped or reordered", () => {
  fc.assert(
    fc.property(lines, (given) => {
      const parts = split({ lines: given }, within(80));
      expect(parts.every(within(80))).toBe(true);
      expect(textOf(parts.flatMap((part) => part.lines)).replaceAll("\n", "")).toBe(textOf(given).replaceAll("\n", ""));
    }),
    { seed: 1, numRuns: 100 },
  );
});

test("a message that grows keeps its earlier parts", () => {
  fc.assert(
    fc.property(lines, lines, (before, added) => {
      const settled = split({ lines: before }, within(80)).slice(0, -1);
      expect(split({ lines: [...before, ...added] }, within(80)).slice(0, settled.length)).toEqual(settled);
    }),
    { seed: 2, numRuns: 50 },
  );
});
