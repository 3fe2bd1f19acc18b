import { setImmediate } from "node:timers/promises";
import pLimit from "p-limit";
import { sleep } from "./async.ts";

/** Shares the event loop so that acknowledgements, which have three seconds, go before work that can wait. */
export interface AckPriority {
  /** Notes a request that has to be acknowledged. */
  arrived(): void;
  /** Resolves for one caller at a time, with the sockets read in between, and for none during a rush of requests. */
  next(): Promise<void>;
}

/** This many requests within `RUSH_MS` are a rush. */
const RUSH_REQUESTS = 4;
const RUSH_MS = 250;
/** A rush that goes on for longer holds nothing up any more. */
const LONGEST_HOLD_MS = 10_000;

export function createAckPriority(now: () => number = () => performance.now()): AckPriority {
  const inLine = pLimit(1);
  let arrivals: number[] = [];
  const rush = { from: 0, until: 0 };
  const holdMs = (): number => Math.min(rush.until, rush.from + LONGEST_HOLD_MS) - now();

  return {
    arrived() {
      const at = now();
      arrivals = [...arrivals.filter((earlier) => at - earlier < RUSH_MS), at].slice(-RUSH_REQUESTS);
      if (arrivals.length < RUSH_REQUESTS) return;
      if (at > rush.until) rush.from = at;
      rush.until = at + RUSH_MS;
    },
    next: () =>
      inLine(async () => {
        await setImmediate();
        while (holdMs() > 0) await sleep(holdMs());
      }),
  };
}
