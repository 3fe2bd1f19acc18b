import type { FootnoteError } from "../../support/errors.ts";
import { formatCost } from "../../support/text.ts";
import { usageOf, type RunEvent } from "../schema/events.ts";

export interface Limits {
  usd: number;
  tokens: number;
  seconds: number;
  pages: number;
}

/** The most that a call can come to. An unknown price counts as nothing, which leaves the token limit to hold. */
export interface Charge {
  usd: number;
  tokens: number;
}

/** Gathering must leave enough for writing and checking, which may use everything. */
export type Phase = "gathering" | "writing";

/** However small the budget, gathering gets this much of it, or there would be nothing to write from. */
const LEAST_FOR_GATHERING = 0.3;
const TIME_FOR_GATHERING = 0.65;

/** A run's limits. What was spent is read from the log, so it is right after a restart too. */
export class Budget {
  /** A failure that ends the run. Its other branches must not pay for anything while they unwind. */
  closedBy: FootnoteError | null = null;
  private readonly limits: Limits;
  private readonly events: readonly RunEvent[];
  private readonly reserve: Charge;
  /** With the end of each hold that is sure to come. */
  private readonly inFlight = new Map<Charge, Promise<void> | null>();
  /** Time in the queue, waiting for the asker or between processes is not the run's doing, and does not count. */
  private startedAt: number;
  private waitedUntil = 0;
  /** The web pages that were opened, by address. */
  private readonly pages: Set<string>;

  constructor(limits: Limits, events: readonly RunEvent[], costOfWriting: Charge) {
    this.limits = limits;
    this.events = events;
    this.startedAt = Date.now() - busyMs(events);
    this.pages = new Set(events.flatMap((event) => (event.type === "read" && !event.private ? [event.url] : [])));
    this.reserve = {
      usd: Math.min(costOfWriting.usd, limits.usd * (1 - LEAST_FOR_GATHERING)),
      tokens: Math.min(costOfWriting.tokens, limits.tokens * (1 - LEAST_FOR_GATHERING)),
    };
  }

  /** The limit that stands in the way of this call, as a sentence for the asker; null when it may go ahead. */
  refusal(phase: Phase, charge: Charge): string | null {
    const left = this.left(phase);
    if (this.msLeft(phase) <= 0) return this.reached("seconds");
    if (charge.usd > left.usd) return this.reached("usd");
    return charge.tokens > left.tokens ? this.reached("tokens") : null;
  }

  /** Sets a call's charge aside until the returned function is called, by when its real cost must be in the log. */
  hold(charge: Charge, { lasting = false } = {}): () => void {
    const held = { ...charge };
    let release = (): void => undefined;
    const released = new Promise<void>((resolve) => (release = resolve));
    this.inFlight.set(held, lasting ? null : released);
    return () => (this.inFlight.delete(held), release());
  }

  /** Something to wait for while a call does not fit beside those in flight, which mostly cost less than they hold. */
  crowding(phase: Phase, charge: Charge): Promise<void> | null {
    const ending = [...this.inFlight.values()].filter((released) => released !== null);
    return ending.length > 0 && this.refusal(phase, charge) ? Promise.race(ending) : null;
  }

  /** Counts a web page that is about to be opened. False at the limit. */
  takePage(url: string): boolean {
    if (!this.pages.has(url) && this.pages.size >= this.limits.pages) return false;
    this.pages.add(url);
    return true;
  }

  left(phase: Phase): Charge {
    const { inputTokens, outputTokens } = usageOf(this.events);
    const left = {
      usd: this.limits.usd - knownCost(this.events),
      tokens: this.limits.tokens - inputTokens - outputTokens,
    };
    const lost = this.events.flatMap((event) => (event.type === "repeated" ? [event.atMost] : []));
    for (const charge of [...this.inFlight.keys(), ...lost, ...(phase === "gathering" ? [this.reserve] : [])]) {
      left.usd -= charge.usd;
      left.tokens -= charge.tokens;
    }
    return { usd: Math.max(0, left.usd), tokens: Math.max(0, left.tokens) };
  }

  /** Gives back the time from `since` until now, in which a call waited behind another run's. Overlaps count once. */
  waited(since: number): void {
    const now = Date.now();
    this.startedAt += now - Math.max(since, this.waitedUntil);
    this.waitedUntil = now;
  }

  msLeft(phase: Phase): number {
    const allowedMs = this.limits.seconds * 1000 * (phase === "gathering" ? TIME_FOR_GATHERING : 1);
    return Math.max(0, Math.floor(this.startedAt + allowedMs - Date.now()));
  }

  reached(limit: keyof Limits): string {
    const { usd, tokens, seconds, pages } = this.limits;
    const amount = {
      usd: formatCost(usd),
      tokens: `${tokens} tokens`,
      seconds: `${seconds} s`,
      pages: `${pages} pages`,
    }[limit];
    return `The run reached its limit of ${amount} (FOOTNOTE_RUN_MAX_${limit.toUpperCase()}).`;
  }
}

/** The sum of the prices that are known. */
export function knownCost(events: readonly RunEvent[]): number {
  return events.reduce((sum, event) => sum + ("costUsd" in event ? (event.costUsd ?? 0) : 0), 0);
}

/** How long at least one logged call was under way. */
function busyMs(events: readonly RunEvent[]): number {
  let total = 0;
  let coveredUntil = 0;
  for (const { startedAt, ms } of events
    .filter((event) => "startedAt" in event)
    .toSorted((a, b) => a.startedAt - b.startedAt)) {
    total += Math.max(0, startedAt + ms - Math.max(startedAt, coveredUntil));
    coveredUntil = Math.max(coveredUntil, startedAt + ms);
  }
  return total;
}
