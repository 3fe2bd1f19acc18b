import { counted, formatDuration } from "../../src/support/text.ts";
import { remark } from "./terminal.ts";

/** A terminal's line is redrawn. In a log, each report is a line of its own. */
const EVERY_MS = process.stderr.isTTY ? 200 : 5000;
/** An estimate from less than this is a guess. */
const ESTIMATE_AFTER_MS = 5000;

export interface Progress {
  show: (done: number, total: number) => void;
  end: () => void;
}

/** Reports on stderr, as "Reading: 40 of 234 files, about 12 s left". */
export function startProgress(activity: string, noun: string): Progress {
  let first: { at: number; done: number } | undefined;
  let shown = { at: -Infinity, done: -1 };
  return {
    show(done, total) {
      const now = performance.now();
      first ??= { at: now, done };
      if (done === shown.done || (done < total && now - shown.at < EVERY_MS)) return;
      shown = { at: now, done };
      const msLeft = ((now - first.at) / (done - first.done)) * (total - done);
      const left = now - first.at > ESTIMATE_AFTER_MS && msLeft > 1000 ? `, about ${formatDuration(msLeft)} left` : "";
      const line = `${activity}: ${done.toLocaleString("en")} of ${counted(total, noun)}${left}`;
      if (process.stderr.isTTY) process.stderr.write(`\r${line}\u001B[K`);
      else remark(line);
    },
    end() {
      if (first && process.stderr.isTTY) process.stderr.write("\n");
    },
  };
}
