import { MAX_CONTEXT_CHARS } from "../../research/schema/request.ts";
import type { Run } from "../../runs/types.ts";
import { MAX_FILE_BYTES } from "../../sources/readers/limits.ts";
import { FootnoteError } from "../../support/errors.ts";
import { clip } from "../../support/text.ts";
import { checkRecipient } from "../access.ts";
import type { Delivery, ThreadJob } from "./store.ts";
import type { ChatDeps } from "../context.ts";
import { PlatformError } from "../platform.ts";
import { deleteWatch } from "../watches/store.ts";

/** Each message is cut to this length, so that one cannot crowd out the rest of a conversation. */
const TURN_CHARS = 2000;

/**
 * Lets a held run start, with its files and its conversation, or ends it with the reason before anything is spent.
 * False means "not yet": a follow-up stays held until the run that it is about has ended.
 */
export async function releaseRun(
  deps: ChatDeps,
  { id: runId, request, status }: Run,
  delivery: Delivery,
): Promise<boolean> {
  const { platform, runs, db } = deps;
  const { job } = delivery;
  if (job.type !== "thread" || status !== "held") return true;
  const parent = request.parentId ? await runs.get(request.parentId) : null;
  if (parent?.finishedAt === null) return false;
  try {
    if (job.to) await checkRecipient(deps, delivery.job.owner, job.to);
    const context = await contextOf(deps, job, request.parentId !== null);
    const files = job.files.map((file) => ({ ...file, load: () => platform.download(file, MAX_FILE_BYTES) }));
    await runs.release(runId, { files, ...(context ? { context } : {}) });
  } catch (error) {
    const final = error instanceof FootnoteError || (error instanceof PlatformError && error.kind !== "retry");
    if (!final) throw error;
    if (delivery.watchId) await deleteWatch(db, delivery.watchId);
    await runs.abandon(runId, error.message);
  }
  return true;
}

/**
 * The conversation before the question. A follow-up leaves Footnote's own messages out, as it has the earlier answer.
 */
async function contextOf(
  { platform }: ChatDeps,
  { place, contextBefore }: ThreadJob,
  followsUp: boolean,
): Promise<string> {
  if (!contextBefore) return "";
  const turns = await platform.conversation(place, contextBefore).catch((error: unknown) => {
    // A conversation that cannot be read is left out, since the question can be researched without it.
    if (error instanceof PlatformError && error.kind !== "retry") return [];
    throw error;
  });
  const lines = turns
    .filter(({ text, ours }) => text.trim() && !(ours && followsUp))
    .map(({ author, text }) => clip(`${author}: ${text}`, TURN_CHARS));
  // Messages are dropped from the second on, because the first sets the subject.
  while (lines.join("\n").length > MAX_CONTEXT_CHARS) lines.splice(1, 1);
  return lines.join("\n");
}
