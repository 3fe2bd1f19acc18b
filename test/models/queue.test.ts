import { Agent, getGlobalDispatcher, setGlobalDispatcher } from "undici";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { CallQueue } from "../../src/models/call-queue.ts";
import { Budget } from "../../src/research/runtime/budget.ts";
import { withDeadline } from "../../src/research/runtime/failures.ts";
import { testApp, testWorld } from "../support/app.ts";
import { testChecker } from "./checker.ts";

afterEach(() => void vi.useRealTimers());

/** Eight runs of eight calls each, with the default limits, on a server that takes a minute for one call at a time. */
async function eightRuns(options: { size: number; serverQueues: boolean }, callMs = 60_000) {
  vi.useFakeTimers();
  const queue = new CallQueue({ ...options, timeoutMs: 180_000 });
  let slot = Promise.resolve();
  const serve = (signal: AbortSignal) =>
    new Promise<void>((resolve, reject) => {
      signal.addEventListener("abort", () => reject(signal.reason));
      slot = slot.then(() => new Promise<void>((done) => setTimeout(done, callMs))).then(resolve);
    });
  const runs = Array.from({ length: 8 }, async (_, id) => {
    const budget = new Budget({ usd: 1, tokens: 1, seconds: 900, pages: 1 }, [], { usd: 0, tokens: 0 });
    const run = { budget, steps: { signal: new AbortController().signal } } as any;
    const turn = { runId: String(id), onWait: (since: number) => budget.waited(since) };
    const call = () => withDeadline(run, "writing", (signal) => queue.run({ ...turn, signal }, serve));
    for (const atOnce of [2, 3, 3]) await Promise.all(Array.from({ length: atOnce }, call));
  });
  const ended = Promise.allSettled(runs);
  await vi.advanceTimersByTimeAsync(2 * 3_600_000);
  return (await ended).map((outcome) => (outcome.status === "fulfilled" ? "written" : outcome.reason.name));
}

test.each([
  ["Footnote's queue", { size: 1, serverQueues: false }],
  ["a local server's queue", { size: 32, serverQueues: true }],
])("waiting in %s counts against neither a call's time nor a run's", async (_, options) => {
  expect(await eightRuns(options)).toEqual(Array(8).fill("written"));
});

test("calls to a local server that has hung still time out", async () => {
  expect(await eightRuns({ size: 32, serverQueues: true }, 10 ** 9)).toEqual(Array(8).fill("TimeoutError"));
});

test("no more calls are in flight than the setting allows", async () => {
  const world = await testWorld({ model: { oneSlot: true, speed: { baseMs: 10, tokensPerSecond: 1e6 } } });
  const app = await testApp({ ...world.env, FOOTNOTE_MODEL_CONCURRENCY: "1" });
  const runs = await Promise.all([app.ask(), app.ask()]);
  expect(runs.map(({ brief }) => brief.status)).toEqual(["complete", "complete"]);
  expect(world.model.mostAtOnce).toBe(1);
});

test("a call that is stopped while it waits leaves the queue unsent", async () => {
  const { model, ask, context } = await testChecker({}, { FOOTNOTE_MODEL_CONCURRENCY: "1" });
  const stop = new AbortController();
  let stopped: Promise<unknown> | undefined;
  model.script(
    async () => {
      if (stopped) return;
      stopped = ask(undefined, context(stop.signal)).catch((reason) => reason);
      setTimeout(() => stop.abort("stopped"), 50);
      await stopped;
    },
    { optional: true },
  );
  await ask();
  await ask();
  expect([await stopped, model.requests]).toEqual(["stopped", 2]);
});

test("Node's own limit on waiting for a reply does not end a call", async () => {
  const usual = getGlobalDispatcher();
  setGlobalDispatcher(new Agent({ headersTimeout: 1 }));
  onTestFinished(() => setGlobalDispatcher(usual));
  const { model, ask } = await testChecker({ speed: { baseMs: 1300, tokensPerSecond: 1e6 } });
  await ask();
  expect(model.requests).toBe(1);
});
