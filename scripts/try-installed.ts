/** Tries an installed `footnote` command against the stand-ins, from a folder outside the checkout. */
import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";
import { startDiscord } from "../test/stand-ins/discord/driver.ts";
import { startSlack } from "../test/stand-ins/slack/driver.ts";
import { pdfText } from "../test/support/pdf-text.ts";
import { QUESTION, startWorld } from "../test/support/world.ts";

/** Only ends a command that hangs. */
const DEADLINE_MS = 180_000;

const footnote = process.argv[2];
assert(footnote, "Give the path of the installed command.");
const [world, slack, discord] = await Promise.all([startWorld(), startSlack(), startDiscord()]);
const { PATH, HOME } = process.env;
const env = { PATH, HOME, ...world.env, ...slack.env, ...discord.env };
const options = { cwd: world.folder, env, timeout: DEADLINE_MS };

async function tryAsk(command: string): Promise<void> {
  await promisify(execFile)(command, ["ask", QUESTION, "--out", "out"], options);
  assert.match(await pdfText(await readFile(join(world.folder, "out", "report.pdf"))), /€412 million/);
  console.log("footnote ask wrote its PDF.");
}

/** The link that creates the Slack app is made from manifest.yml, which has to be in the package. */
async function tryInit(command: string): Promise<void> {
  const running = promisify(execFile)(command, ["init"], options);
  running.child.stdin?.end("\n\n1\n\n\n");
  assert.match((await running).stdout, /manifest_yaml=.*research/);
  console.log("footnote init gave the Slack link.");
}

async function tryBot(command: string): Promise<void> {
  const bot = spawn(command, [], { ...options, stdio: ["ignore", "pipe", "inherit"] });
  const exited = once(bot, "exit");
  try {
    let greeting = "";
    for await (const line of createInterface(bot.stdout)) {
      greeting += `${line}\n`;
      if (line.includes("listening on")) break;
    }
    assert.match(greeting, /Slack: connected[^]*Discord: connected[^]*listening on/);
    const url = /listening on (\S+)/.exec(greeting)?.[1];
    for (const path of ["/", "/.well-known/agent-card.json"])
      assert.match(await (await fetch(`${url}${path}`)).text(), /Footnote/, `${path} was not served`);
  } finally {
    bot.kill("SIGTERM");
  }
  assert.deepEqual(await exited, [0, null]);
  console.log("footnote connected to Slack and Discord, served its page and stopped cleanly.");
}

try {
  await tryAsk(footnote);
  await tryInit(footnote);
  await tryBot(footnote);
} finally {
  await Promise.all([world.close(), slack.close(), discord.close()]);
}
