// A thread of the reading process, because a parser that loops never lets a timer run. It is JavaScript so that it
// starts without a loader.
import { writeSync } from "node:fs";
import { parentPort } from "node:worker_threads";

const WATCH_MS = 25;
const STDERR = 2;

/** @type {NodeJS.Timeout | undefined} */
let timer;

parentPort?.on("message", (/** @type {import("./child.ts").Watch | null} */ watch) => {
  clearInterval(timer);
  if (!watch) return;
  timer = setInterval(() => {
    const { user, system } = process.cpuUsage(watch.since);
    if (process.memoryUsage.rss() > watch.memoryBytes) end("out of memory");
    if ((user + system) / 1000 > watch.processorMs) end("out of time");
  }, WATCH_MS);
});

/** @param {string} reason */
function end(reason) {
  writeSync(STDERR, reason);
  process.kill(process.pid, "SIGKILL");
}
