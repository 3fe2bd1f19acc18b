import type { ChildProcess } from "node:child_process";
import { subscribe } from "node:diagnostics_channel";
import { setTimeout } from "node:timers/promises";
import { expect, it, onTestFinished } from "vitest";
import { FootnoteError } from "../../../src/support/errors.ts";
import { createParser, type ParserOptions } from "../../../src/sources/readers/pool/parser.ts";

let lastChild: ChildProcess;
subscribe("child_process", (message: any) => (lastChild = message.process));

const input = (text: string, name = "a.txt") => ({ bytes: Buffer.from(text), url: `file:${name}`, contentType: null });

function start(options: ParserOptions = {}) {
  const parser = createParser({ processes: 1, ...options });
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

const HEAVY_PAGE = input("<p>x</p>".repeat(500_000), "a.html");
const MB = 1024 * 1024;

it("gives up on an input that has used its processor time", async () => {
  await expect(start({ processorMs: 200 }).parse(HEAVY_PAGE)).rejects.toThrow("took over 200 ms");
});

it("replaces a process that runs out of memory", async () => {
  const parser = start({ memoryBytes: 200 * MB });
  await expect(parser.parse(HEAVY_PAGE)).rejects.toThrow("too much memory");
  expect((await parser.parse(input("one"))).parts).toEqual([{ text: "one", locator: null }]);
});

it("does not count the memory of the rest of the program", async () => {
  const reading = start({ memoryBytes: 250 * MB }).parse(input("one"));
  const upload = Buffer.alloc(350 * MB, 1);
  expect([(await reading).title, upload.at(-1)]).toEqual(["a.txt", 1]);
});

it("loses only the input of a process that crashes", async () => {
  const parser = start();
  const results = Promise.allSettled([parser.parse(input("one")), parser.parse(input("two"))]);
  lastChild.kill("SIGKILL");
  expect(await results).toMatchObject([
    { reason: { message: "could not be read (its reader ended with SIGKILL)" } },
    { value: { parts: [{ text: "two" }] } },
  ]);
});

it.skipIf(process.platform === "win32")("counts no waiting, and outlasts a Ctrl-C meant for the parent", async () => {
  const parser = start({ processorMs: 500 });
  await parser.parse(input("one"));
  lastChild.kill("SIGINT");
  lastChild.kill("SIGSTOP");
  const reading = parser.parse(input("two"));
  await setTimeout(700);
  lastChild.kill("SIGCONT");
  expect((await reading).parts).toEqual([{ text: "two", locator: null }]);
});
