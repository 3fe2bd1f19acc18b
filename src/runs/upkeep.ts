import { setImmediate } from "node:timers/promises";
import { sweepCache } from "../store/cache.ts";
import { compactDatabase, type Db } from "../store/database.ts";
import { retryBriefly } from "../store/outage.ts";
import type { WorkflowStore } from "../store/workflow-backend.ts";
import { DAY_MS } from "../support/time.ts";
import { UPLOADING_LANE } from "./uploads.ts";

/** A run whose files are not stored after this long was left by a crash, and its asker has seen an error. */
const LONGEST_UPLOAD_MS = 10 * 60_000;
/** SQLite overwrites what it deletes, and lets nothing else write meanwhile. */
const RUNS_PER_DELETE = 20;

/**
 * Deletes expired cache entries, and runs older than `keepDays` with all that belongs to them. 0 keeps runs for good.
 * Then it clears the files of all that was deleted since the last time.
 */
export async function sweep(db: Db, workflows: WorkflowStore, keepDays: number, now = Date.now()): Promise<void> {
  await sweepCache(db);
  const before = keepDays === 0 ? 0 : now - keepDays * DAY_MS;
  await deleteRuns(db, before);
  const brokenOff = db.deleteFrom("runs").where("lane", "=", UPLOADING_LANE);
  await brokenOff.where("created_at", "<", now - LONGEST_UPLOAD_MS).execute();
  await retryBriefly(() => workflows.discardBefore(new Date(before)));
  await retryBriefly(() => compactDatabase(db));
  await retryBriefly(() => workflows.compact());
}

async function deleteRuns(db: Db, before: number): Promise<void> {
  const old = db.selectFrom("runs").select("id").where("created_at", "<", before);
  // Attachments go first and one by one, since each may be 25 MB.
  const uploads = db.selectFrom("files").select(["run_id", "name"]).where("role", "=", "upload");
  for (const { run_id, name } of await uploads.where("run_id", "in", old).execute()) {
    await db
      .deleteFrom("files")
      .where((row) => row.and({ run_id, name, role: "upload" }))
      .execute();
    await setImmediate();
  }
  const some = db.deleteFrom("runs").where("id", "in", old.limit(RUNS_PER_DELETE));
  while ((await some.executeTakeFirst()).numDeletedRows > 0) await setImmediate();
}
