import { ChannelType, RESTJSONErrorCodes as Code, Routes, SnowflakeUtil, type Client } from "discord.js";
import { z } from "zod";
import { PlatformError } from "../../src/chat/platform.ts";
import type { Attempt, Message, Place, Platform } from "../../src/chat/platform.ts";
import type { NamedBytes } from "../../src/sources/types.ts";
import { clip } from "../../src/support/text.ts";
import { bodyOf } from "./components.ts";
import { hasCode } from "./errors.ts";
import { markOf, nonceOf } from "./format.ts";
import { botLacks, TO_OPEN_THREAD, TO_POST, TO_REPLY } from "./permissions.ts";
import type { Transport } from "./transport.ts";

const PAGE_SIZE = 100;
/** How far this machine's clock may be ahead of Discord's. */
const CLOCK_SKEW_MS = 5 * 60_000;
const NO_THREAD_POSSIBLE = [
  Code.MissingPermissions,
  Code.InvalidMessageType,
  Code.MaximumActiveThreads,
  Code.MaximumActiveAnnouncementThreads,
];
/** Kept in a channel's bucket for edits that must be made, such as the answer. */
const RESERVED_EDITS = 2;

const Created = z.object({ id: z.string() });
const History = z.array(z.object({ id: z.string(), content: z.string(), author: z.object({ id: z.string() }) }));

export interface Outbound extends Pick<Platform, "post" | "edit" | "upload" | "openThread" | "openDirect"> {
  /**
   * Answers a person's message, as a reply to it when it is `inChannel`. Processes that give the same answer at about
   * the same time post it once.
   */
  reply(channelId: string, messageId: string, message: Message, inChannel?: boolean): Promise<void>;
}

/** To Discord, a thread is a channel. */
export function channelOf(place: Place): string {
  return place.thread ?? place.channel;
}

export function createOutbound(client: Client, transport: Transport): Outbound {
  const { rest } = client;
  const editsUnderWay = new Set<{ channelId: string }>();

  /** Finds an earlier post by its invisible mark, because Discord remembers a nonce for only a few minutes. */
  async function findMarked(channelId: string, mark: string, since: number): Promise<string | undefined> {
    let after = SnowflakeUtil.generate({
      timestamp: Math.max(SnowflakeUtil.epochNumber, Math.floor(since) - CLOCK_SKEW_MS),
    });
    for (;;) {
      const query = new URLSearchParams({ after: String(after), limit: String(PAGE_SIZE) });
      const page = History.parse(await rest.get(Routes.channelMessages(channelId), { query }));
      const found = page.find(({ author, content }) => author.id === client.user?.id && content.endsWith(mark));
      if (found || page.length < PAGE_SIZE) return found?.id;
      for (const { id } of page) if (BigInt(id) > after) after = BigInt(id);
    }
  }

  async function sendOnce(place: Place, message: Message, attempt: Attempt, file?: NamedBytes): Promise<string> {
    const lacking = botLacks(client, place.channel, place.thread ? TO_REPLY : TO_POST);
    if (lacking) {
      throw new PlatformError(
        "unreachable",
        `Footnote cannot work in that channel: ask a server admin to grant it ${lacking} under Edit Channel, Permissions.`,
      );
    }
    const mark = markOf(attempt.key);
    const sent = attempt.earlierAt === null ? undefined : await findMarked(channelOf(place), mark, attempt.earlierAt);
    if (sent) return sent;

    const body = bodyOf(message);
    const created = await rest.post(Routes.channelMessages(channelOf(place)), {
      body: {
        ...body,
        content: body.content + mark,
        nonce: nonceOf(attempt.key),
        enforce_nonce: true,
        attachments: file && [{ id: "0", filename: file.name }],
      },
      files: file && [{ name: file.name, data: file.bytes }],
    });
    return Created.parse(created).id;
  }

  async function edit(place: Place, id: string, message: Message, optional: boolean): Promise<boolean> {
    const channelId = channelOf(place);
    const route = Routes.channelMessage(channelId, id);
    const ahead = [...editsUnderWay].filter((other) => other.channelId === channelId).length;
    if (optional && transport.spare("PATCH", route) - ahead <= RESERVED_EDITS) return false;

    const underWay = { channelId };
    const body = bodyOf(message);
    editsUnderWay.add(underWay);
    try {
      await rest.patch(route, { body });
    } catch (error) {
      if (!hasCode(error, Code.InvalidActionOnArchivedThread)) throw error;
      // A post reopens an archived thread by itself; an edit does not.
      await rest.patch(Routes.channel(channelId), { body: { archived: false } });
      await rest.patch(route, { body });
    } finally {
      editsUnderWay.delete(underWay);
    }
    return true;
  }

  async function openThread(place: Place, messageId: string, title: string): Promise<Place> {
    if (place.thread) return place;
    const channel = await client.channels.fetch(place.channel, { cache: false });
    const takesThreads = channel?.type === ChannelType.GuildText || channel?.type === ChannelType.GuildAnnouncement;
    if (!takesThreads || botLacks(client, place.channel, TO_OPEN_THREAD)) return place;
    try {
      await rest.post(Routes.threads(place.channel, messageId), { body: { name: clip(title, 100) || "Research" } });
    } catch (error) {
      if (hasCode(error, ...NO_THREAD_POSSIBLE)) return place;
      if (!hasCode(error, Code.ThreadAlreadyCreatedForMessage)) throw error;
    }
    // A thread has the id of the message that it starts from.
    return { ...place, thread: messageId };
  }

  return {
    edit,
    openThread,
    post: (place, message, attempt) => sendOnce(place, message, attempt),
    upload: (place, file, caption, attempt) => sendOnce(place, caption, attempt, file),
    async openDirect(workspace, userId) {
      const { id } = Created.parse(await rest.post(Routes.userChannels(), { body: { recipient_id: userId } }));
      return { workspace, channel: id, thread: null };
    },
    async reply(channelId, messageId, message, inChannel = true) {
      const body = bodyOf(message);
      await rest.post(Routes.channelMessages(channelId), {
        body: {
          ...body,
          message_reference: inChannel ? { message_id: messageId, fail_if_not_exists: false } : undefined,
          nonce: nonceOf(messageId + body.content),
          enforce_nonce: true,
        },
      });
    },
  };
}
