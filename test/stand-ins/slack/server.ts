import { createServer, type IncomingMessage, type Server } from "node:http";
import { buffer } from "node:stream/consumers";
import type { Fault } from "../../contract/driver.ts";
import { messageProblems } from "./content.ts";
import { PER_MINUTE, Refusal, webMethods } from "./methods.ts";
import { APP_TOKEN, BOT_TOKEN, type Workspace } from "./workspace.ts";

type CallKind = "post" | "edit" | "upload" | "other";
export type ChooseFault = (call: CallKind, method: string) => Fault | null;

interface Answer {
  status?: number;
  headers?: Record<string, string>;
  body: object | string | Uint8Array;
}

const KINDS: Record<string, CallKind> = {
  "chat.postMessage": "post",
  "chat.update": "edit",
  "files.getUploadURLExternal": "upload",
  "files.completeUploadExternal": "upload",
  upload: "upload",
};
/** Connecting is left out of fault injection, which is for a bot that is connected. */
const CONNECTING = ["auth.test", "apps.connections.open"];

/** Slack allows "short bursts" above a channel's one post a second, and gives no figure. */
const CHANNEL_BURST = 15;
const RESPONSE_URL_USES = 5;
const RESPONSE_URL_LIFE_MS = 1_800_000;

const failure = (error: string): Answer => ({ body: { ok: false, error } });
const tooMany = (seconds: number): Answer => ({
  ...failure("ratelimited"),
  status: 429,
  headers: { "retry-after": String(seconds) },
});

/** The Web API, the addresses for uploads and downloads, and response URLs. */
export class SlackServer {
  readonly http: Server;
  chooseFault: ChooseFault | null = null;
  /** Makes `apps.connections.open` answer 503. */
  socketsDown = false;

  readonly #slack: Workspace;
  readonly #methods: ReturnType<typeof webMethods>;
  readonly #rateLimits: boolean;
  readonly #buckets = new Map<string, { tokens: number; at: number }>();

