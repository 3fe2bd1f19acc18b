import { createHmac, randomUUID } from "node:crypto";
import type { Server } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { WebSocketServer, type WebSocket } from "ws";
import { neverConnected } from "../../../src/support/errors.ts";
import { SIGNING_SECRET } from "./workspace.ts";

export type Kind = "slash_commands" | "interactive" | "events_api";

/** How payloads reach the bot. */
export interface Transport {
  connected(botUrl: string): Promise<void>;
  /** Gives what came with the acknowledgement, and rejects when none comes in time. */
  send(kind: Kind, payload: object, retry: number): Promise<any>;
  /** Ends every socket: at once, or after asking the bot to open another. */
  disconnect(how: "drop" | "refresh"): void;
}

const MAX_SOCKETS = 10;
/** Well inside the 30 s of silence after which the SDK gives a socket up. */
const PING_EVERY_MS = 10_000;

export async function until<T>(find: () => T | Promise<T>, what: string, timeoutMs = 30_000): Promise<T> {
  for (const deadline = Date.now() + timeoutMs; Date.now() < deadline; await sleep(10)) {
    const found = await find();
    if (found) return found;
  }
  throw new Error(`Slack stand-in: gave up waiting for ${what}`);
}

export function socketTransport(server: Server, deadlineMs: number): Transport {
  const sockets = new Map<WebSocket, Map<string, (outcome: Error | object) => void>>();
  const open = () => [...sockets.keys()].filter((socket) => socket.readyState === socket.OPEN);
  let turn = 0;

  new WebSocketServer({ server, verifyClient: () => sockets.size < MAX_SOCKETS }).on("connection", (socket) => {
    const waiting = new Map();
    const pings = setInterval(() => socket.ping(), PING_EVERY_MS).unref();
    sockets.set(socket, waiting);
    socket.on("error", () => socket.terminate());
    socket.on("message", (data: Buffer) => {
      const { envelope_id, payload } = JSON.parse(data.toString());
      waiting.get(envelope_id)?.(payload ?? {});
    });
    socket.on("close", () => {
      clearInterval(pings);
      sockets.delete(socket);
      for (const settle of waiting.values()) settle(new Error("The socket closed before the acknowledgement"));
    });
    socket.send(JSON.stringify({ type: "hello", num_connections: sockets.size }));
    socket.ping();
  });

  return {
    async connected() {
      await until(() => open().length, "a socket");
    },
    send: (type, payload, retry_attempt) =>
      new Promise((resolve, reject) => {
        const candidates = open();
        const socket = candidates[turn++ % candidates.length];
        if (!socket) return reject(new Error("No bot is connected"));
        const waiting = sockets.get(socket);
        const envelope_id = randomUUID();
        const timer = setTimeout(() => settle(new Error(`Not acknowledged within ${deadlineMs / 1000} s`)), deadlineMs);
        function settle(outcome: Error | object) {
          clearTimeout(timer);
          waiting.delete(envelope_id);
          if (outcome instanceof Error) reject(outcome);
          else resolve(outcome);
        }
        waiting.set(envelope_id, settle);
        const accepts_response_payload = type !== "events_api";
        socket.send(JSON.stringify({ envelope_id, type, payload, retry_attempt, accepts_response_payload }));
      }),
    disconnect(how) {
      for (const socket of sockets.keys()) {
        if (how === "drop") socket.terminate();
        else socket.send(JSON.stringify({ type: "disconnect", reason: "refresh_requested" }));
      }
    },
  };
}

export function signedRequest(
  url: string,
  kind: Kind,
  payload: object,
  { secret = SIGNING_SECRET, at = Date.now() } = {},
) {
  const json = JSON.stringify(payload);
  const form = kind === "interactive" ? { payload: json } : (payload as Record<string, string>);
  const body = kind === "events_api" ? json : new URLSearchParams(form).toString();
  const timestamp = String(Math.floor(at / 1000));
  const headers = {
    "content-type": kind === "events_api" ? "application/json" : "application/x-www-form-urlencoded",
    "x-slack-request-timestamp": timestamp,
    "x-slack-signature": `v0=${createHmac("sha256", secret).update(`v0:${timestamp}:${body}`).digest("hex")}`,
  };
  return new Request(new URL("/slack/events", url), { method: "POST", headers, body });
}

/** Several bots take turns, as behind a load balancer that drops whichever refuses a connection. */
export function httpTransport(deadlineMs: number): Transport {
  const bots = new Set<string>();
  let turn = 0;

  async function post(url: string, kind: Kind, payload: object, retry = 0) {
    const request = signedRequest(url, kind, payload);
    if (retry) request.headers.set("x-slack-retry-num", String(retry));
    const response = await fetch(request, { signal: AbortSignal.timeout(deadlineMs) });
    const text = await response.text();
    if (!response.ok) throw new Error(`Not acknowledged: status ${response.status}`);
    return text ? JSON.parse(text) : {};
  }

  async function send(kind: Kind, payload: object, retry: number) {
    const url = [...bots][turn++ % bots.size];
    if (!url) throw new Error("No bot is connected");
    try {
      return await post(url, kind, payload, retry);
    } catch (error) {
      if (!neverConnected(error)) throw error;
      bots.delete(url);
      return send(kind, payload, retry);
    }
  }

  return {
    async connected(botUrl) {
      const challenge = randomUUID();
      const verify = () => post(botUrl, "events_api", { type: "url_verification", challenge }).catch(() => null);
      await until(async () => (await verify())?.challenge === challenge, "the Request URL to echo its challenge");
      bots.add(botUrl);
    },
    send,
    disconnect: () => bots.clear(),
  };
}
