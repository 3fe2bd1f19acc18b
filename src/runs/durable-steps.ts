import { setMaxListeners } from "node:events";
import type { RunEvent } from "../research/schema/events.ts";
import type { Steps } from "../research/runtime/steps.ts";
import type { Db } from "../store/database.ts";
import type { Execution } from "./engine.ts";
import type { EventLog } from "./event-log.ts";
import { advance, clearStalls } from "./records.ts";

export function replyKey(promptId: string): string {
  return `reply ${promptId}`;
}

/** A run's journal over the engine's steps and the event log. `stop` aborts when somebody presses Stop. */
export async function openSteps(
  { db, eventLog }: { db: Db; eventLog: EventLog },
  runId: string,
  execution: Execution,
  stop: AbortSignal,
): Promise<Steps> {
  const logged = await eventLog.read(runId);
  const keys = new Set(logged.map(({ key }) => key));
  const events: RunEvent[] = [...logged];
  const ending = new AbortController();
  // Every call in flight listens, and a list of prospects has dozens at once.
  setMaxListeners(0, ending.signal);
  for (const signal of [stop, execution.signal]) {
    if (signal.aborted) ending.abort(signal.reason);
    signal.addEventListener("abort", () => ending.abort(signal.reason));
  }
  const attempts = db.updateTable("attempts").where("run_id", "=", runId);
  let gotFurther = false;

  const steps: Steps = {
    signal: ending.signal,
    events,
    stopped: () => stop.aborted,

    async step(name, work) {
      let fresh = false;
      const result = await execution.step(name, () => {
        // Only new work is refused after Stop: the replay of what is done rebuilds the ledger for "a brief from what was found".
        ending.signal.throwIfAborted();
        fresh = true;
        return work();
      });
      if (fresh && !gotFurther) await clearStalls(db, runId);
      gotFurther ||= fresh;
      return result;
    },

    async emit(key, event) {
      if (keys.has(key)) return;
      keys.add(key);
      events.push(event.type === "model" ? { ...event, exchange: undefined } : event);
      await eventLog.append(runId, key, event);
    },

    async beginAttempt(call) {
      const { count } = await db
        .insertInto("attempts")
        .values({ run_id: runId, call, count: 1 })
        .onConflict((conflict) =>
          conflict.columns(["run_id", "call"]).doUpdateSet((row) => ({ count: row("attempts.count", "+", 1) })),
        )
        .returning("count")
        .executeTakeFirstOrThrow();
      return count;
    },

    async retractAttempt(call) {
      await attempts
        .where("call", "=", call)
        .set((row) => ({ count: row("count", "-", 1) }))
        .execute();
    },

    async prompt({ waitMs, ...prompt }) {
      const name = `prompt ${prompt.id}`;
      const expiresAt = await steps.step(name, async () => Date.now() + waitMs);
      if (!keys.has(replyKey(prompt.id))) {
        await advance(db, runId, ["running"], "waiting");
        await steps.emit(name, { type: "prompt", ...prompt, expiresAt });
        await clearStalls(db, runId);
      }
      await execution.suspend(`${name}: wait`, expiresAt);
      await advance(db, runId, ["waiting"], "running");
      return steps.step(`${name}: reply`, async () => {
        // An answer and the timeout share a key, so whichever is logged first is the outcome.
        await eventLog.append(runId, replyKey(prompt.id), { type: "reply", id: prompt.id, answer: null });
        return (
          (await eventLog.read(runId)).filter((event) => event.type === "reply").find(({ id }) => id === prompt.id)
            ?.answer ?? null
        );
      });
    },
  };
  return steps;
}
