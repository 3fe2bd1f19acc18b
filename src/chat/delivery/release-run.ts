import { MAX_CONTEXT_CHARS } from "../../research/schema/request.ts";
import type { Run } from "../../runs/types.ts";
import { MAX_FILE_BYTES } from "../../sources/readers/limits.ts";
import { all } from "../../support/async.ts";
import { FootnoteError } from "../../support/errors.ts";
import { clip } from "../../support/text.ts";
import { checkRecipient } from "../access.ts";
import type { Delivery, ThreadJob } from "./store.ts";
import type { ChatDeps } from "../context.ts";
import { PlatformError } from "../platform.ts";
import { deleteWatch } from "../watches/store.ts";

/** So that one long message cannot crowd out the rest of a conversation. */
const TURN_CHARS = 2000;

/** Fetches what a held run was asked with and lets it start, or ends it with the reason before anything is spent. */
export async function releaseRun(
  deps: ChatDeps,
  { id: runId, request }: Run,
  delivery: Delivery,
  job: ThreadJob,
): Promise<void> {
  const { platform, runs, db } = deps;
  try {
    if (job.to) await checkRecipient(deps, delivery.job.owner, job.to);
    const [context, files] = await all([
      contextOf(deps, job, request.kind === "followup"),
      all(job.files.map((file) => platform.download(file, MAX_FILE_BYTES))),
    ]);
    await runs.release(runId, { files, ...(context ? { context } : {}) });
  } catch (error) {
    const final = error instanceof FootnoteError || (error instanceof PlatformError && error.kind !== "retry");
    if (!final) throw error;
    if (delivery.watchId) await deleteWatch(db, delivery.watchId);
    await runs.abandon(runId, error.message);
  }
}

/** A follow-up knows the earlier answer already, and Footnote's lines of progress would crowd out what people said. */
async function contextOf(
  { platform }: ChatDeps,
  { place, contextBefore }: ThreadJob,
  followsUp: boolean,
): Promise<string> {
  if (!contextBefore) return "";
  const turns = await platform.conversation(place, contextBefore).catch((error: unknown) => {
    // The question can be researched without it.
    if (error instanceof PlatformError && error.kind !== "retry") return [];
    throw error;
  });
  const lines = turns
    .filter(({ text, ours }) => text.trim() && !(ours && followsUp))
    .map(({ author, text }) => clip(`${author}: ${text}`, TURN_CHARS));
  // The first message sets the subject, so the oldest of the others go first.
  while (lines.join("\n").length > MAX_CONTEXT_CHARS) lines.splice(1, 1);
  return lines.join("\n");
}
