import { setTimeout as sleep } from "node:timers/promises";
import { sql } from "kysely";
import { openDatabase } from "../../src/store/database.ts";
import { startDiscord } from "../../test/stand-ins/discord/driver.ts";
import { startSlack } from "../../test/stand-ins/slack/driver.ts";
import { runCommand, startBot } from "../../test/support/command.ts";
import { scratchLedger } from "../../src/research/runtime/context.ts";
import { runSettingsOf } from "../../src/app/configs.ts";
import { parseSettings } from "../../src/app/settings.ts";
import { articles, PAGE_BYTES } from "../articles.ts";
import { megabytesOf, startFullWorld } from "../stage.ts";
import { percentile, printTable, seconds } from "../table.ts";
import { timeRun } from "./timed-run.ts";
import { wordRanker } from "../../src/evidence/ranker.ts";
import { selectPassages } from "../../src/evidence/select.ts";

const REPEATS = 5;
const IDLE_MS = 15_000;

/** What Footnote itself takes, with stand-ins that answer at once. */
export async function measureOverhead(): Promise<void> {
  const help = await medianOf(async () => {
    const startedAt = performance.now();
    await runCommand(["--help"], {}, ".");
    return performance.now() - startedAt;
  });
  printTable([
    ["Footnote's own", "Measured"],
    ["`footnote --help`", seconds(help)],
    ["Idle bot with a model, on Slack", `${await idleMegabytes(await startSlack())} MB`],
    ["Idle bot with a model, on Discord", `${await idleMegabytes(await startDiscord())} MB`],
    ["Warm run, command to PDF", seconds(await warmRun({}))],
    ["The same with pages ten times the size", seconds(await warmRun({ pageScale: 10 }))],
    ["The same with 1,000 stored runs", seconds(await warmRun({ storedRuns: 1000 }))],
    ["The same with 10,000 stored runs", seconds(await warmRun({ storedRuns: 10_000 }))],
    ["Indexing and ranking 20 pages", seconds(await medianOf(async () => rankMs(20)))],
    ["Indexing and ranking 200 pages", seconds(await medianOf(async () => rankMs(200)))],
  ]);
}

async function medianOf(measure: () => Promise<number>): Promise<number> {
  const values = [];
  for (let repeat = 0; repeat < REPEATS; repeat += 1) values.push(await measure());
  return percentile(values, 0.5);
}

async function idleMegabytes(driver: Awaited<ReturnType<typeof startDiscord>>): Promise<number> {
  const world = await startFullWorld();
  const bot = await startBot({ ...world.env, ...driver.env }, world.folder);
  await sleep(IDLE_MS);
  const megabytes = megabytesOf(bot.child.pid);
  await bot.kill("SIGTERM");
  await Promise.all([driver.close(), world.close()]);
  return megabytes;
}

/** On Discord with its rate limits lifted, since waiting for those is not Footnote's own time. */
async function warmRun({ pageScale = 1, storedRuns = 0 }): Promise<number> {
  const world = await startFullWorld({
    pages: articles(40, 14 * pageScale),
    web: { pageBytes: PAGE_BYTES * pageScale },
  });
  const discord = await startDiscord({ rateLimits: false });
  const bot = await startBot({ ...world.env, ...discord.env }, world.folder);
  await discord.connected(bot.url);
  for (let warming = 0; warming < 3; warming += 1) await timeRun(world, discord);
  if (storedRuns > 0) await storeCopies(world.env.FOOTNOTE_DATA_DIR, storedRuns);
  const ms = await medianOf(async () => (await timeRun(world, discord)).pdfMs);
  await bot.kill("SIGTERM");
  await Promise.all([discord.close(), world.close()]);
  return ms;
}

/** Copies of a finished run with its events, spread over the last 90 days. */
async function storeCopies(dataDir: string, count: number): Promise<void> {
  const db = await openDatabase({ dataDir, databaseUrl: null });
  const run = await db.selectFrom("runs").selectAll().executeTakeFirstOrThrow();
  for (let copy = 0; copy < count; copy += 1) {
    const id = `copy-${copy}`;
    await db
      .insertInto("runs")
      .values({
        ...run,
        id,
        token: id,
        request_key: id,
        created_at: run.created_at - Math.floor((89 * 86_400_000 * copy) / count),
      })
      .execute();
    await sql`insert into events select ${id}, seq, key, at, body, null from events where run_id = ${run.id}`.execute(
      db,
    );
  }
  await db.destroy();
}

async function rankMs(pages: number): Promise<number> {
  const documents = articles(pages).map(({ path, title, text = "" }) => ({
    url: `https://news.example${path}`,
    title,
    published: null,
    retrievedAt: "",
    parts: [{ text, locator: null }],
    links: [],
  }));
  const startedAt = performance.now();
  await selectPassages(await scratchLedger({ settings: runSettingsOf(parseSettings({})) }, documents), wordRanker, {
    queries: ["What did the barrage cost?"],
    maxChars: 12_000,
    today: "2026-10-01",
    timeSensitive: false,
  });
  return performance.now() - startedAt;
}
