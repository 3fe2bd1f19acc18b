import { EventEmitter } from "node:events";
import { knownCost } from "../research/runtime/budget.ts";
import { Exchange, RunEvent, usageOf, type EventOf, type LoggedEvent } from "../research/schema/events.ts";
import { inTransaction, type Db } from "../store/database.ts";
import { parseStored } from "../store/stored-json.ts";
import type { Redact } from "../support/log.ts";
import { OPEN_STATUSES } from "./records.ts";
import type { RunStatus } from "./types.ts";

/** Each run's events, in order. An event has a key, so that a replay which appends it again changes nothing. */
export class EventLog {
  private readonly db: Db;
  private readonly redact: Redact;
  private readonly changes = new EventEmitter<{ change: [runId: string, event: RunEvent | null] }>().setMaxListeners(0);

  constructor(db: Db, redact: Redact) {
    this.db = db;
    this.redact = redact;
  }

  /** False when the key is already there, or the run has ended. */
  append(runId: string, key: string, event: RunEvent): Promise<boolean> {
    return this.write(runId, key, event, OPEN_STATUSES);
  }

  /** Ends the run, if it is in one of these states. Its status and its last event are stored together or not at all. */
  finish(runId: string, event: EventOf<"finished">, from: readonly RunStatus[] = OPEN_STATUSES): Promise<boolean> {
    return this.write(runId, "finished", event, from);
  }

  async read(runId: string, { afterSeq = 0, exchanges = false } = {}): Promise<(LoggedEvent & { key: string })[]> {
    const rows = await this.db
      .selectFrom("events")
      .select(["seq", "at", "key", "body"])
      .$if(exchanges, (query) => query.select("exchange"))
      .where("run_id", "=", runId)
      .where("seq", ">", afterSeq)
      .orderBy("seq")
      .execute();
    return rows.map(({ body, exchange, ...place }) => ({
      ...parseStored(RunEvent, body, "event"),
      ...(exchange ? { exchange: parseStored(Exchange, exchange, "event") } : {}),
      ...place,
    }));
  }

  /** Tells this process's listeners of a change that is no event, such as a new status. */
  touch(runId: string): void {
    this.changes.emit("change", runId, null);
  }

  onChange(listener: (runId: string, event: RunEvent | null) => void): () => void {
    this.changes.on("change", listener);
    return () => void this.changes.off("change", listener);
  }

  private async write(runId: string, key: string, event: RunEvent, from: readonly RunStatus[]): Promise<boolean> {
    const at = Date.now();
    const { exchange, ...body } = { exchange: undefined, ...event };
    const written = await inTransaction(this.db, async (db) => {
      // Writing to the run's row first locks it, so that sequence numbers are taken one at a time.
      const run = db.updateTable("runs").where("id", "=", runId);
      const locked = await run
        .set((row) => ({ status: row.ref("status") }))
        .where("status", "in", from)
        .executeTakeFirst();
      if (locked.numUpdatedRows === 0n) return false;
      const last = db
        .selectFrom("events")
        .where("run_id", "=", runId)
        .select((row) => row(row.fn.coalesce(row.fn.max("seq"), row.lit(0)), "+", 1).as("next"));
      const inserted = await db
        .insertInto("events")
        .values({
          run_id: runId,
          seq: last,
          key,
          at,
          body: this.redact(JSON.stringify(body)),
          exchange: exchange ? this.redact(JSON.stringify(exchange)) : null,
        })
        .onConflict((conflict) => conflict.columns(["run_id", "key"]).doNothing())
        .executeTakeFirst();
      if (!inserted.numInsertedOrUpdatedRows) return false;

      if (event.type === "finished") await run.set({ status: event.status, finished_at: at }).execute();
      if (event.type === "model" || ("costUsd" in event && event.costUsd !== 0)) {
        // Totals are kept as they accrue, so that daily limits also count the runs under way.
        const usage = usageOf([event]);
        await run
          .set((row) => ({
            model_calls: row("model_calls", "+", usage.modelCalls),
            input_tokens: row("input_tokens", "+", usage.inputTokens),
            output_tokens: row("output_tokens", "+", usage.outputTokens),
            cost_usd: row("cost_usd", "+", knownCost([event])),
            unpriced: usage.costUsd === null ? 1 : row.ref("unpriced"),
          }))
          .execute();
      }
      return true;
    });
    if (written) this.changes.emit("change", runId, event);
    return written;
  }
}

/** The last event of a run that ends without a brief. */
export function endedEarly(
  status: "failed" | "stopped",
  reason: string,
  events: readonly RunEvent[] = [],
): EventOf<"finished"> {
  return { type: "finished", status, reason, summary: null, document: null, sources: 0, usage: usageOf(events), ms: 0 };
}
