import { setImmediate } from "node:timers/promises";

/** Short enough that a dozen long jobs at once still leave a command acknowledged in time. */
const SLICE_MS = 10;

/** Calls `visit` for each item, and lets the event loop run whenever that has taken a slice of time. */
export async function eachInSlices<T>(items: Iterable<T>, visit: (item: T) => void): Promise<void> {
  let sliceEnd = performance.now() + SLICE_MS;
  for (const item of items) {
    visit(item);
    if (performance.now() < sliceEnd) continue;
    await setImmediate();
    sliceEnd = performance.now() + SLICE_MS;
  }
}
