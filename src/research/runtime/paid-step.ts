import { sleep } from "../../support/async.ts";
import { FootnoteError } from "../../support/errors.ts";
import type { Charge, Phase } from "./budget.ts";
import type { RunEvent } from "../schema/events.ts";
import type { RunContext } from "./context.ts";
import { captureFailure, withDeadline } from "./failures.ts";
import { callOf } from "./step-name.ts";

export type PaidContext = Pick<RunContext, "steps" | "budget" | "down">;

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
 * Makes a model call, a search or a scrape. The call is checked against the budget, made in a step of its own, and logged. Once it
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
      await steps.emit(`${call.name} repeated`, { type: "repeated", call: callOf(call.name), atMost: call.charge });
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