  constructor(slack: Workspace, rateLimits: boolean) {
    this.#slack = slack;
    this.#methods = webMethods(slack);
    this.#rateLimits = rateLimits;
    this.http = createServer((request, response) => {
      void this.#serve(request).then((answer) => {
        if (!answer) return void request.socket.destroy();
        const { status = 200, headers, body } = answer;
        const raw = typeof body === "string" || body instanceof Uint8Array;
        response.writeHead(status, { "content-type": raw ? "text/plain" : "application/json", ...headers });
        response.end(raw ? body : JSON.stringify(body));
      });
    });
    // Closing an idle connection as the bot reuses it would be a fault that no test asked for.
    this.http.keepAliveTimeout = 0;
  }

  /** Null drops the connection. */
  async #serve(request: IncomingMessage): Promise<Answer | null> {
    const body = await buffer(request).catch(() => null);
    if (!body) return null;
    const [, route, id] = request.url.split("/");
    const name = route === "api" ? id : route;
    this.#slack.calls[name] = (this.#slack.calls[name] ?? 0) + 1;

    const fault = CONNECTING.includes(name) ? null : this.chooseFault?.(KINDS[name] ?? "other", name);
    if (fault === "rate_limit") return tooMany(1);
    if (fault === "server_error") return { status: 500, body: "Server error" };
    try {
      const answer = await this.#route(route, id, request, body);
      return fault === "lost_reply" ? null : answer;
    } catch (error) {
      this.#slack.violations.push(`${name}: malformed request (${String(error)})`);
      return failure("invalid_arguments");
    }
  }

  async #route(route: string, id: string, { headers }: IncomingMessage, body: Buffer): Promise<Answer> {
    const token = headers.authorization?.replace("Bearer ", "");
    if (route === "api") return this.#call(id, token, Object.fromEntries(new URLSearchParams(body.toString())));
    if (route === "upload") return this.#upload(id, headers["content-type"] ?? "", body);
    if (route === "files") return this.#download(id, token);
    if (route === "respond") return this.#respond(id, JSON.parse(body.toString()));
    return { status: 404, body: "Not found" };
  }

  /** Seconds to wait, or 0 when the call may go ahead. */
  #spend(key: string, perMinute: number, burst: number): number {
    if (!this.#rateLimits) return 0;
    const now = performance.now();
    const last = this.#buckets.get(key) ?? { tokens: burst, at: now };
    const tokens = Math.min(burst, last.tokens + ((now - last.at) * perMinute) / 60_000);
    if (tokens < 1) return Math.ceil(((1 - tokens) * 60) / perMinute);
    this.#buckets.set(key, { tokens: tokens - 1, at: now });
    return 0;
  }

  #call(method: string, token: string | undefined, args: Record<string, string>): Answer {
    const slack = this.#slack;
    const opening = method === "apps.connections.open";
    if (token !== BOT_TOKEN && token !== APP_TOKEN) return failure(token ? "invalid_auth" : "not_authed");
    if (opening !== (token === APP_TOKEN)) return failure("not_allowed_token_type");
    if (opening && this.socketsDown) return { status: 503, body: "Service unavailable" };
    if (opening) return { body: { ok: true, url: `${slack.url.replace("http", "ws")}/link` } };

    const waitS =
      (method === "chat.postMessage" && this.#spend(args.channel, 60, CHANNEL_BURST)) ||
      this.#spend(method, PER_MINUTE[method], PER_MINUTE[method]);
    if (waitS) {
      slack.violations.push(`${method}: over the rate limit`);
      return tooMany(waitS);
    }
    try {
      if (!this.#methods[method]) throw new Refusal("unknown_method", "no such method");
      const headers = { "x-oauth-scopes": [...slack.scopes].join(",") };
      return { headers, body: { ok: true, ...this.#methods[method](args) } };
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (error.violation) slack.violations.push(`${method}: ${error.violation}`);
      return failure(error.message);
    }
  }

  async #upload(id: string, type: string, body: Buffer): Promise<Answer> {
    const file = this.#slack.files.get(id);
    if (file?.state !== "awaiting_bytes") return { status: 404, body: "Not found" };
    const form = type.startsWith("multipart/") && new Response(body, { headers: { "content-type": type } });
    const part = form && ((await form.formData()).get("body") as Blob);
    file.bytes = new Uint8Array(part ? await part.arrayBuffer() : body);
    if (file.bytes.length !== file.length) this.#slack.violations.push("upload: not the length that was announced");
    file.state = "uploaded";
    return { body: `OK - ${file.length}` };
  }

  #download(id: string, token: string | undefined): Answer {
    if (token !== BOT_TOKEN || !this.#slack.needs("files:read")) {
      return { headers: { "content-type": "text/html; charset=utf-8" }, body: "<html>Sign in to Slack</html>" };
    }
    const file = this.#slack.files.get(id);
    if (!file) return { status: 404, body: "Not found" };
    return { headers: { "content-type": "application/octet-stream" }, body: file.bytes };
  }

  #respond(id: string, reply): Answer {
    const slack = this.#slack;
    const exchange = slack.exchanges.get(id);
    if (slack.now() - exchange.at > RESPONSE_URL_LIFE_MS) return { ...failure("expired_url"), status: 404 };
    if (++exchange.responses > RESPONSE_URL_USES) return { ...failure("used_url"), status: 404 };
    const problems = messageProblems(reply);
    if (reply.replace_original !== false) problems.push("would replace the message that was clicked");
    if (reply.response_type !== "ephemeral") problems.push("would be shown to the whole channel");
    if (problems.length) {
      slack.violations.push(`response_url: ${problems.join(", ")}`);
      return { ...failure("invalid_blocks"), status: 400 };
    }
    exchange.told.push(slack.draft(exchange.channel, reply.thread_ts, { text: reply.text, blocks: reply.blocks }));
    return { body: { ok: true } };
  }
}
