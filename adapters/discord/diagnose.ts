import { PermissionsBitField, REST, Routes } from "discord.js";
import { z } from "zod";
import { setupError } from "./errors.ts";
import { ALL_USED, inviteUrl, missing } from "./permissions.ts";
import { createTransport } from "./transport.ts";

const Application = z.object({
  id: z.string(),
  name: z.string(),
  bot_public: z.boolean().optional(),
  interactions_endpoint_url: z.string().nullish(),
});
const Servers = z.array(z.object({ name: z.string(), permissions: z.string() }));

/** In this order, because the portal refuses to make a bot private while it has an install link. */
export const MAKE_PRIVATE = "under Installation set Install Link to None and save, then under Bot turn off Public Bot";

interface Config {
  token: string;
  apiUrl: string;
}

interface Finding {
  ok: boolean;
  note?: boolean;
  text: string;
}

/** Over REST alone: a gateway session would use up one of the day's logins, and receive people's commands. */
async function get<T>({ token, apiUrl }: Config, route: `/${string}`, shape: z.ZodType<T>): Promise<T> {
  const rest = new REST({ ...createTransport(apiUrl).options, hashSweepInterval: 0, handlerSweepInterval: 0 });
  try {
    const parsed = shape.safeParse(await rest.setToken(token.replace(/^Bot\s+/i, "")).get(route));
    if (!parsed.success) throw new Error("the reply was not Discord's");
    return parsed.data;
  } catch (error) {
    throw setupError(error);
  }
}

/** Rejects with a `FootnoteError` that names the fix. */
export async function inviteUrlFor(config: Config): Promise<string> {
  return inviteUrl((await get(config, Routes.currentApplication(), Application)).id);
}

export async function diagnoseDiscord(config: Config): Promise<Finding[]> {
  const findings: Finding[] = [];
  try {
    const application = await get(config, Routes.currentApplication(), Application);
    const invite = inviteUrl(application.id);
    findings.push({ ok: true, text: `Discord accepts DISCORD_TOKEN, for the application ${application.name}.` });
    if (application.interactions_endpoint_url) {
      findings.push({
        ok: false,
        text: "Discord sends commands to a web address instead of to Footnote: clear Interactions Endpoint URL under General Information in the Developer Portal.",
      });
    }
    if (application.bot_public) {
      const text = `The bot is public, so anyone can add it to a server and spend your budget: in the Developer Portal, ${MAKE_PRIVATE}.`;
      findings.push({ ok: true, note: true, text });
    }
    const servers = await get(config, Routes.userGuilds(), Servers);
    if (servers.length === 0) findings.push({ ok: false, text: `The bot is in no server yet: add it with ${invite}` });
    for (const { name, permissions } of servers) {
      const lacking = missing(new PermissionsBitField(BigInt(permissions)), ALL_USED);
      findings.push({
        ok: !lacking,
        text: lacking
          ? `In ${name} the bot lacks ${lacking}: grant that to its role under Server Settings, Roles, or add it again with ${invite}`
          : `In ${name} the bot's roles have every permission that it needs.`,
      });
    }
  } catch (error) {
    findings.push({ ok: false, text: setupError(error).message });
  }
  return findings;
}
