import { expect, it, onTestFinished } from "vitest";
import { FootnoteError } from "../../../src/support/errors.ts";
import { createParser, type ParserOptions } from "../../../src/sources/readers/pool/parser.ts";

const input = (text: string, name = "a.txt") => ({ bytes: Buffer.from(text), url: `file:${name}`, contentType: null });

function start(options: ParserOptions = {}) {
  const parser = createParser({ threads: 1, ...options });
  onTestFinished(() => parser.close());
  return parser;
}

it("answers each queued input, whether it is read, refused or abandoned", async () => {
  const parser = start();
  const stop = new AbortController();
  const results = [
    parser.parse(input("one")),
    parser.parse(input("")),
    parser.parse(input("x"), stop.signal),
    parser.parse(input("two")),
  ];
  stop.abort("stopped");
  expect(await Promise.allSettled(results)).toMatchObject([
    { value: { parts: [{ text: "one" }] } },
    { reason: expect.any(FootnoteError) },
    { reason: "stopped" },
    { value: { parts: [{ text: "two" }] } },
  ]);
});

it("gives up on an input at its deadline", async () => {
  await expect(start({ deadlineMs: 1 }).parse(input("one"))).rejects.toThrow("took over 1 ms");
});

it("replaces a thread that runs out of memory", async () => {
  const parser = start({ heapMb: 32 });
  await expect(parser.parse(input("<p>x</p>".repeat(500_000), "a.html"))).rejects.toThrow("too much memory");
  expect((await parser.parse(input("one"))).parts).toEqual([{ text: "one", locator: null }]);
});
