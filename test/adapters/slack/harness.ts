import { getRequestListener } from "@hono/node-server";
import { pino } from "pino";
import { onTestFinished } from "vitest";
import { createSlack } from "../../../adapters/slack/platform.ts";
import type { Attempt, Inbox, Input, Message, Origin } from "../../../src/chat/platform.ts";
import { listen } from "../../stand-ins/http.ts";
import { startSlack } from "../../stand-ins/slack/driver.ts";

export const says = (text: string): Message => ({ lines: [[text]] });

let attempts = 0;

/** A first attempt. `again()` gives the one that follows it, as delivery would after a failure. */
export function attempt(): Attempt & { again(): Attempt } {
  const startedAt = Date.now();
  let memo: string | null = null;
  const remember = async (value: string) => void (memo = value);
  const first = { key: `key-${++attempts}`, earlierAt: null, memo, remember };
  return { ...first, again: () => ({ ...first, earlierAt: startedAt, memo }) };
}

/** A stand-in with one person and one channel, and no bot yet. */
export async function standIn(options?: Parameters<typeof startSlack>[0]) {
  const slack = await startSlack(options);
  onTestFinished(() => slack.close());
  const warnings: string[] = [];
  const config = {
    botToken: slack.env.SLACK_BOT_TOKEN,
    appToken: slack.env.SLACK_APP_TOKEN,
    signingSecret: slack.env.SLACK_SIGNING_SECRET,
    apiUrl: slack.env.SLACK_API_URL,
    pacing: options?.rateLimits,
    log: pino({ level: "warn" }, { write: (line) => void warnings.push(line) }),
  };
  const user = slack.addUser({ name: "asker" });
  const channel = slack.addChannel();
  const place = { workspace: slack.workspace, channel, thread: null };
  return { slack, config, warnings, user, channel, place, where: { user, channel } };
}

/** The adapter, connected. Its inbox records each input and then asks `inbox.answer`. */
export async function connect(options?: Parameters<typeof startSlack>[0]) {
  const world = await standIn(options);
  const bot = createSlack(world.config);
  const inbox = { got: [] as { input: Input; origin: Origin }[], answer: (async () => null) as Inbox };
  await bot.start((input, origin) => {
    inbox.got.push({ input, origin });
    return inbox.answer(input, origin);
  });
  const web = bot.handle && (await listen(getRequestListener(bot.handle, { overrideGlobalObjects: false })));
  onTestFinished(async () => {
    await bot.stop();
    await web?.close();
  });
  await world.slack.connected(web?.url ?? "");
  return { ...world, bot, inbox };
}
