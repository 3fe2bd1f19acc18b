import { DiscordAPIError, RESTJSONErrorCodes as Code } from "discord.js";
import { PlatformError } from "../../src/chat/platform.ts";
import { FootnoteError, messageOf } from "../../src/support/errors.ts";

export const TOKEN_REJECTED =
  "Discord rejected DISCORD_TOKEN: open your application at https://discord.com/developers/applications, choose Bot, then Reset Token, and set the new one.";

export const CANNOT_SEE =
  "Footnote cannot see that channel: ask a server admin to add the bot to the server and grant it View Channel there.";

const UNREACHABLE: Record<number | string, string> = {
  [Code.UnknownChannel]: "That channel or thread has been deleted: ask again somewhere else.",
  [Code.UnknownMessage]: "That message has been deleted: ask again.",
  [Code.MissingAccess]: CANNOT_SEE,
  [Code.MissingPermissions]:
    "Footnote may not post there: ask a server admin to grant it Send Messages, Send Messages in Threads, Attach Files and Read Message History.",
  [Code.CannotSendMessagesToThisUser]:
    "Footnote cannot send that person a direct message: they can allow Direct Messages in the server's Privacy Settings.",
  [Code.CannotSendMessagesInNonTextChannel]: "That channel takes no messages: choose a text channel or a forum post.",
  [Code.ThreadLocked]: "That thread is locked: ask a moderator to unlock it, or ask again somewhere else.",
};

export function hasCode(error: unknown, ...codes: number[]): boolean {
  return error instanceof DiscordAPIError && codes.includes(Number(error.code));
}

/** The SDK's errors are not kept as causes: they hold the request, with its files and any interaction token. */
export function classify(error: unknown): PlatformError {
  if (error instanceof PlatformError) return error;
  // A rate limit or a rejected token. What waits to be sent can still go once the host has set a new one.
  if (error instanceof FootnoteError) {
    return new PlatformError("retry", error.message, { retryAfterMs: error.retryAfterMs });
  }
  if (!(error instanceof DiscordAPIError)) {
    return new PlatformError("retry", `Discord did not answer (${messageOf(error)}).`);
  }
  const advice = UNREACHABLE[error.code];
  if (advice) return new PlatformError("unreachable", advice);
  const reason = error.message.replace(/\s+/g, " ");
  if (error.status === 403 || error.status === 404) {
    return new PlatformError("unreachable", `Discord keeps Footnote out of there (${reason}): ask somewhere else.`);
  }
  if (hasCode(error, Code.OpeningDirectMessagesTooFast)) return new PlatformError("retry", reason);
  return new PlatformError("rejected", `Discord refused the request (${reason}).`);
}

/** For start-up and `doctor`, where the reader is the host. */
export function setupError(error: unknown): FootnoteError {
  if (error instanceof FootnoteError) return error;
  return new FootnoteError(
    "unavailable",
    `Footnote could not connect to Discord (${messageOf(error)}): check the network, DISCORD_TOKEN and DISCORD_API_URL.`,
  );
}
