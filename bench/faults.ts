import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { openDatabase, type Db } from "../src/store/database.ts";
import type { Driver } from "../test/contract/driver.ts";
import { startDiscord } from "../test/stand-ins/discord/driver.ts";
import { plan, verdict } from "../test/stand-ins/model-script.ts";
import { startSlack } from "../test/stand-ins/slack/driver.ts";
import { startBot } from "../test/support/command.ts";
import { createDatabase } from "../test/support/postgres.ts";
import { PAGES, startWorld, type World } from "../test/support/world.ts";
import { seeded } from "./random.ts";
import { filesIn } from "./stage.ts";
import { printTable } from "./table.ts";

const { values } = parseArgs({
  options: { short: { type: "boolean" }, seed: { type: "string", default: "1" }, only: { type: "string" } },
});
const RUNS = values.short ? 12 : 100;
/** The share of requests to each stand-in that get a 429, a 500 or a lost reply. */
const FAULT_RATE = 0.08;
const ASK_EVERY_MS = 800;
const LIFE_MS = { least: 2000, most: 9000 };
const DRAIN_MS = 240_000;
/**
 * A reply that left the server this shortly before a kill may not have been stored. No client can close that gap, so
 * such a call counts as in flight. The short form is a test, which a machine's speed must not decide.
 */
const IN_FLIGHT_MS = values.short ? 2500 : 500;

interface Asked {
  driver: Driver;
  channel: string;
  tag: string;
}

/** `RUNS` runs while processes are killed at random and every stand-in fails now and then. True when all holds. */
async function trial(databaseUrl: string | null): Promise<Record<string, number>> {
  const random = seeded(Number(values.seed));
  const world = await startWorld({ model: { speed: { baseMs: 200, tokensPerSecond: 2000 } } });
  // Acknowledgements get longer than the real three seconds, because several processes start at once on few cores.
  const options = { rateLimits: false, deadlineMs: 10_000 };
  const drivers: Driver[] = [await startSlack(options), await startDiscord(options)];
  const env = {
    ...world.env,
    ...drivers[0].env,
    ...drivers[1].env,
    ...(databaseUrl ? { DATABASE_URL: databaseUrl } : {}),
  };
  const db = await openDatabase({ dataDir: world.env.FOOTNOTE_DATA_DIR, databaseUrl });
  script(world);

  // With PostgreSQL no disk is shared: each process has a folder of its own.
  const start = (index: number) =>
    startBot(databaseUrl ? { ...env, FOOTNOTE_DATA_DIR: `${world.folder}/${index}` } : env, world.folder);
  const bots = await Promise.all(Array.from({ length: databaseUrl ? 3 : 1 }, (_, index) => start(index)));
  const kills: number[] = [];
  let faults = 0;
  const fault = () =>
    random() < FAULT_RATE
      ? ((faults += 1), (["rate_limit", "server_error", "lost_reply"] as const)[Math.floor(random() * 3)])
      : null;
  world.model.chooseFault = fault;
  world.search.injectFaults(fault);
  for (const driver of drivers) driver.injectFaults((call) => (call === "other" ? null : fault()));

  const asked: Asked[] = [];
  const state = { asking: true };
  const killing = (async () => {
    while (state.asking) {
      await sleep(LIFE_MS.least + random() * (LIFE_MS.most - LIFE_MS.least));
      const index = Math.floor(random() * bots.length);
      kills.push(Date.now());
      await bots[index].kill();
      bots[index] = await start(index);
    }
  })();
  try {
    for (let index = 0; asked.length < RUNS && index < 5 * RUNS; index += 1) {
      const driver = drivers[index % 2];
      const [user, channel, tag] = [driver.addUser(), driver.addChannel(), `run${index}x`];
      // A command that nobody acknowledged is one that its asker saw fail, and is not owed.
      const act = await driver
        .connected("")
        .then(() => driver.research({ user, channel }, `How much did the Varnholm tidal barrage cost, ${tag}?`))
        .catch(() => null);
      if (act) asked.push({ driver, channel, tag });
      if (act && driver.name === "slack" && random() < 0.3) void act.redeliver().catch(() => undefined);
      await sleep(ASK_EVERY_MS);
    }
    state.asking = false;
    await killing;
    const owed = db.selectFrom("deliveries").select("id").where("free_at", "is not", null);
    for (const deadline = Date.now() + DRAIN_MS; Date.now() < deadline && (await owed.execute()).length > 0;)
      await sleep(500);
    return {
      "Runs acknowledged": asked.length,
      Kills: kills.length,
      "Faults injected": faults,
      ...(await count(world, db, asked, kills)),
    };
  } finally {
    state.asking = false;
    await killing;
    await Promise.all(bots.map((bot) => bot.kill()));
    await Promise.all([db.destroy(), world.close(), ...drivers.map((driver) => driver.close())]);
  }
}

