import { setImmediate } from "node:timers/promises";
import { sweepCache } from "../store/cache.ts";
import type { Db } from "../store/database.ts";
import type { WorkflowStore } from "../store/workflow-backend.ts";
import { DAY_MS } from "../support/time.ts";

/** A run brings its PDF and its pages with it, and SQLite lets nothing else write while a delete is under way. */
const RUNS_PER_DELETE = 50;

/** Deletes expired cache entries, and runs older than `keepDays` with all that belongs to them. 0 keeps runs for good. */
export async function sweep(db: Db, workflows: WorkflowStore, keepDays: number, now = Date.now()): Promise<void> {
  await sweepCache(db);
  if (keepDays === 0) return;
  const before = now - keepDays * DAY_MS;
  const old = db.selectFrom("runs").select("id").where("created_at", "<", before).limit(RUNS_PER_DELETE);
  while ((await db.deleteFrom("runs").where("id", "in", old).executeTakeFirst()).numDeletedRows > 0)
    await setImmediate();
  await workflows.discardBefore(new Date(before));
}
