import { expect, vi } from "vitest";
import { serve } from "../../adapters/cli/serve.ts";
import { parseSettings } from "../../src/app/settings.ts";
import type { Agent } from "../stand-ins/model-agents.ts";
import { readFixture, restore, type Fixture, type FixtureName } from "./fixture.ts";
import { startServices } from "./services.ts";

export type Resumed = Awaited<ReturnType<typeof resume>>;

/** Starts today's bot on what a release left behind, and waits until it has done all that it can do unasked. */
export async function resume(name: FixtureName, tamper?: (fixture: Fixture) => void) {
  const services = await startServices(name.mode, name.dialect);
  const { world, slack, hosted, crm } = services;
  const fixture = readFixture(name, services);
  tamper?.(fixture);
  await restore(fixture, services);
  const bot = await serve(parseSettings({ ...services.env, FOOTNOTE_CRM_USERS: fixture.asker }), { pacing: false });

  /** Waits until nothing more is owed in this channel, which has `count` runs if that is given. */
  const settled = (channel: string, count?: number) =>
    vi.waitFor(
      async () => {
        const { db } = bot.app;
        const runs = await db
          .selectFrom("runs")
          .selectAll()
          .where("channel", "=", channel)
          .orderBy("created_at")
          .execute();
        const owed = await db.selectFrom("deliveries").select("run_id").where("free_at", "is not", null).execute();
        const open = runs.filter(({ id, finished_at }) => !finished_at || owed.some(({ run_id }) => run_id === id));
        expect(open.map(({ question, status }) => `${status}: ${question}`)).toEqual([]);
        expect(runs).toHaveLength(count ?? runs.length);
        return runs;
      },
      { timeout: 90_000, interval: 100 },
    );

  async function close() {
    await bot.stop();
    await services.close();
  }

  try {
    await slack.connected(bot.url);
    for (const { state, channel } of fixture.runs) if (state !== "waiting") await settled(channel);
  } catch (error) {
    await close();
    throw error;
  }

  const askedAgain: Agent[] = world.model.calls.map(({ agent }) => agent);
  // A call that was in flight at the kill has no stored reply, so it has to be made again.
  for (const { askingAgent } of fixture.runs) {
    if (askedAgain.includes(askingAgent)) askedAgain.splice(askedAgain.indexOf(askingAgent), 1);
  }
  const paidAgain = {
    searches: world.search.calls.map(({ query }) => query).filter((query) => fixture.paid.searches.includes(query)),
    pages: world.web.requests.filter((path) => fixture.paid.pages.includes(path)),
    hostedJobs: hosted.jobs.slice(fixture.hostedJobs.length).map(({ id }) => id),
    crmRows: crm.writes(),
  };
  return { ...services, fixture, runs: bot.app.runs, db: bot.app.db, paidAgain, askedAgain, settled, close };
}
