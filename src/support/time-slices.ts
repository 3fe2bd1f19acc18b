import { setImmediate } from "node:timers/promises";

/** Short enough that a dozen long jobs at once still leave a command acknowledged in time. */
const SLICE_MS = 10;

/** Shared by all callers, so that many short loops in a row count as one long one. */
let workedMs = 0;

/** Calls `visit` for each item, and lets the event loop run whenever that has taken a slice of time. */
export async function eachInSlices<T>(items: Iterable<T>, visit: (item: T) => void): Promise<void> {
  let since = performance.now();
  for (const item of items) {
    visit(item);
    const now = performance.now();
    workedMs += now - since;
    since = now;
    if (workedMs < SLICE_MS) continue;
    workedMs = 0;
    await setImmediate();
    since = performance.now();
  }
}
