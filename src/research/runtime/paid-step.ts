import { sleep } from "../../support/async.ts";
import { FootnoteError, type ErrorCode } from "../../support/errors.ts";
import type { Charge, Phase } from "./budget.ts";
import type { RunEvent } from "../schema/events.ts";
import type { RunContext } from "./context.ts";

export type PaidContext = Pick<RunContext, "steps" | "budget" | "down">;

export interface Outcome<T> {
  value: T | null;
  failure: { code: ErrorCode; message: string } | null;
  startedAt: number;
  ms: number;
}

export interface PaidCall<T> {
  /** Unique in the run. */
  name: string;
  /** Who is being called, so that one outage is waited out only once. */
  service: string;
  phase: Phase;
  charge: Charge;
  send(signal: AbortSignal): Promise<T>;
  /** The call's entry in the log, which is also what the budget counts. */
  event(value: T | null, call: { startedAt: number; ms: number; error: string | null }): RunEvent;
}

const BACKOFF_MS = [300, 1000, 3000];
/** A service that asks for a longer pause than this is treated as down. */
const LONGEST_PAUSE_MS = 30_000;

/**
 * The one way to spend money. The call is checked against the budget, made in a step of its own, and logged. Once it
 * has finished it is never made again; if its outcome is lost, it is repeated once and the log says so.
 * Rejects with a `FootnoteError`, whose code is `refused` at a limit.
 */
export async function paidStep<T>(run: PaidContext, call: PaidCall<T>): Promise<T> {
  const { steps, budget } = run;
  let release: (() => void) | undefined;
  try {
    const { sent, value, failure, startedAt, ms } = await steps.step(call.name, async () => {
      for (let wait; (wait = budget.crowding(call.phase, call.charge));) await wait;
      const obstacle = obstacleTo(run, call);
      if (obstacle) return { sent: false, ...(await captureFailure<T>(() => Promise.reject(obstacle))) };
      release = budget.hold(call.charge);
      const sending = (): Promise<T> => withDeadline(run, call.phase, (signal) => sendWithRetries(run, call, signal));
      return { sent: true, ...(await captureFailure(sending)) };
    });
    if (sent) await steps.emit(call.name, call.event(value, { startedAt, ms, error: failure?.message ?? null }));
    if (!failure) return value as T;
    if (failure.code === "unavailable") run.down.set(call.service, failure.message);
    throw new FootnoteError(failure.code, failure.message);
  } finally {
    release?.();
  }
}

/** Turns an expected failure into a value that a step can store. Anything else, such as a stop, goes on up. */
export async function captureFailure<T>(work: () => Promise<T>): Promise<Outcome<T>> {
  const startedAt = Date.now();
  try {
    return { value: await work(), failure: null, startedAt, ms: Date.now() - startedAt };
  } catch (error) {
    if (!(error instanceof FootnoteError)) throw error;
    return {
      value: null,
      failure: { code: error.code, message: error.message },
      startedAt,
      ms: Date.now() - startedAt,
    };
  }
}

/** Runs `work` with a signal that aborts on a stop and at the phase's time limit, which is a `refused` failure. */
export async function withDeadline<T>(
  { steps, budget }: PaidContext,
  phase: Phase,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const ending = new AbortController();
  const abort = (): void => ending.abort();
  // The run's clock stops while a call waits for its turn, so the deadline may have moved when the timer fires.
  const arm = (): NodeJS.Timeout =>
    setTimeout(
      () => (budget.msLeft(phase) > 0 ? (timer = arm()) : abort()),
      Math.min(budget.msLeft(phase), 2 ** 31 - 1),
    );
  let timer = arm();
  steps.signal.addEventListener("abort", abort);
  try {
    steps.signal.throwIfAborted();
    return await work(ending.signal);
  } catch (error) {
    steps.signal.throwIfAborted();
    throw ending.signal.aborted ? new FootnoteError("refused", budget.reached("seconds")) : error;
  } finally {
    clearTimeout(timer);
    steps.signal.removeEventListener("abort", abort);
  }
}

/**
 * Gives the fallback's value for a failure that the run can outlive, and notes a limit as a shortfall. A wrong key or
 * setting is not such a failure: carrying on would hide it from the host.
 */
export async function withFallback<T, F>(
  run: RunContext,
  work: Promise<T>,
  fallback: (failure: FootnoteError) => F,
): Promise<T | F> {
  try {
    return await work;
  } catch (error) {
    if (!(error instanceof FootnoteError) || error.code === "key_rejected" || error.code === "invalid") throw error;
    if (error.code === "refused") run.shortfalls.add(error.message);
    return fallback(error);
  }
}

function obstacleTo<T>({ down, budget }: PaidContext, { service, phase, charge }: PaidCall<T>): FootnoteError | null {
  if (budget.closedBy) return budget.closedBy;
  const [outage, refusal] = [down.get(service), budget.refusal(phase, charge)];
  if (outage) return new FootnoteError("unavailable", outage);
  return refusal ? new FootnoteError("refused", refusal) : null;
}

async function sendWithRetries<T>({ steps }: PaidContext, call: PaidCall<T>, signal: AbortSignal): Promise<T> {
  let lost = new FootnoteError("reply_lost", "The call was interrupted twice, and is not paid for a third time.");
  const backoffs = [...BACKOFF_MS];
  for (;;) {
    const attempt = await steps.beginAttempt(call.name);
    if (attempt > 2) throw lost;
    if (attempt === 2)
      await steps.emit(`${call.name} repeated`, { type: "repeated", call: call.name, atMost: call.charge });
    try {
      return await call.send(signal);
    } catch (error) {
      signal.throwIfAborted();
      if (!(error instanceof FootnoteError)) throw error;
      if (error.code === "reply_lost") {
        lost = error;
        continue;
      }
      const backoffMs = backoffs.shift();
      if (error.code !== "unavailable" || backoffMs === undefined || (error.retryAfterMs ?? 0) > LONGEST_PAUSE_MS)
        throw error;
      await steps.retractAttempt(call.name);
      await sleep(Math.max(backoffMs, error.retryAfterMs ?? 0), signal);
    }
  }
}
