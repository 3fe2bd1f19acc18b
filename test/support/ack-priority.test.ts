import { setImmediate } from "node:timers/promises";
import { expect, test } from "vitest";
import { sleep } from "../../src/support/async.ts";
import { createAckPriority } from "../../src/support/ack-priority.ts";

function rig() {
  const clock = { now: 1000 };
  const ackPriority = createAckPriority(() => clock.now);
  const request = (times: number, everyMs: number): void => {
    for (let sent = 0; sent < times; sent += 1) {
      clock.now += everyMs;
      ackPriority.arrived();
    }
  };
  const outcome = (turn: Promise<void>) => Promise.race([turn.then(() => "went"), sleep(20).then(() => "held")]);
  return { clock, ackPriority, request, outcome };
}

test("callers go in order, and the event loop turns between them", async () => {
  const { ackPriority } = rig();
  const order: string[] = [];
  for (const name of ["a", "b", "c"]) void ackPriority.next().then(() => order.push(name));
  const seen = new Set<string>();
  while (!seen.has("abc")) seen.add(await setImmediate().then(() => order.join("")));
  expect([...seen].slice(-3)).toEqual(["a", "ab", "abc"]);
});

test("a rush holds work until it ebbs", async () => {
  const { clock, ackPriority, request, outcome } = rig();
  request(50, 20);
  const turn = ackPriority.next();
  expect(await outcome(turn)).toBe("held");
  clock.now += 250;
  await turn;
});

// The clock stands still, so a turn that was held would never come.
test.each([
  ["a few requests at once", 3, 0],
  ["a steady stream", 100, 100],
  ["a rush that never ends", 600, 20],
])("%s holds nothing up", async (_, times, everyMs) => {
  const { ackPriority, request } = rig();
  request(times, everyMs);
  await expect(ackPriority.next()).resolves.toBeUndefined();
});
