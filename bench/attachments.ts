import { randomBytes, randomUUID } from "node:crypto";
import { once } from "node:events";
import { request, type IncomingMessage } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import type { Driver, TestFile } from "../test/contract/driver.ts";
import { startDiscord } from "../test/stand-ins/discord/driver.ts";
import { startSlack } from "../test/stand-ins/slack/driver.ts";
import { startBot } from "../test/support/command.ts";
import { buildPdf } from "../test/support/pdf-files.ts";
import { QUESTION } from "../test/support/world.ts";
import { filesIn, megabytesOf, startFullWorld, waitFor } from "./stage.ts";
import { percentile, printTable } from "./table.ts";

const LIMITS = { ackMs: 1000, megabytes: 700 };
const ROWS = 40_000;
const PDF_BYTES = 24.5 * 2 ** 20;
const COMMAND_EVERY_MS = 200;
const BRIEF_MS = 600_000;
const COSTS_BY_YEAR = [1, 2, 3, 4].map((number) => ({
  sheet: number,
  where: [],
  groupBy: [{ column: "Year", first: null }],
  aggregate: "sum",
  column: "Barrage cost",
  times: null,
  order: "descending",
  limit: 5,
}));

interface Stage {
  slack: Driver;
  discord: Driver;
  url: string;
}

/** Asks with the files, and resolves with the brief's trace. */
type Asking = (stage: Stage, files: TestFile[]) => Promise<string>;

const five = (make: (index: number) => TestFile): TestFile[] => [1, 2, 3, 4, 5].map(make);

function sheet(index: number): TestFile {
  const rows = Array.from(
    { length: ROWS },
    (_, row) => `S${index}-${row},${2000 + (row % 26)},${(row * 7919) % 99_991}`,
  );
  return { name: `costs-${index}.csv`, bytes: Buffer.from(["Sluice,Year,Barrage cost", ...rows].join("\n")) };
}

/** Forty pages of text. The rest is a stream that cannot be compressed, as a report's pictures cannot. */
function report(index: number): TestFile {
  const page = (number: number): string[] =>
    Array.from(
      { length: 40 },
      (_, line) => `Sluice ${index}-${number}-${line} of the barrage cost ${line + 3} million.`,
    );
  const text = Buffer.from(buildPdf(Array.from({ length: 40 }, (_, number) => page(number)))).toString("latin1");
  const table = text.indexOf("xref\n");
  const size = Math.floor(PDF_BYTES - text.length);
  const body = Buffer.concat([
    Buffer.from(`${text.slice(0, table)}999 0 obj\n<< /Length ${size} >>\nstream\n`, "latin1"),
    randomBytes(size),
    Buffer.from("\nendstream\nendobj\n"),
  ]);
  const end = text.slice(table).replace(/startxref\n\d+/, `startxref\n${body.length}`);
  return { name: `report-${index}.pdf`, bytes: Buffer.concat([body, Buffer.from(end, "latin1")]) };
}

const inChat =
  (platform: "slack" | "discord"): Asking =>
  async ({ [platform]: driver }, files) => {
    const where = { user: driver.addUser(), channel: driver.addChannel() };
    await driver.say(where, QUESTION, { mention: true, files });
    const message = await waitFor("a trace", () => filesIn(driver, where.channel, "trace.html")[0], BRIEF_MS);
    return Buffer.from(message.files[0].bytes).toString();
  };

/** The form is written piece by piece. `FormData` would copy the files and hold up the stand-ins in this process. */
const onThePage: Asking = async ({ url }, files) => {
  const boundary = randomUUID();
  const post = request(url, {
    method: "POST",
    headers: { "content-type": `multipart/form-data; boundary=${boundary}` },
  });
  const head = (names: string): string => `\r\n--${boundary}\r\nContent-Disposition: form-data; ${names}\r\n\r\n`;
  post.write(head('name="question"') + QUESTION);
  for (const { name, bytes } of files)
    for (const piece of [head(`name="files"; filename="${name}"`), bytes]) post.write(piece);
  const [answer] = (await once(post.end(`\r\n--${boundary}--\r\n`), "response")) as [IncomingMessage];
  if (answer.resume().statusCode !== 303) throw new Error(`The page answered ${answer.statusCode}.`);
  const page = new URL(answer.headers.location ?? "", url).href;
  // The stream of events ends with the run.
  await (await fetch(`${page}/events`, { signal: AbortSignal.timeout(BRIEF_MS) })).text();
  return (await fetch(`${page}/trace`)).text();
};

