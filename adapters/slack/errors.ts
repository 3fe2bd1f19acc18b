import { WebAPIHTTPError, WebAPIPlatformError, WebAPIRateLimitedError } from "@slack/web-api";
import { PlatformError } from "../../src/chat/platform.ts";
import { clip } from "../../src/support/text.ts";

export const BOT_TOKEN_FIX =
  "copy the Bot User OAuth Token (xoxb-…) from the app's OAuth & Permissions page into SLACK_BOT_TOKEN";
export const APP_TOKEN_FIX =
  "make an app-level token (xapp-…) with the connections:write scope on the app's Basic Information page and put it in SLACK_APP_TOKEN";
export const SCOPE_FIX = "paste manifest.yml into the app's App Manifest page and reinstall the app";
export const NO_WAY_IN =
  "Slack has no way to reach Footnote: set SLACK_APP_TOKEN for Socket Mode, or SLACK_SIGNING_SECRET for HTTP.";

const INVITE = "Footnote is not in that conversation. Add it with /invite @Footnote, or ask it in a direct message.";
const BARRED = "Footnote is not allowed to post there. Ask an admin to allow it, or ask it in a direct message.";
const GONE = "The message or its thread was deleted.";
const NO_PERSON = "That person cannot be sent a direct message.";

const UNREACHABLE = new Map([
  ["channel_not_found", INVITE],
  ["not_in_channel", INVITE],
  ["method_not_supported_for_channel_type", INVITE],
  ["user_not_in_channel", "That person is not in the conversation."],
  ["is_archived", "That channel is archived. Ask in another one."],
  ["access_denied", BARRED],
  ["no_permission", BARRED],
  ["ekm_access_denied", BARRED],
  ["posting_to_channel_denied", BARRED],
  ["team_access_not_granted", BARRED],
  ["messages_tab_disabled", `Footnote's Messages tab is off: ${SCOPE_FIX}.`],
  ["message_not_found", GONE],
  ["thread_not_found", GONE],
  ["cannot_reply_to_message", "That message takes no replies. Ask with /research instead."],
  ["user_not_found", NO_PERSON],
  ["user_not_visible", NO_PERSON],
  ["user_disabled", NO_PERSON],
  ["cannot_dm_bot", NO_PERSON],
]);

const TRANSIENT = new Set([
  "fatal_error",
  "internal_error",
  "org_login_required",
  "rate_limited",
  "ratelimited",
  "request_timeout",
  "service_unavailable",
  "team_added_to_org",
]);

const BAD_TOKEN = new Set(["account_inactive", "invalid_auth", "not_authed", "token_expired", "token_revoked"]);

/** Slack's own name for a failure, such as `not_in_channel`. */
export function slackCode(error: unknown): string | null {
  if (error instanceof PlatformError) return slackCode(error.cause);
  if (!(error instanceof WebAPIPlatformError)) return null;
  // Only a single word counts as a code: for a reply that is not JSON, the SDK puts the whole body here.
  return /^\w+$/.test(error.data.error ?? "") ? error.data.error : null;
}

export function isTransient(code: string): boolean {
  return TRANSIENT.has(code);
}

export function isKind(error: unknown, kind: PlatformError["kind"]): error is PlatformError {
  return error instanceof PlatformError && error.kind === kind;
}

export function classify(cause: unknown): PlatformError {
  if (cause instanceof PlatformError) return cause;
  if (cause instanceof WebAPIRateLimitedError) {
    return new PlatformError("retry", "Slack asked Footnote to slow down.", {
      cause,
      retryAfterMs: cause.retryAfter * 1000,
    });
  }
  if (cause instanceof WebAPIHTTPError) {
    const kind = cause.statusCode === 400 || cause.statusCode === 413 ? "rejected" : "retry";
    return new PlatformError(kind, `Slack answered with status ${cause.statusCode}.`, { cause });
  }
  const code = slackCode(cause);
  if (code === null) return new PlatformError("retry", "Slack did not answer.", { cause });
  if (isTransient(code)) return new PlatformError("retry", `Slack is having trouble (${code}).`, { cause });
  // A bad token is retried, so that a finished brief is delivered once the host has set a new one.
  if (BAD_TOKEN.has(code)) {
    return new PlatformError("retry", `Slack turned down the bot token (${code}): ${BOT_TOKEN_FIX}.`, { cause });
  }
  if (code === "missing_scope") {
    return new PlatformError("unreachable", `Footnote lacks a Slack scope: ${SCOPE_FIX}.`, { cause });
  }
  const advice = code.startsWith("restricted_action") ? BARRED : UNREACHABLE.get(code);
  if (advice) return new PlatformError("unreachable", advice, { cause });
  return new PlatformError("rejected", `Slack refused the request (${clip(code, 80)}).`, { cause });
}
