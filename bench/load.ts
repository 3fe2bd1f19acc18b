import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import pLimit from "p-limit";
import type { Driver } from "../test/contract/driver.ts";
import { startDiscord } from "../test/stand-ins/discord/driver.ts";
import { startSlack } from "../test/stand-ins/slack/driver.ts";
import { startBot } from "../test/support/command.ts";
import { createDatabase } from "../test/support/postgres.ts";
import { QUESTION } from "../test/support/world.ts";
import { articles } from "./articles.ts";
import { attachments } from "./attachments.ts";
import { filesIn, megabytesOf, startFullWorld, waitFor } from "./stage.ts";
import { percentile, printTable, seconds } from "./table.ts";

const BURST = { commands: 200, overMs: 4000, channels: 40 };
const DELIVERY_MS = 900_000;

const { values } = parseArgs({
  options: { only: { type: "string" }, case: { type: "string" }, runs: { type: "string", default: "2000" } },
});

/** Commands arrive evenly at a bot that has just started, half on each platform, with the platforms' rate limits on. */
async function burst(): Promise<boolean> {
  const world = await startFullWorld({ model: { record: false } });
  const drivers: Driver[] = [await startSlack(), await startDiscord()];
  const bot = await startBot({ ...world.env, ...drivers[0].env, ...drivers[1].env }, world.folder);
  try {
    await Promise.all(drivers.map((driver) => driver.connected(bot.url)));
    const places = Array.from({ length: BURST.channels }, (_, index) => {
      const driver = drivers[index % 2];
      return { driver, channel: driver.addChannel(), user: driver.addUser() };
    });
    const startedAt = Date.now();
    const acks = await Promise.all(
      Array.from({ length: BURST.commands }, async (_, index) => {
        await sleep((index * BURST.overMs) / BURST.commands);
        const { driver, ...where } = places[index % places.length];
        return (await driver.research(where, `${QUESTION} (${index})`)).ackMs;
      }),
    );
    const count = (name: string): number =>
      places.reduce((sum, { driver, channel }) => sum + filesIn(driver, channel, name).length, 0);
    const working = (): boolean =>
      places.some(({ driver, channel }) => driver.messages(channel).some(({ buttons }) => buttons.includes("Stop")));
    while (Date.now() - startedAt < DELIVERY_MS && (count("trace.html") < BURST.commands || working()))
      await sleep(1000);

    const violations = drivers.flatMap((driver) => driver.violations);
    const [p99, longest, peak] = [percentile(acks, 0.99), Math.max(...acks), megabytesOf(bot.child.pid, "VmHWM")];
    printTable([
      [`${BURST.commands} commands in ${seconds(BURST.overMs)}`, "Measured"],
      [
        "Acknowledgement: median / p99 / longest",
        [percentile(acks, 0.5), p99, longest].map((ms) => `${Math.round(ms)} ms`).join(" / "),
      ],
      ["PDFs delivered", `${count("brief.pdf")} in ${seconds(Date.now() - startedAt)}`],
      ["Requests that a platform would have refused", violations.length],
      ["The Node process at its peak", `${peak} MB`],
    ]);
    for (const violation of violations.slice(0, 5)) console.log(violation);
    return (
      p99 < 250 && longest < 1000 && count("brief.pdf") === BURST.commands && violations.length === 0 && peak < 600
    );
  } finally {
    await bot.kill("SIGTERM");
    await Promise.all([world.close(), ...drivers.map((driver) => driver.close())]);
  }
}

/** Quick runs over short pages through Discord, with its rate limits lifted, eight at a time. */
async function soak(runs: number): Promise<boolean> {
  const world = await startFullWorld({ pages: articles(200, 2), web: { pageBytes: 5000 }, model: { record: false } });
  const discord = await startDiscord({ rateLimits: false, deadlineMs: 60_000 });
  const bot = await startBot({ ...world.env, ...discord.env }, world.folder);
  try {
    await discord.connected(bot.url);
    const user = discord.addUser();
    const limited = pLimit(8);
    const samples: number[] = [];
    await Promise.all(
      Array.from({ length: runs }, (_, index) =>
        limited(async () => {
          const channel = discord.addChannel();
          await discord.research({ user, channel }, `${QUESTION} (${index})`, { depth: "quick" });
          await waitFor("a trace", () => filesIn(discord, channel, "trace.html")[0]);
          samples.push(megabytesOf(bot.child.pid));
        }),
      ),
    );
    const fifths = [0, 1, 2, 3, 4].map((fifth) =>
      percentile(samples.slice((fifth * runs) / 5, ((fifth + 1) * runs) / 5), 0.5),
    );
    printTable([
      [`${runs} runs`, "Measured"],
      ["Median memory in each fifth of them", `${fifths.join(", ")} MB`],
    ]);
    return fifths[4] < 1.1 * fifths[1];
  } finally {
    await bot.kill("SIGTERM");
    await Promise.all([world.close(), discord.close()]);
  }
}

/** With TEST_DATABASE_URL, on PostgreSQL as well, whose driver copies bytes in other ways than SQLite's. */
async function largeFiles(): Promise<boolean> {
  const onSqlite = await attachments("SQLite", {}, values.case);
  if (!process.env.TEST_DATABASE_URL) return onSqlite;
  const database = await createDatabase(process.env.TEST_DATABASE_URL);
  return (
    (await attachments("PostgreSQL", { DATABASE_URL: database.url }, values.case).finally(() => database.drop())) &&
    onSqlite
  );
}

const PARTS = { burst, attachments: largeFiles, soak: () => soak(Number(values.runs)) };
const chosen = Object.entries(PARTS).filter(([name]) => (values.only ?? name) === name);
if (chosen.length === 0) throw new Error(`--only takes one of ${Object.keys(PARTS).join(", ")}.`);
for (const [, part] of chosen) if (!(await part())) process.exitCode = 1;
