import { SocketModeReceiver, type Receiver } from "@slack/bolt";
import { WebAPIRequestError } from "@slack/web-api";
import { z } from "zod";
import { sleep } from "../../src/support/async.ts";
import { FootnoteError, messageOf } from "../../src/support/errors.ts";
import type { Logger } from "../../src/support/log.ts";
import { createDispatcher } from "../../src/support/network/dispatcher.ts";
import { hasProxy, NO_PROXIES, type Proxies } from "../../src/support/network/proxies.ts";
import { clientOptions, sdkLogger } from "./api.ts";
import { APP_TOKEN_FIX, isTransient } from "./errors.ts";

/** A shutdown waits this long for Slack to answer the closing handshake. */
const CLOSE_WAIT_MS = 1000;

const OpenReply = z.looseObject({ ok: z.boolean(), error: z.string().default("internal_error") });

export function createSocketReceiver(
  appToken: string,
  { apiUrl, proxies = NO_PROXIES, log }: { apiUrl: string; proxies?: Proxies; log: Logger },
): Receiver & { connected(): boolean } {
  let started = false;

  /**
   * When the SDK cannot get a new socket's address it ends the process with an unhandled rejection, unless the failure
   * is one that it knows will pass. So every failure is shown to it as one of those, bar a bad token at start-up.
   */
  async function requestAddress(url: string | URL, init?: RequestInit): Promise<Response> {
    const reply = await fetch(url, init)
      .then(async (response) => OpenReply.parse(await response.json()))
      .catch(() => ({ ok: false, error: "service_unavailable" }));
    if (reply.ok) return Response.json(reply);
    if (!isTransient(reply.error)) {
      const message = `Slack turned down the app token (${reply.error}): ${APP_TOKEN_FIX}.`;
      if (!started) throw new FootnoteError("key_rejected", message);
      log.error(message);
    }
    return Response.json({ ok: false, error: "service_unavailable" });
  }

  const receiver = new SocketModeReceiver({
    appToken,
    // The SDK ignores the global dispatcher. Its own is better where it will do, as it can destroy a stalled socket.
    dispatcher: hasProxy(proxies) ? createDispatcher(proxies) : undefined,
    logger: sdkLogger(log),
    installerOptions: { clientOptions: { ...clientOptions(apiUrl), fetch: requestAddress } },
    processEventErrorHandler: ({ error }) => {
      log.warn(`A Slack input was not acknowledged: ${messageOf(error)}`);
      return Promise.resolve(false);
    },
  });

  return {
    init: (app) => receiver.init(app),
    async start() {
      await receiver.start().catch((error: unknown) => {
        throw error instanceof WebAPIRequestError ? error.original : error;
      });
      started = true;
    },
    async stop() {
      const closed = new AbortController();
      void receiver.client.disconnect().then(() => closed.abort());
      await sleep(CLOSE_WAIT_MS, closed.signal).catch(() => undefined);
    },
    connected: () => receiver.client.websocket?.isActive() ?? false,
  };
}
