import { A2A_VERSION_HEADER, formatSSEErrorEvent, formatSSEEvent } from "@a2a-js/sdk";
import { RequestMalformedError } from "@a2a-js/sdk/errors";
import { JsonRpcTransportHandler, ServerCallContext, validateVersion } from "@a2a-js/sdk/server";
import { Hono, type Context } from "hono";
import { stream, streamSSE } from "hono/streaming";
import { z } from "zod";
import type { Runs } from "../../src/runs/types.ts";
import { sleep } from "../../src/support/async.ts";
import type { Logger } from "../../src/support/log.ts";
import { createAgent } from "./agent.ts";
import { cardOf, type Endpoint } from "./card.ts";

type Env = { Bindings: { runs: Runs; log: Logger; endpoint: Endpoint } };

/** The limit on a call, files included. It is below the web server's, because parsing JSON blocks the event loop. */
const MAX_BODY_MB = 32;
/** The longest that a reply stays silent. The official Python client gives up after five seconds. */
const KEEP_ALIVE_MS = 2000;

const Call = z.object({ id: z.union([z.string(), z.number()]) });
/** JSON-RPC's "internal error": what the caller cannot mend, and the host should hear of. */
const Fault = z.object({ error: z.object({ code: z.literal(-32_603) }) });
const TOO_LARGE = `The request is over the limit of ${MAX_BODY_MB} MB: attach only the part that matters.`;

/** JSON-RPC over the Fetch API. The SDK's own binding is for Express. */
const routes = new Hono<Env>()
  .post("*", answer)
  .all("*", (http) => http.text("Send JSON-RPC calls with POST.", 405, { allow: "POST" }));

export async function serveRpc(request: Request, bindings: Env["Bindings"]): Promise<Response> {
  return routes.fetch(request, bindings);
}

async function answer(http: Context<Env>): Promise<Response> {
  const body = await http.req.text();
  if (body.length > MAX_BODY_MB * 2 ** 20) return http.json(failure("", new RequestMalformedError(TOO_LARGE)), 413);
  const card = cardOf(http.env.endpoint);
  const context = new ServerCallContext({ requestedVersion: http.req.header(A2A_VERSION_HEADER) });
  const transport = new JsonRpcTransportHandler(createAgent(http.env.runs, card, http.req.raw.signal));
  const noted = (reply: object): object => {
    if (Fault.safeParse(reply).success) http.env.log.warn(reply, "An A2A call failed");
    return reply;
  };
  try {
    validateVersion(context.requestedVersion, card, "JSONRPC");
    const handling = transport.handle(body, context);
    // Only a call that waits for a task is slow: a stream is handed over before it has begun.
    if (await isSlow(handling))
      return sendLater(http, handling.catch((error: unknown) => failure(body, error)).then(noted));
    const reply = await handling;
    if (!(Symbol.asyncIterator in reply)) return http.json(noted(reply));

    // A call that fails before its first event gets a plain error, and no stream.
    const first = await reply.next();
    // Without this, nginx holds the updates back until the task has ended.
    http.header("X-Accel-Buffering", "no");
    return streamSSE(http, async (events) => {
      const keepAlive = setInterval(() => void events.write(":\n\n"), KEEP_ALIVE_MS);
      try {
        await events.write(formatSSEEvent(first.value));
        for await (const event of reply) await events.write(formatSSEEvent(event));
      } catch (error) {
        await events.write(formatSSEErrorEvent(noted(failure(body, error))));
      } finally {
        clearInterval(keepAlive);
      }
    });
  } catch (error) {
    return http.json(noted(failure(body, error)));
  }
}

async function isSlow(work: Promise<unknown>): Promise<boolean> {
  const ended = new AbortController();
  const end = (): void => ended.abort();
  work.then(end, end);
  await sleep(KEEP_ALIVE_MS, ended.signal).catch(() => undefined);
  return !ended.signal.aborted;
}

/** Sends spaces until the reply is ready. JSON may begin with them, and they keep the caller from timing out. */
function sendLater(http: Context<Env>, reply: Promise<object>): Response {
  http.header("Content-Type", "application/json");
  http.header("X-Accel-Buffering", "no");
  return stream(http, async (body) => {
    do await body.write(" ");
    while (await isSlow(reply));
    await body.write(JSON.stringify(await reply));
  });
}

function failure(body: string, error: unknown): object {
  return { jsonrpc: "2.0", id: idIn(body), error: JsonRpcTransportHandler.mapToJSONRPCError(error) };
}

function idIn(body: string): string | number | null {
  try {
    return Call.parse(JSON.parse(body)).id;
  } catch {
    return null;
  }
}
