/** Discord's REST server: the token, rate limits and injected faults, in front of the routes. */
import type { IncomingMessage, ServerResponse } from "node:http";
import { buffer } from "node:stream/consumers";
import type { Driver, TestFile } from "../../contract/driver.ts";
import { listen, sendJson } from "../http.ts";
import type { Gateway } from "./gateway.ts";
import { createRateLimits } from "./rate-limits.ts";
import type { Routes } from "./routes.ts";
import { Refusal, type World } from "./world.ts";

/** What a bot asks before it is connected, which faults leave alone. */
const START_UP = ["GET /gateway/bot", "PUT /applications/:id/commands"];
const INJECTED_WAIT_MS = 100;

export interface Hooks {
  chooseFault: Parameters<Driver["injectFaults"]>[0];
  onRequest: ((request: { route: string; body: any }) => void) | null;
}

export async function startServer(world: World, gateway: Gateway, routes: Routes, hooks: Hooks, rateLimits: boolean) {
  const count = createRateLimits();
  const patterns = Object.keys(routes).map((route) => ({
    route,
    pattern: new RegExp(`^${route.replace(" ", " /api/v10").replace(/:\w+/g, "([^/]+)")}$`),
  }));

  async function serve(request: IncomingMessage, response: ServerResponse) {
    const url = new URL(request.url!, "http://stand-in");
    if (url.pathname.startsWith("/attachments/")) {
      const file = world.files.get(url.pathname.split("/")[2]);
      return void response.writeHead(file ? 200 : 404).end(file?.bytes);
    }
    const { body, files } = await readBody(request);
    const line = `${request.method} ${decodeURIComponent(url.pathname)}`;
    const { route, pattern } = patterns.find((each) => each.pattern.test(line)) ?? {};
    if (!route || !pattern) {
      world.violations.push(`${line}: no such route`);
      return answer(response, 404, { code: 0, message: "404: Not Found" });
    }
    const params = pattern.exec(line)!.slice(1);
    const asBot = !/ \/(interactions|webhooks)/.test(route);
    if (asBot && request.headers.authorization !== `Bot ${world.token}`) {
      return answer(response, 401, { code: 0, message: "401: Unauthorized" });
    }
    hooks.onRequest?.({ route, body });

    const fault = START_UP.includes(route) ? null : hooks.chooseFault?.(kindOf(route, files));
    if (fault === "rate_limit") return tooMany(response, INJECTED_WAIT_MS, false);
    if (fault === "server_error") return answer(response, 500, { code: 0, message: "500: Internal Server Error" });

    if (rateLimits && asBot) {
      // Each login has buckets of its own: tests start bots far more often than a host would.
      const { headers, over } = count(route, START_UP.includes(route) ? world.newId() : (params[0] ?? ""));
      for (const [name, value] of Object.entries(headers)) response.setHeader(name, value);
      if (over) {
        // A process that has just started cannot know what its predecessor used up.
        if (over.since >= gateway.lastLoginAt())
          world.violations.push(`${route}: over the ${over.global ? "global" : "route's"} rate limit`);
        return tooMany(response, over.waitMs, over.global);
      }
    }

    let status = 200;
    let json: unknown;
    try {
      json = routes[route]({ params, query: url.searchParams, body, files });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (error.violation) world.violations.push(`${route}: ${error.message}`);
      status = error.status;
      json = { code: error.code, message: error.message };
    }
    if (fault === "lost_reply") response.destroy();
    else answer(response, status, json);
  }

  return listen((request, response) =>
    serve(request, response).catch((error: Error) => {
      // A bot that is killed in mid-request has done nothing wrong.
      if (request.complete && error.message !== "aborted") world.violations.push(`${request.url}: ${error.message}`);
      response.destroy();
    }),
  );
}

function kindOf(route: string, files: TestFile[]) {
  if (route === "POST /channels/:id/messages") return files.length > 0 ? "upload" : "post";
  return route === "PATCH /channels/:id/messages/:id" ? "edit" : "other";
}

async function readBody(request: IncomingMessage): Promise<{ body: unknown; files: TestFile[] }> {
  const bytes = await buffer(request);
  const type = request.headers["content-type"] ?? "";
  if (!type.startsWith("multipart/"))
    return { body: bytes.length > 0 ? JSON.parse(bytes.toString()) : undefined, files: [] };
  const form = await new Response(bytes, { headers: { "content-type": type } }).formData();
  const files: TestFile[] = [];
  for (const [, part] of form) {
    if (typeof part !== "string") files.push({ name: part.name, bytes: new Uint8Array(await part.arrayBuffer()) });
  }
  return { body: JSON.parse(form.get("payload_json") as string), files };
}

function answer(response: ServerResponse, status: number, json: unknown) {
  if (json === undefined) response.writeHead(204).end();
  else sendJson(response, status, json);
}

function tooMany(response: ServerResponse, waitMs: number, global: boolean) {
  response.setHeader("retry-after", String(waitMs / 1000));
  answer(response, 429, { message: "You are being rate limited.", retry_after: waitMs / 1000, global });
}
