import { join } from "node:path";
import { startCrm } from "../../stand-ins/crm.ts";
import { startDiscord } from "../../stand-ins/discord/driver.ts";
import { startSlack } from "../../stand-ins/slack/driver.ts";
import { stockWorld } from "../../support/business.ts";
import { startBot } from "../../support/command.ts";
import { startWorld } from "../../support/world.ts";
import { a2a, mcp } from "./agents.ts";
import { chat } from "./chat.ts";
import { commandLine, settings } from "./command-line.ts";
import { routes } from "./web.ts";

export type Subject = Awaited<ReturnType<typeof startSubject>>;

const TOKEN = "a-token-for-this-test";

/** Uses a checkout as other programs would, and gives what they could come to depend on: one fact a line, sorted. */
export async function observeContract(checkout: string): Promise<string[]> {
  const subject = await startSubject(checkout);
  const { world, slack, discord, crm } = subject;
  try {
    const facts = await Promise.all([settings(subject), commandLine(subject), mcp(subject), served(subject)]);
    return [...new Set(facts.flat())].toSorted();
  } finally {
    await Promise.all([world.close(), slack.close(), discord.close(), crm.close()]);
  }
}

async function startSubject(checkout: string) {
  const limits = { rateLimits: false, deadlineMs: 120_000 };
  const [world, slack, discord, crm] = await Promise.all([
    startWorld(),
    startSlack({ mode: "http", ...limits }),
    startDiscord(limits),
    startCrm(),
  ]);
  const env = stockWorld(world);
  const businessHits = world.search.results;
  world.search.results = (query) => (/barrage|money/.test(query) ? ["/barrage", "/budget"] : businessHits(query));
  const exporter = slack.addUser();
  return { checkout, bin: join(checkout, "bin/footnote.js"), env, world, slack, discord, crm, exporter, token: TOKEN };
}

async function served(subject: Subject): Promise<string[]> {
  const { bin, env, world, slack, discord, crm, exporter } = subject;
  const own = { FOOTNOTE_CRM_USERS: exporter, FOOTNOTE_WEB_TOKEN: TOKEN, PUBLIC_URL: "https://footnote.example" };
  const bot = await startBot({ ...env, ...slack.env, ...discord.env, ...crm.env, ...own }, world.folder, bin);
  try {
    await Promise.all([slack.connected(bot.url), discord.connected(bot.url)]);
    const facts = await Promise.all([routes(bot.url, subject), a2a(bot.url, subject), chat(subject)]);
    return [...facts.flat(), `exit status ${(await bot.kill("SIGTERM")).status}: the bot is told to stop`];
  } finally {
    await bot.kill();
  }
}
