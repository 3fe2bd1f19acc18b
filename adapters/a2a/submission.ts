import { createHash, randomUUID } from "node:crypto";
import { Message } from "@a2a-js/sdk";
import { ContentTypeNotSupportedError, RequestMalformedError } from "@a2a-js/sdk/errors";
import { z } from "zod";
import { DEPTHS } from "../../src/research/schema/request.ts";
import type { Run, Submission } from "../../src/runs/types.ts";
import type { NamedBytes } from "../../src/sources/types.ts";
import { clip } from "../../src/support/text.ts";
import { continuation } from "../../src/runs/continue.ts";

/** Callers share one token, so they count as one person towards the daily limits. */
export const AGENTS = { surface: "a2a", workspace: "a2a" } as const;

/** Put before a context's id, so that a caller cannot choose one that matches a channel in FOOTNOTE_DOCS_SCOPE. */
const CHANNEL_PREFIX = "a2a:";
const ContextId = z.string().regex(/^\P{Cc}{1,200}$/u);

/** All that a caller may set. The run's own rules then judge the values. */
const Options = z
  .strictObject({
    depth: z.enum(DEPTHS),
    sites: z.array(z.string()),
    exclude: z.array(z.string()),
    since: z.string(),
    web: z.boolean(),
  })
  .partial();

export function channelOf(contextId: string): string {
  if (ContextId.safeParse(contextId).success) return CHANNEL_PREFIX + contextId;
  throw new RequestMalformedError("contextId must be one line of at most 200 characters.");
}

export function contextIdOf({ asker }: Run): string {
  return asker.channel.slice(CHANNEL_PREFIX.length);
}

/** `parent` is the finished run that the message follows up on. */
export function submissionOf(message: Message, parent: Run | null): Submission {
  const texts: string[] = [];
  const files: NamedBytes[] = [];
  let options: z.infer<typeof Options> = {};
  for (const { content, filename } of message.parts) {
    if (content?.$case === "text") texts.push(content.value);
    else if (content?.$case === "raw") files.push({ name: clip(filename, 200) || "attachment", bytes: content.value });
    else if (content?.$case === "data") options = { ...options, ...parseOptions(content.value) };
    else throw new ContentTypeNotSupportedError("A part must be text, data or raw: send a file's bytes, not its url.");
  }
  const question = texts.join("\n");
  const contextId = message.contextId || (parent ? contextIdOf(parent) : randomUUID());
  const sharedOnly = parent !== null && parent.asker.channel !== channelOf(contextId);
  return {
    // The key is a hash of the whole message, because two callers may use the same message id.
    key: `a2a:${createHash("sha256")
      .update(JSON.stringify(Message.toJSON(message)))
      .digest("hex")}`,
    request: { ...(parent && continuation(parent, { offer: "followup", question })), ...options, question, sharedOnly },
    asker: { ...AGENTS, channel: channelOf(contextId), userId: "a2a", name: "an agent" },
    files,
  };
}

function parseOptions(data: unknown): z.infer<typeof Options> {
  const parsed = Options.safeParse(data);
  if (parsed.success) return parsed.data;
  const allowed = Object.keys(Options.shape).join(", ");
  throw new RequestMalformedError(`A data part may set only ${allowed}. ${z.prettifyError(parsed.error)}`);
}
