import { z } from "zod";
import type { Attempt, Place, Platform } from "../../src/chat/platform.ts";
import type { Api } from "./api.ts";
import type { Directory } from "./directory.ts";
import { slackCode } from "./errors.ts";
import { readMessages } from "./history.ts";

/** How far this machine's clock may be ahead of Slack's. Signed requests allow the same. */
const CLOCK_SKEW_MS = 300_000;

export const NO_PREVIEWS = { unfurl_links: false, unfurl_media: false, parse: "none" };

const PostReply = z.object({ ts: z.string(), message: z.object({ thread_ts: z.string().optional() }).optional() });

/** Runs `act`, and once more after joining if the channel is a public one that the bot is not in. */
export async function joining<T>(api: Api, channel: string, act: () => Promise<T>): Promise<T> {
  try {
    return await act();
  } catch (error) {
    if (slackCode(error) !== "not_in_channel") throw error;
    await api.call("conversations.join", { channel }, z.unknown());
    return act();
  }
}

export function createOutbound(
  api: Api,
  directory: Directory,
  botUserId: () => Promise<string>,
): Pick<Platform, "post" | "edit"> {
  async function findEarlier(place: Place, { key, earlierAt }: Attempt): Promise<string | null> {
    if (earlierAt === null) return null;
    const self = await botUserId();
    const oldest = (Math.max(0, earlierAt - CLOCK_SKEW_MS) / 1000).toFixed(6);
    for await (const { ts, user, metadata, blocks } of readMessages(api, place, { oldest })) {
      if (user === self && (metadata?.event_payload?.key === key || blocks[0]?.block_id === key)) return ts;
    }
    return null;
  }

  /** Deletes a reply whose thread is gone, because Slack puts it in the channel itself, without its question. */
  async function withdrawIfStray(place: Place, ts: string): Promise<void> {
    try {
      await api.call("conversations.replies", { channel: place.channel, ts: place.thread, limit: 1 }, z.unknown());
    } catch (error) {
      if (slackCode(error) !== "thread_not_found") return;
      await api.call("chat.delete", { channel: place.channel, ts }, z.unknown());
      throw error;
    }
  }

  return {
    post: (place, message, attempt) =>
      joining(api, place.channel, async () => {
        const earlier = await findEarlier(place, attempt);
        if (earlier) return earlier;
        const { text, blocks } = await directory.render(message);
        const posted = await api.call(
          "chat.postMessage",
          {
            ...NO_PREVIEWS,
            channel: place.channel,
            thread_ts: place.thread ?? undefined,
            text,
            // The key goes in twice because Slack's docs let it drop metadata of a type that it does not know.
            blocks: blocks.map((block, index) => (index ? block : { ...block, block_id: attempt.key })),
            metadata: { event_type: "footnote_message", event_payload: { key: attempt.key } },
          },
          PostReply,
        );
        if (place.thread && posted.message && !posted.message.thread_ts) await withdrawIfStray(place, posted.ts);
        return posted.ts;
      }),

    async edit(place, id, message, optional) {
      const content = await directory.render(message);
      if (optional && !api.hasSpare("chat.update")) return false;
      await api.call("chat.update", { ...content, channel: place.channel, ts: id, parse: "none" }, z.unknown());
      return true;
    },
  };
}
