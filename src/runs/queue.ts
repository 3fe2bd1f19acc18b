import type { Db } from "../store/database.ts";

export interface Waiting {
  id: string;
  workspace: string;
  user_id: string;
  status: string;
}

/** The ids of a lane's queued runs in the order in which they will start, and how many runs are under way. */
export async function readQueue(db: Db, lane: string): Promise<{ line: string[]; running: number }> {
  const rows = await db
    .selectFrom("runs")
    .select(["id", "workspace", "user_id", "status"])
    .where("status", "in", ["queued", "running"])
    .where("lane", "=", lane)
    .orderBy("created_at")
    .orderBy("id")
    .execute();
  const line = fairOrder(rows);
  return { line, running: rows.length - line.length };
}

/**
 * Everyone's first run goes before anyone's second, counting those already under way; workspaces take turns in the
 * same way; and within that, the oldest goes first. `runs` come oldest first.
 */
export function fairOrder(runs: readonly Waiting[]): string[] {
  const running = runs.filter(({ status }) => status === "running");
  const byPerson = roundRobin(
    running,
    runs.filter(({ status }) => status === "queued"),
    (run) => `${run.workspace} ${run.user_id}`,
  );
  return roundRobin(running, byPerson, (run) => run.workspace).map(({ id }) => id);
}

function roundRobin(
  running: readonly Waiting[],
  queued: readonly Waiting[],
  groupOf: (run: Waiting) => string,
): Waiting[] {
  const counts = new Map<string, number>();
  const turnOf = (run: Waiting): number => {
    const turn = counts.get(groupOf(run)) ?? 0;
    counts.set(groupOf(run), turn + 1);
    return turn;
  };
  running.forEach(turnOf);
  return queued
    .map((run) => ({ run, turn: turnOf(run) }))
    .toSorted((a, b) => a.turn - b.turn)
    .map(({ run }) => run);
}
