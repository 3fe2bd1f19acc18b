import { z } from "zod";
import { PlatformError, type Attempt, type Place } from "../../src/chat/platform.ts";
import type { NamedBytes } from "../../src/sources/types.ts";
import { sleep } from "../../src/support/async.ts";
import { retryAfterMs } from "../../src/support/errors.ts";
import type { Api } from "./api.ts";
import { classify, isKind, slackCode } from "./errors.ts";
import { joining } from "./outbound.ts";

const TRANSFER_TIMEOUT_MS = 120_000;
/** The waits between checks on a file's share, which usually takes a second or two. */
const SHARE_POLLS_MS = [100, 400, 1000, 2000, 4000];
/** A completed upload that Slack has not shared after this long is taken to have failed. */
const SHARE_DEADLINE_MS = 600_000;

const TicketReply = z.object({ upload_url: z.url(), file_id: z.string() });
const Shares = z.record(z.string(), z.unknown()).optional();
const InfoReply = z.object({ file: z.object({ shares: z.object({ public: Shares, private: Shares }).optional() }) });

async function sendBytes(api: Api, { name, bytes }: NamedBytes): Promise<string> {
  const ticket = await api.call("files.getUploadURLExternal", { filename: name, length: bytes.length }, TicketReply);
  const body = new FormData();
  body.set("body", new Blob([new Uint8Array(bytes)]), name);
  try {
    const signal = AbortSignal.timeout(TRANSFER_TIMEOUT_MS);
    const response = await fetch(ticket.upload_url, { method: "POST", body, signal });
    await response.body?.cancel();
    if (response.ok) return ticket.file_id;
    throw new PlatformError(
      response.status === 413 ? "rejected" : "retry",
      `Slack answered the upload with status ${response.status}.`,
      { retryAfterMs: retryAfterMs(response.headers.get("retry-after")) },
    );
  } catch (error) {
    throw classify(error);
  }
}

async function stateOf(api: Api, fileId: string): Promise<"shared" | "unshared" | "unknown" | "deleted"> {
  try {
    const { shares } = (await api.call("files.info", { file: fileId }, InfoReply)).file;
    return Object.keys({ ...shares?.public, ...shares?.private }).length ? "shared" : "unshared";
  } catch (error) {
    if (slackCode(error) === "file_not_found") return "unknown";
    if (slackCode(error) === "file_deleted") return "deleted";
    throw error;
  }
}

/** Waits for the file to appear, so that the next message does not overtake it. It gives up quietly on any obstacle. */
async function awaitShare(api: Api, fileId: string): Promise<void> {
  for (const waitMs of SHARE_POLLS_MS) {
    await sleep(waitMs);
    if (!api.hasSpare("files.info")) return;
    if ((await stateOf(api, fileId).catch(() => null)) !== "unshared") return;
  }
}

/**
 * Slack takes a file in three steps, and only the last shows it to anyone. That step works once for each file id, so
 * with the id remembered before it, it is safe to repeat.
 */
export async function upload(
  api: Api,
  place: Place,
  file: NamedBytes,
  caption: string,
  attempt: Attempt,
): Promise<void> {
  async function share(id: string): Promise<void> {
    const args = {
      files: [{ id, title: file.name }],
      channel_id: place.channel,
      thread_ts: place.thread,
      initial_comment: caption || undefined,
    };
    await joining(api, place.channel, () => api.call("files.completeUploadExternal", args, z.unknown()));
    await awaitShare(api, id);
  }

  /** False when nothing came of the earlier upload and nothing will. */
  async function resume(id: string): Promise<boolean> {
    const before = await stateOf(api, id);
    if (before === "shared" || before === "deleted") return true;
    try {
      await share(id);
      return true;
    } catch (error) {
      if (!isKind(error, "rejected")) throw error;
    }
    // Either the upload has expired, or it was completed before and its share is still on the way.
    await awaitShare(api, id);
    const after = await stateOf(api, id);
    if (after !== "unshared") return after !== "unknown";
    if (Date.now() - (attempt.earlierAt ?? Date.now()) > SHARE_DEADLINE_MS) return false;
    throw new PlatformError("retry", "Slack has not shared the file yet.");
  }

  if (attempt.memo && (await resume(attempt.memo))) return;
  const id = await sendBytes(api, file);
  await attempt.remember(id);
  await share(id);
}
