import { sleep } from "../../src/support/async.ts";

export interface Rate {
  perMinute: number;
  /** How many calls may go at once after a quiet spell. */
  burst: number;
}

/** One allowance, such as a method's or a channel's. Without a rate, only Slack's own `Retry-After` holds it up. */
export interface Lane {
  key: string;
  rate: Rate | null;
}

export interface Pacer {
  /** Waits for a turn. Turns are given in order of asking. */
  take(lane: Lane, signal: AbortSignal): Promise<void>;
  /** Whether half of the burst is unspent. That half is kept for calls that cannot be skipped. */
  hasSpare(lane: Lane): boolean;
  hold(lane: Lane, ms: number): void;
  size(): number;
}

const SWEEP_EVERY_MS = 60_000;

/** Token buckets, each kept as the time at which it will be full again, so a full one needs no entry. */
export function createPacer(): Pacer {
  const buckets = new Map<string, { fullAt: number; heldUntil: number }>();
  let sweptAt = performance.now();

  function bucketOf(lane: Lane): { fullAt: number; heldUntil: number } {
    const now = performance.now();
    if (now - sweptAt > SWEEP_EVERY_MS) {
      sweptAt = now;
      for (const [key, { fullAt, heldUntil }] of buckets) if (Math.max(fullAt, heldUntil) < now) buckets.delete(key);
    }
    const bucket = buckets.get(lane.key) ?? { fullAt: now, heldUntil: 0 };
    buckets.set(lane.key, bucket);
    return bucket;
  }

  const heldMs = (lane: Lane): number => bucketOf(lane).heldUntil - performance.now();
  const spent = (lane: Lane, rate: Rate): number =>
    (Math.max(0, bucketOf(lane).fullAt - performance.now()) * rate.perMinute) / 60_000;

  /** Books the next turn and gives the time until it. */
  function book(lane: Lane, rate: Rate): number {
    const intervalMs = 60_000 / rate.perMinute;
    const booked = spent(lane, rate) + 1;
    bucketOf(lane).fullAt = performance.now() + booked * intervalMs;
    return (booked - rate.burst) * intervalMs;
  }

  return {
    async take(lane, signal) {
      // A hold that arrives during the wait means booking again, or all who waited would go at its end together.
      do {
        while (heldMs(lane) > 0) await sleep(heldMs(lane), signal);
        const waitMs = lane.rate ? book(lane, lane.rate) : 0;
        if (waitMs > 0) await sleep(waitMs, signal);
      } while (heldMs(lane) > 0);
    },
    hasSpare: (lane) => heldMs(lane) <= 0 && (!lane.rate || spent(lane, lane.rate) < lane.rate.burst / 2),
    hold(lane, ms) {
      const bucket = bucketOf(lane);
      bucket.heldUntil = Math.max(bucket.heldUntil, performance.now() + ms);
    },
    size: () => buckets.size,
  };
}