/** Every other run climbs all three rungs. Each call of a run differs from its others, so that a repeat can be told. */
function script(world: World): void {
  const tagIn = (text: string): string => /run\d+x/.exec(text)?.[0] ?? "";
  // The pages name every tag, so that a run which has to fall back on quotations finds its question's words in them.
  const tags = Array.from({ length: 5 * RUNS }, (_, index) => `run${index}x`).join(" ");
  world.web.setPages(PAGES.map((page, index) => (index === 1 ? { ...page, text: `${page.text}\n${tags}` } : page)));
  world.search.results = (query) =>
    /eel/.test(query) ? ["/eels"] : /dredg/.test(query) ? ["/dredging"] : ["/barrage", "/budget"];
  world.model.script((prompt) => {
    const tag = tagIn(prompt.question);
    if (prompt.agent === "planner")
      return plan(prompt, { subQuestions: [`eel numbers ${tag}`, `barrage budget ${tag}`] });
    if (prompt.agent === "judge" && /[0-4]x/.test(tag))
      return verdict(prompt.input.includes("Eel numbers") ? 0.75 : 0.5, [`dredging ${tag}`]);
    // The checker is not shown the question, so the tag has to reach it in a sentence.
    const [{ id }] = prompt.passages.length > 0 ? prompt.passages : [{ id: "" }];
    const sentences = [
      { cite: [id], text: `This is the ${prompt.sections[0]} of ${tag}.`, kind: "fact", formula: null },
    ];
    const content = (key: string): unknown[] =>
      key === "summary" ? sentences : [{ type: "paragraph", columns: [], sentences }];
    return prompt.agent === "analyst"
      ? Object.fromEntries(prompt.sections.map((key, index) => [key, index === 0 ? content(key) : []]))
      : undefined;
  });
}

async function count(
  world: World,
  db: Db,
  asked: readonly Asked[],
  kills: readonly number[],
): Promise<Record<string, number>> {
  const runs = await db.selectFrom("runs").select(["question", "status"]).execute();
  const verdictsOf = await db
    .selectFrom("events")
    .innerJoin("runs", "runs.id", "run_id")
    .select("question")
    .where("key", "like", "%verdict")
    .execute();
  const runsOf = ({ tag }: Asked) => runs.filter(({ question }) => question.includes(tag));
  const ended = ({ driver, channel }: Asked): boolean =>
    driver.messages(channel)[0]?.buttons.includes("Stop") === false;
  const delivered = (run: Asked): boolean => ended(run) && filesIn(run.driver, run.channel, "brief.pdf").length > 0;
  // A search whose reply is lost twice is given up, and the asker is told so.
  const toldOfFailure = (run: Asked): boolean => ended(run) && runsOf(run)[0]?.status === "failed";

  const calls = [
    ...world.model.calls.map(({ instructions, input, startedAt, answeredAt }) => ({
      key: instructions + input,
      startedAt,
      answeredAt,
    })),
    ...world.search.calls
      .filter(({ billed }) => billed)
      .map(({ query, answeredAt }) => ({ key: query, startedAt: answeredAt ?? 0, answeredAt })),
  ];
  const earlier = (index: number) => calls.slice(0, index).filter(({ key }) => key === calls[index].key);
  const finished = ({ startedAt, answeredAt }: (typeof calls)[number]): boolean =>
    answeredAt !== null &&
    !kills.some((killedAt) => killedAt > startedAt - IN_FLIGHT_MS && killedAt < answeredAt + IN_FLIGHT_MS);
  for (const run of asked.filter(toldOfFailure))
    console.error(`Failed: ${run.driver.messages(run.channel)[0].text.replaceAll("\n", " ")}`);
  const paidTwice = calls.filter((_, index) => earlier(index).some(finished));
  const doubled = asked.flatMap(({ driver, channel, tag }) => {
    const kinds = driver
      .messages(channel)
      .map(({ thread, text, files }) => (thread ? (files[0]?.name ?? /^Round \d/.exec(text)?.[0] ?? text) : "root"));
    // Two judgments can agree to the letter, so only a message beyond those that the log calls for is a double.
    const verdicts = verdictsOf.filter(({ question }) => question.includes(tag)).length;
    const others = kinds.filter((kind) => !kind.startsWith("Judge"));
    return [
      ...others.filter((kind, index) => others.indexOf(kind) < index),
      ...kinds.filter((kind) => kind.startsWith("Judge")).slice(verdicts),
    ].map((kind) => `${driver.name} ${tag}: ${kind}`);
  });
  for (const offender of [...doubled, ...paidTwice.map(({ key }) => key.slice(-160))].slice(0, 10))
    console.error(`Twice: ${offender}`);
  return {
    "Briefs delivered": asked.filter(delivered).length,
    "Ended with a failure shown in the thread": asked.filter(toldOfFailure).length,
    "Calls in flight that were repeated": calls.filter((_, index) => earlier(index).length === 1).length,
    "Repeats shown in traces": (
      await db.selectFrom("events").select("seq").where("key", "like", "% repeated").execute()
    ).length,
    "Must be 0: runs lost": asked.filter((run) => !delivered(run) && !toldOfFailure(run)).length,
    "Must be 0: runs doubled": asked.filter((run) => runsOf(run).length > 1).length,
    "Must be 0: messages or files doubled": doubled.length,
    "Must be 0: finished calls repeated": paidTwice.length,
    "Must be 0: calls made a third time": calls.filter((_, index) => earlier(index).length > 1).length,
  };
}

const results = new Map<string, Record<string, number>>();
if (values.only !== "postgres") results.set("SQLite", await trial(null));
if (values.only !== "sqlite" && process.env.TEST_DATABASE_URL) {
  const database = await createDatabase(process.env.TEST_DATABASE_URL);
  results.set("PostgreSQL, three workers", await trial(database.url).finally(() => database.drop()));
} else if (values.only !== "sqlite") {
  console.log("Set TEST_DATABASE_URL to a PostgreSQL server to try three workers as well.\n");
}
const columns = [...results.values()];
printTable([
  ["", ...results.keys()],
  ...Object.keys(columns[0]).map((measure) => [measure, ...columns.map((column) => column[measure])]),
]);
const broken = columns.some(
  (column) =>
    column["Runs acknowledged"] < RUNS ||
    Object.entries(column).some(([measure, value]) => measure.startsWith("Must be 0") && value > 0),
);
process.exitCode = broken ? 1 : 0;
