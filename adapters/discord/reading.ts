import { Routes, type Client } from "discord.js";
import { z } from "zod";
import type { Attachment, Place, Turn } from "../../src/chat/platform.ts";
import type { NamedBytes } from "../../src/sources/types.ts";
import { FootnoteError } from "../../src/support/errors.ts";
import { Content, wholeText } from "./content.ts";
import { channelOf } from "./outbound.ts";

const CONVERSATION_MESSAGES = 50;
const FILE_ORIGINS = ["https://cdn.discordapp.com", "https://media.discordapp.net"];
const DOWNLOAD_TIMEOUT_MS = 60_000;

const Said = Content.extend({
  author: z.object({ id: z.string(), username: z.string(), global_name: z.string().nullish() }),
});
const THREAD_STARTER = 21;
const History = z.array(Said.extend({ type: z.number(), referenced_message: Said.nullish() }));

/** Without the Message Content intent, what people said to each other comes back empty, and is left out. */
export async function conversation(client: Client, place: Place, beforeId: string): Promise<Turn[]> {
  const query = new URLSearchParams({ before: beforeId, limit: String(CONVERSATION_MESSAGES) });
  const history = History.parse(await client.rest.get(Routes.channelMessages(channelOf(place)), { query }));
  return history.toReversed().flatMap((entry) => {
    const said = (entry.type === THREAD_STARTER && entry.referenced_message) || entry;
    const { author } = said;
    const text = wholeText(said, client.user?.id ?? "");
    return text ? [{ author: author.global_name ?? author.username, text, ours: author.id === client.user?.id }] : [];
  });
}

/** The address is signed, so no token goes with the request. */
export async function download(apiUrl: string, file: Attachment, maxBytes: number): Promise<NamedBytes> {
  const tooLarge = (): FootnoteError => {
    const megabytes = Number((maxBytes / 2 ** 20).toPrecision(3));
    return new FootnoteError("refused", `${file.name} is larger than ${megabytes} MB: attach a smaller file.`);
  };
  if (file.size > maxBytes) throw tooLarge();
  if (!URL.canParse(file.url) || ![...FILE_ORIGINS, new URL(apiUrl).origin].includes(new URL(file.url).origin)) {
    throw new FootnoteError("refused", `${file.name} is not stored on Discord: attach the file itself.`);
  }
  try {
    const response = await fetch(file.url, { redirect: "error", signal: AbortSignal.timeout(DOWNLOAD_TIMEOUT_MS) });
    if (!response.ok || !response.body) {
      await response.body?.cancel();
      if (response.status === 429 || response.status >= 500) throw new Error(`status ${response.status}`);
      throw new FootnoteError("unusable", `Discord no longer has ${file.name}: attach it again.`);
    }
    const chunks: Uint8Array[] = [];
    let size = 0;
    for await (const chunk of response.body as unknown as AsyncIterable<Uint8Array>) {
      size += chunk.length;
      if (size > maxBytes) throw tooLarge();
      chunks.push(chunk);
    }
    return { name: file.name, bytes: Buffer.concat(chunks) };
  } catch (error) {
    if (error instanceof FootnoteError) throw error;
    throw new FootnoteError("unavailable", `${file.name} could not be fetched from Discord: try again.`, {
      cause: error,
    });
  }
}
