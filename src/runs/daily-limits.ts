import type { SelectQueryBuilder } from "kysely";
import type { Db } from "../store/database.ts";
import type { Tables } from "../store/tables.ts";
import { FootnoteError } from "../support/errors.ts";
import { counted } from "../support/text.ts";
import { DAY_MS } from "../support/time.ts";
import { DIRECT_WORKSPACE, type Asker } from "./types.ts";

/** Over the last 24 hours; 0 lifts a limit. */
export interface DailyLimits {
  runsPerUser: number;
  runsPerWorkspace: number;
  usdPerWorkspace: number;
}

type RunsQuery = SelectQueryBuilder<Tables, "runs", object>;

/** A person's runs count together, in whichever workspace or DM they were asked. */
export async function checkDailyRuns(db: Db, limits: DailyLimits, asker: Asker): Promise<void> {
  const check = async (runs: RunsQuery, limit: number, who: string, setting: string): Promise<void> => {
    if (limit === 0) return;
    const { count } = await runs.select((row) => row.fn.countAll<number>().as("count")).executeTakeFirstOrThrow();
    if (count >= limit) refuse(`${who} started ${counted(count, "run")}`, setting);
  };
  const own = today(db, asker).where("user_id", "=", asker.userId);
  await check(own, limits.runsPerUser, "You have", "FOOTNOTE_DAILY_RUNS_PER_USER");
  await check(inWorkspace(db, asker), limits.runsPerWorkspace, whoHas(asker), "FOOTNOTE_DAILY_RUNS_PER_WORKSPACE");
}

/** Checked again when a run leaves the queue, since those ahead of it have been spending. */
export async function checkDailySpending(db: Db, { usdPerWorkspace }: DailyLimits, asker: Asker): Promise<void> {
  if (usdPerWorkspace === 0) return;
  const { usd } = await inWorkspace(db, asker)
    .select((row) => row.fn.sum<number | null>("cost_usd").as("usd"))
    .executeTakeFirstOrThrow();
  if ((usd ?? 0) >= usdPerWorkspace)
    refuse(`${whoHas(asker)} spent $${usdPerWorkspace}`, "FOOTNOTE_DAILY_USD_PER_WORKSPACE");
}

function today(db: Db, { surface }: Asker): RunsQuery {
  return db
    .selectFrom("runs")
    .where("surface", "=", surface)
    .where("created_at", ">", Date.now() - DAY_MS);
}

/** DMs that belong to no workspace share one allowance, or each new person would bring a budget of their own. */
function inWorkspace(db: Db, asker: Asker): RunsQuery {
  return isDirect(asker)
    ? today(db, asker).where("workspace", "like", `${DIRECT_WORKSPACE}%`)
    : today(db, asker).where("workspace", "=", asker.workspace);
}

function isDirect({ workspace }: Asker): boolean {
  return workspace.startsWith(DIRECT_WORKSPACE);
}

function whoHas(asker: Asker): string {
  return isDirect(asker) ? "People in DMs have" : "This workspace has";
}

function refuse(what: string, setting: string): never {
  const message = `${what} in 24 hours, which is the daily limit: ask again later, or have the host raise ${setting}.`;
  throw new FootnoteError("refused", message);
}
