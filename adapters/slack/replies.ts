import { z } from "zod";
import type { Form, Message } from "../../src/chat/platform.ts";
import { CALL_TIMEOUT_MS, type Api } from "./api.ts";
import type { Directory } from "./directory.ts";
import { classify, isKind } from "./errors.ts";
import { renderForm } from "./format.ts";
import { NO_PREVIEWS } from "./outbound.ts";

/** Where an act happened. Forms and the App Home carry it along, so any process can answer them. */
export const Scene = z.object({
  place: z.object({ workspace: z.string(), channel: z.string(), thread: z.string().nullable() }),
  responseUrl: z.string().optional(),
});
export type Scene = z.infer<typeof Scene>;

export interface Replies {
  tell(userId: string, scene: Scene, message: Message): Promise<void>;
  openForm(triggerId: string, scene: Scene, form: Form): Promise<void>;
  publishHome(userId: string, scene: Scene, message: Message): Promise<void>;
}

/** False when the address is spent: it takes five messages, for half an hour. */
async function respond(url: string, body: object): Promise<boolean> {
  const response = await fetch(url, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ ...body, response_type: "ephemeral", replace_original: false }),
    signal: AbortSignal.timeout(CALL_TIMEOUT_MS),
  }).catch((error: unknown) => {
    throw classify(error);
  });
  await response.body?.cancel();
  return response.ok;
}

/** What only the person who acted sees. */
export function createReplies(api: Api, directory: Directory): Replies {
  return {
    async tell(userId, { place, responseUrl }, message) {
      const content = { ...(await directory.render(message)), ...NO_PREVIEWS };
      const here = { ...content, thread_ts: place.thread ?? undefined };
      // The response address is the only way into a conversation that the bot is not in.
      if (responseUrl && (await respond(responseUrl, here))) return;
      try {
        // A DM is private already, and an ephemeral message there would be gone at the next reload.
        const method = place.channel.startsWith("D") ? "chat.postMessage" : "chat.postEphemeral";
        const user = method === "chat.postEphemeral" ? userId : undefined;
        await api.call(method, { ...here, channel: place.channel, user }, z.unknown());
      } catch (error) {
        if (!isKind(error, "unreachable")) throw error;
        const { channel } = await directory.openDirect(place.workspace, userId);
        await api.call("chat.postMessage", { ...content, channel }, z.unknown());
      }
    },
    async openForm(triggerId, scene, form) {
      const view = renderForm(form, JSON.stringify(scene));
      await api.call("views.open", { trigger_id: triggerId, view }, z.unknown());
    },
    async publishHome(userId, scene, message) {
      const { blocks } = await directory.render(message);
      const view = { type: "home", blocks, private_metadata: JSON.stringify(scene) };
      await api.call("views.publish", { user_id: userId, view }, z.unknown());
    },
  };
}
