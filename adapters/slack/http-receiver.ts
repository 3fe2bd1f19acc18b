import { isValidSlackRequest, type App, type Receiver } from "@slack/bolt";
import { z } from "zod";
import { readAtMost } from "./body.ts";

/** Several times the largest payload, which is a click on a message of 50 full blocks. */
const MAX_BODY_BYTES = 2 ** 20;
const MAX_CLOCK_GAP_S = 300;

const Payload = z.record(z.string(), z.unknown());

export interface HttpReceiver extends Receiver {
  handle: (request: Request) => Promise<Response>;
  connected(): boolean;
}

function isSigned(headers: Headers, body: string, signingSecret: string): boolean {
  const timestamp = Number(headers.get("x-slack-request-timestamp"));
  const signed = {
    "x-slack-request-timestamp": timestamp,
    "x-slack-signature": headers.get("x-slack-signature") ?? "",
  };
  // Bolt refuses old timestamps but not future ones.
  return (
    timestamp - Date.now() / 1000 < MAX_CLOCK_GAP_S && isValidSlackRequest({ signingSecret, body, headers: signed })
  );
}

/** Events are JSON, commands are a form, and interactions are JSON inside a form. */
function parse(headers: Headers, body: string): Record<string, unknown> | null {
  const form = headers.get("content-type")?.startsWith("application/json") ? null : new URLSearchParams(body);
  if (form && !form.has("payload")) return Object.fromEntries(form);
  try {
    return Payload.parse(JSON.parse(form?.get("payload") ?? body));
  } catch {
    return null;
  }
}

const empty = (status: number): Response => new Response(null, { status });

/** A Bolt receiver with no server of its own, so that Slack's requests share the port of Footnote's web server. */
export function createHttpReceiver(signingSecret: string): HttpReceiver {
  let app: App | undefined;
  let listening = false;
  const listen = (on: boolean) => (): Promise<void> => {
    listening = on;
    return Promise.resolve();
  };

  return {
    init(bolt) {
      app = bolt;
    },
    start: listen(true),
    stop: listen(false),
    connected: () => listening,
    async handle(request) {
      if (request.method !== "POST") return empty(405);
      const text = (await readAtMost(request, MAX_BODY_BYTES))?.toString();
      if (text === undefined) return empty(413);
      if (!isSigned(request.headers, text, signingSecret)) return empty(401);
      const body = parse(request.headers, text);
      if (!body) return empty(400);
      const bolt = app;
      if (!bolt || !listening) return empty(503);
      if (body.type === "url_verification") return Response.json({ challenge: body.challenge });
      if (body.ssl_check) return empty(200);

      return new Promise((resolve) => {
        const ack = (reply?: unknown): Promise<void> => {
          resolve(reply ? Response.json(reply) : empty(200));
          return Promise.resolve();
        };
        // These count only when nothing was acknowledged. Bolt has logged the error.
        bolt.processEvent({ body, ack }).then(
          () => resolve(empty(404)),
          () => resolve(empty(500)),
        );
      });
    },
  };
}
