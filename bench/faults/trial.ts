import { setTimeout as sleep } from "node:timers/promises";
import { openDatabase, type Db, type StoreConfig } from "../../src/store/database.ts";
import { all } from "../../src/support/async.ts";
import type { Driver } from "../../test/contract/driver.ts";
import { startDiscord } from "../../test/stand-ins/discord/driver.ts";
import { startSlack } from "../../test/stand-ins/slack/driver.ts";
import { startBot } from "../../test/support/command.ts";
import { startWorld } from "../../test/support/world.ts";
import { seeded } from "../random.ts";
import { count, wasRefused, type Asked } from "./count.ts";
import type { Outages } from "./outages.ts";
import { script } from "./script.ts";

export interface TrialOptions {
  runs: number;
  seed: number;
  /** One kill and each outage once. Otherwise faults go on for as long as questions do. */
  short: boolean;
  /** Ends the trial early. */
  signal: AbortSignal;
}

/** The share of requests to each stand-in that get a 429, a 500 or a lost reply. */
const FAULT_RATE = 0.08;
const ASK_EVERY_MS = 800;
/** Between the end of one fault and the start of the next. */
const CALM_MS = { least: 2000, most: 9000 };
const DRAIN_MS = 240_000;
/**
 * A reply that left the server this shortly before a kill may not have been stored. No client can close that gap, so
 * such a call counts as in flight. The short form is a test, which a machine's speed must not decide.
 */
const IN_FLIGHT_MS = { full: 500, short: 2500 };

/** Makes runs while processes are killed, the database breaks and every stand-in fails now and then. */
export async function trial(
  { dataDir, databaseUrl }: StoreConfig,
  outages: Outages,
  { runs, seed, short, signal }: TrialOptions,
): Promise<Record<string, number>> {
  const random = seeded(seed);
  const world = await startWorld({ model: { speed: { baseMs: 200, tokensPerSecond: 2000 } } });
  // Acknowledgements get longer than the real three seconds, because several processes start at once on few cores.
  const options = { rateLimits: false, deadlineMs: 10_000 };
  const drivers: Driver[] = [await startSlack(options), await startDiscord(options)];
  const env = { ...world.env, ...drivers[0].env, ...drivers[1].env };
  const mostAsked = 5 * runs + 200;
  script(world, mostAsked);

  // With PostgreSQL no disk is shared: each process has a folder of its own.
  const storeOf = (index: number): Record<string, string> =>
    databaseUrl
      ? { DATABASE_URL: databaseUrl, FOOTNOTE_DATA_DIR: `${world.folder}/${index}` }
      : { FOOTNOTE_DATA_DIR: dataDir };
  const start = (index: number) => startBot({ ...env, ...storeOf(index) }, world.folder);
  const bots = await Promise.all(Array.from({ length: databaseUrl ? 3 : 1 }, (_, index) => start(index)));
  const tally: Record<string, number> = {
    "Requests that a stand-in failed": 0,
    "Must be 0: processes that crashed": 0,
  };
  const note = (name: string): number => (tally[name] = (tally[name] ?? 0) + 1);
  const fault = () => {
    if (random() >= FAULT_RATE) return null;
    note("Requests that a stand-in failed");
    return (["rate_limit", "server_error", "lost_reply"] as const)[Math.floor(random() * 3)];
  };
  world.model.chooseFault = fault;
  world.search.injectFaults(fault);
  for (const driver of drivers) driver.injectFaults((call) => (call === "other" ? null : fault()));

  const kills: number[] = [];
  async function kill(index: number): Promise<void> {
    const { status, stderr } = await bots[index].kill();
    if (status === null) return;
    note("Must be 0: processes that crashed");
    console.error(stderr.slice(-2000));
  }
  async function killOne(): Promise<void> {
    const index = Math.floor(random() * bots.length);
    kills.push(Date.now());
    await kill(index);
    bots[index] = await start(index);
  }

  const asked: Asked[] = [];
  let sent = 0;
  const accepted = (): number => asked.filter((each) => !wasRefused(each)).length;
  const wanted = (): boolean => accepted() < runs && sent < mostAsked && !signal.aborted;
  const state = { breaking: true };
  async function breakThings(): Promise<void> {
    const [killing, others] = [["Kills", killOne] as const, Object.entries(outages)];
    const round = short ? [...others, killing] : others.flatMap((outage) => [outage, killing]);
    for (let turn = 0; !signal.aborted && (turn < round.length || (!short && wanted())); turn += 1) {
      await sleep(CALM_MS.least + (short ? 0 : random() * (CALM_MS.most - CALM_MS.least)));
      const [name, inflict] = round[turn % round.length];
      note(name);
      await inflict();
    }
  }
  async function ask(): Promise<void> {
    for (; wanted() || (state.breaking && sent < mostAsked); await sleep(ASK_EVERY_MS)) {
      const driver = drivers[sent % 2];
      const [user, channel, tag] = [driver.addUser(), driver.addChannel(), `run${sent++}x`];
      // A command that nobody acknowledged is one that its asker saw fail, and is not owed.
      const act = await driver
        .connected("")
        .then(() => driver.research({ user, channel }, `How much did the Varnholm tidal barrage cost, ${tag}?`))
        .catch(() => null);
      if (act) asked.push({ driver, channel, tag, act });
      if (act && driver.name === "slack" && random() < 0.3) void act.redeliver().catch(() => undefined);
    }
  }

  let db: Db | undefined;
  try {
    await all([breakThings().finally(() => (state.breaking = false)), ask()]);
    db = await openDatabase({ dataDir, databaseUrl });
    const owed = db.selectFrom("deliveries").select("id").where("free_at", "is not", null);
    for (const deadline = Date.now() + DRAIN_MS; Date.now() < deadline && (await owed.execute()).length > 0;)
      await sleep(500, undefined, { signal });
    await Promise.all(bots.map((_, index) => kill(index)));
    const counted = await count(world, db, asked, { at: kills, inFlightMs: IN_FLIGHT_MS[short ? "short" : "full"] });
    return { ...tally, ...counted };
  } finally {
    await Promise.all(bots.map((bot) => bot.kill()));
    await Promise.all([db?.destroy(), world.close(), ...drivers.map((driver) => driver.close())]);
  }
}