const threeAtOnce: Asking = async (stage, files) =>
  (await Promise.all([1, 2, 3].map(() => onThePage(stage, files)))).join("");

const CASES: [name: string, make: typeof sheet, ask: Asking][] = [
  ["Five CSV files of 40,000 rows, in Slack", sheet, inChat("slack")],
  ["Five PDFs of 24.5 MB, in Slack", report, inChat("slack")],
  ["Five PDFs of 24.5 MB, in Discord", report, inChat("discord")],
  ["Five PDFs of 24.5 MB, on the web page", report, onThePage],
  ["Three such posts at once", report, threeAtOnce],
];

/** One case on a bot of its own, while commands that read the database arrive on both platforms. */
async function measure(files: TestFile[], ask: Asking, env: Record<string, string>) {
  const world = await startFullWorld({ model: { record: false } });
  world.model.script(({ agent }) => (agent === "querier" ? { sheetQueries: COSTS_BY_YEAR } : undefined), {
    optional: true,
  });
  const options = { rateLimits: false, deadlineMs: 60_000 };
  const [slack, discord] = [await startSlack(options), await startDiscord(options)];
  const bot = await startBot({ ...world.env, ...slack.env, ...discord.env, ...env }, world.folder);
  try {
    const stage = { slack, discord, url: bot.url };
    await Promise.all([slack.connected(bot.url), discord.connected(bot.url)]);
    // A first run loads the code that runs need, so that the growth is that of the files.
    await onThePage(stage, []);
    const before = megabytesOf(bot.child.pid);
    const places = [slack, discord].map((driver) => ({ driver, user: driver.addUser(), channel: driver.addChannel() }));
    const acts: Promise<{ ackMs: number }>[] = [];
    const commands = setInterval(() => {
      const { driver, ...where } = places[acts.length % 2];
      acts.push(
        driver
          .manage(where, "usage")
          .catch((error: unknown) => (console.error(`${driver.name}: ${String(error)}`), { ackMs: Infinity })),
      );
    }, COMMAND_EVERY_MS);
    await sleep(COMMAND_EVERY_MS);
    const trace = await ask(stage, files).finally(() => clearInterval(commands));
    return {
      acks: (await Promise.all(acts)).map(({ ackMs }) => Math.round(ackMs)),
      before,
      peak: megabytesOf(bot.child.pid, "VmHWM"),
      read: files.filter(({ name }) => trace.includes(name) && !trace.includes(`${name} was not used`)).length,
    };
  } finally {
    await bot.kill("SIGTERM");
    await Promise.all([world.close(), slack.close(), discord.close()]);
  }
}

/** True when every case keeps within `LIMITS`. `env` is given to each bot, and `only` picks cases by a word of their name. */
export async function attachments(database: string, env: Record<string, string>, only = ""): Promise<boolean> {
  const rows = [
    [`Attachments, on ${database}`, "Files read", "Acknowledgement: median / longest", "The process: before / peak"],
  ];
  let passed = true;
  for (const [name, make, ask] of CASES.filter(([each]) => each.includes(only))) {
    const { acks, before, peak, read } = await measure(five(make), ask, env);
    const longest = Math.max(...acks);
    rows.push([name, `${read} of 5`, `${percentile(acks, 0.5)} ms / ${longest} ms`, `${before} MB / ${peak} MB`]);
    passed &&= read === 5 && longest < LIMITS.ackMs && peak < LIMITS.megabytes;
  }
  printTable(rows);
  return passed;
}
