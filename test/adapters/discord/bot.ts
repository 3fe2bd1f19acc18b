import { randomUUID } from "node:crypto";
import { expect, onTestFinished } from "vitest";
import { createDiscord } from "../../../adapters/discord/platform.ts";
import type { Attempt, Inbox, Input, Message, Origin } from "../../../src/chat/platform.ts";
import { createLogger } from "../../../src/support/log.ts";
import { startDiscord, type DiscordDriver } from "../../stand-ins/discord/driver.ts";

export const text = (line: string): Message => ({ lines: [[line]] });

export const attempt = (key: string = randomUUID(), earlierAt: number | null = null): Attempt => ({
  key,
  earlierAt,
  memo: null,
  remember: async () => {},
});

export const configOf = ({ env }: DiscordDriver) => ({ token: env.DISCORD_TOKEN, apiUrl: env.DISCORD_API_URL });

export const silent = createLogger("silent", String);

export async function standIn(rateLimits = false) {
  const discord = await startDiscord({ rateLimits });
  onTestFinished(async () => {
    await discord.close();
    expect(discord.violations).toEqual([]);
  });
  return discord;
}

export async function connect(discord: DiscordDriver, inbox: Inbox) {
  const platform = createDiscord({ ...configOf(discord), log: silent });
  onTestFinished(() => platform.stop());
  await platform.start(inbox);
  await discord.connected("");
  return platform;
}

/** A stand-in with one person and one channel, and an adapter connected to it that records its inputs. */
export async function setUp({ inbox, rateLimits }: { inbox?: Inbox; rateLimits?: boolean } = {}) {
  const discord = await standIn(rateLimits);
  const user = discord.addUser({ name: "asker" });
  const channel = discord.addChannel();
  const received: { input: Input; origin: Origin }[] = [];
  const platform = await connect(discord, async (input, origin) => {
    received.push({ input, origin });
    return (await inbox?.(input, origin)) ?? null;
  });
  const placeIn = (id: string) => ({ workspace: discord.world.guildId, channel: id, thread: null });
  return {
    discord,
    platform,
    received,
    user,
    channel,
    where: { user, channel },
    place: placeIn(channel),
    placeIn,
    /** Resolves once the adapter has read the gateway's events so far. */
    caughtUp: () => discord.connected(""),
  };
}
