import type { IncomingMessage, ServerResponse } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { listen, readJson, sendJson } from "./http.ts";
import { createExpectations } from "./model-expectations.ts";
import { REFUSALS } from "./model-refusals.ts";
import { chatReply, responsesReply, type Answer } from "./model-replies.ts";
import { readPrompt, type Prompt, type Reply } from "./model-script.ts";

/** `filtered` and `failed` come with status 200, and end a reply that was begun. */
export type ModelFault = keyof typeof REFUSALS | "lost_reply" | "hang" | "filtered" | "failed";

export interface ModelCall extends Prompt {
  api: "chat" | "responses";
  model: string;
  body: any;
  inputTokens: number;
  outputTokens: number;
  startedAt: number;
  /** When the whole reply had gone out; null if it never did. */
  answeredAt: number | null;
  /** Whether the caller hung up first. */
  aborted: boolean;
  /** Whether the start of the prompt was dropped. */
  cut: boolean;
}

export interface ModelOptions {
  /** `rejects` answers 400 to a schema, as some servers do. */
  schemas?: "accepts" | "rejects";
  /** In place of `MODEL_KEY`. */
  apiKey?: string;
  contextTokens?: number;
  /** Past the context, `cuts` keeps the prompt's end, to half the context, and says nothing: Ollama does. */
  overflow?: "refuses" | "cuts";
  /** Tokens of thought before each answer, unless the effort is `none`. They count against the output limit. */
  thinks?: number;
  /** Shows the thoughts in place of counting them: Ollama's field, or DeepSeek's, which must be sent back. */
  thoughtsIn?: "reasoning" | "reasoning_content";
  /** Request fields that get a 400, as `max_tokens` does from GPT-5 on Azure. */
  unsupported?: string[];
  /** Serves one request at a time and keeps the others waiting. */
  oneSlot?: boolean;
  /** A call takes `baseMs` and then produces its output at this rate. */
  speed?: { baseMs: number; tokensPerSecond: number };
  /** False keeps no calls, for long soak runs. */
  record?: boolean;
}

export const MODEL_KEY = "sk-test-0123456789abcdef";

/** About four characters a token, as English is for OpenAI's tokenizers. */
const tokensIn = (text: string) => Math.ceil(text.length / 4);

/**
 * An OpenAI-compatible server on loopback, speaking Chat Completions and Responses. A script gives each agent's reply;
 * what it leaves undefined of an ordinary brief is answered faithfully from the passages in the prompt. `close` rejects
 * if a call had no answer or a scripted reply was not used.
 */
export async function startModel(options: ModelOptions = {}) {
  const { script, replies, replyTo, verify } = createExpectations();
  const { apiKey = MODEL_KEY, contextTokens = 400_000 } = options;
  let [unanswered, slot] = [0, Promise.resolve()];
  const standIn = {
    calls: [] as ModelCall[],
    /** Requests for a completion, those that were turned down included. */
    requests: 0,
    /** The most calls that were unanswered at once. */
    mostAtOnce: 0,
    /** What was sent to the trace viewer. */
    spans: [] as any[],
    /** Another stand-in that serves the paths beginning so, under this one's address and key. */
    forward: null as { path: string; to: { baseUrl: string; apiKey: string } } | null,
    chooseFault: null as ((prompt: Prompt) => ModelFault | null) | null,
    /** Tests that share a server tell their runs apart by `prompt.question`. */
    script,
    replies,
    callsTo: (agent: Prompt["agent"]) => standIn.calls.filter((call) => call.agent === agent),
  };

  const server = await listen(async (request, response) => {
    const body = await readJson(request);
    const refuse = (status: number, message: string, code: string | null = null) =>
      sendJson(response, status, { error: { message, type: "invalid_request_error", code } });
    const key = request.headers.authorization?.replace("Bearer ", "");
    if (key !== apiKey) return refuse(401, `Incorrect API key provided: ${key}`, "invalid_api_key");
    if (standIn.forward && request.url?.startsWith(standIn.forward.path))
      return forward(request, body, response, standIn.forward.to);
    if (request.url === "/v1/traces/ingest") return (standIn.spans.push(...body.data), sendJson(response, 200, {}));
    const api = ({ "/v1/chat/completions": "chat", "/v1/responses": "responses" } as const)[request.url as string];
    if (!api) return refuse(404, "Unknown route");
    standIn.requests += 1;
    if (typeof body.input === "string") body.input = [{ role: "user", content: body.input }];
    const objection = objectionTo(body, options);
    if (objection) return refuse(400, objection);

    const format = body.response_format?.json_schema ?? (body.text?.format?.schema ? body.text.format : undefined);
    if (format && options.schemas === "rejects")
      return refuse(400, "response_format of type json_schema is not supported");
    if (format && body.tools?.length) return refuse(400, "Tools cannot be combined with an output schema");
    if (format && !(format.strict && isStrict(format.schema))) return refuse(400, "Invalid schema for strict mode");

    const prompt = readPrompt(api, body);
    let inputTokens = tokensIn(
      prompt.instructions +
        prompt.input +
        prompt.toolResults.join("") +
        JSON.stringify(format?.schema ?? body.tools ?? ""),
    );
    const cut = inputTokens > contextTokens;
    if (cut && options.overflow !== "cuts")
      return refuse(400, `This model's maximum context length is ${contextTokens} tokens.`, "context_length_exceeded");
    if (cut) inputTokens = contextTokens / 2 + 2;
    const fault = standIn.chooseFault?.(prompt);
    if (fault && fault in REFUSALS) {
      const { status, error } = REFUSALS[fault as keyof typeof REFUSALS];
      return sendJson(response, status, { error }, status === 429 ? { "retry-after": "0.2" } : {});
    }

    const call: ModelCall = {
      ...prompt,
      api,
      body,
      model: body.model,
      inputTokens,
      outputTokens: 0,
      startedAt: Date.now(),
      answeredAt: null,
      aborted: false,
      cut,
    };
    if (options.record ?? true) standIn.calls.push(call);
    response.on("close", () => (call.aborted = !response.writableFinished && fault !== "lost_reply"));
    standIn.mostAtOnce = Math.max(standIn.mostAtOnce, (unanswered += 1));
    const closed = new Promise<void>((resolve) => response.on("close", () => ((unanswered -= 1), resolve())));
    if (options.oneSlot) {
      const ahead = slot;
      slot = ahead.then(() => closed);
      await ahead;
    }
    if (fault === "hang") return;

    let reply = await replyTo(prompt);
    const maxTokens = body.max_tokens ?? body.max_completion_tokens ?? body.max_output_tokens ?? Infinity;
    const thinks = (body.reasoning_effort ?? body.reasoning?.effort) === "none" ? 0 : (options.thinks ?? 0);
    // Without its instructions, a checker that is held to its schema gives the shortest reply that fits.
    if (cut && prompt.agent === "checker") reply = { failures: [] };
    const answer = toAnswer(reply, thinks, maxTokens);
    if (fault === "filtered" || fault === "failed") Object.assign(answer, { text: "", tool: null, ending: fault });
    call.outputTokens = answer.thoughtTokens + tokensIn(answer.text + JSON.stringify(answer.tool ?? ""));
    if (options.speed) await sleep(options.speed.baseMs + (1000 * call.outputTokens) / options.speed.tokensPerSecond);
    if (fault === "lost_reply") return response.destroy();
    response.on("finish", () => (call.answeredAt = Date.now()));
    return sendJson(
      response,
      200,
      api === "chat" ? chatReply(call, answer, options.thoughtsIn) : responsesReply(call, answer),
    );
  });

  const env = { OPENAI_BASE_URL: `${server.url}/v1`, OPENAI_API_KEY: apiKey };
  return Object.assign(standIn, { env, url: env.OPENAI_BASE_URL, close: () => server.close().then(verify) });
}

async function forward(
  request: IncomingMessage,
  body: unknown,
  response: ServerResponse,
  to: { baseUrl: string; apiKey: string },
) {
  const headers = { authorization: `Bearer ${to.apiKey}`, "openai-beta": String(request.headers["openai-beta"]) };
  const init = { method: request.method, headers, ...(request.method === "GET" ? {} : { body: JSON.stringify(body) }) };
  const reply = await fetch(new URL(request.url!, to.baseUrl), init).catch(() => null);
  if (reply) response.writeHead(reply.status, { "content-type": "application/json" }).end(await reply.text());
  else response.destroy();
}

/** Why a server of this kind answers 400 to the request, if it does. */
function objectionTo(body: any, { unsupported = [], thoughtsIn, thinks }: ModelOptions) {
  const field = unsupported.find((name) => body[name] !== undefined);
  const instead = field === "max_tokens" ? " Use 'max_completion_tokens' instead." : "";
  if (field) return `Unsupported parameter: '${field}' is not supported with this model.${instead}`;
  if (!thinks && body.include?.includes("reasoning.encrypted_content"))
    return "Encrypted content is not supported with this model.";
  if (thoughtsIn === "reasoning_content" && body.messages?.some((m: any) => m.tool_calls && !m.reasoning_content))
    return "Missing `reasoning_content` field in the assistant message.";
  if (body.store === false && body.input?.some((item: any) => item.type === "reasoning" && !item.encrypted_content))
    return "Item not found. Items are not persisted when `store` is set to false.";
  return null;
}

function toAnswer(reply: Reply, thinks: number, maxTokens: number): Answer {
  const given = reply as any;
  const thoughtTokens = Math.min(thinks, maxTokens);
  const left = maxTokens - thoughtTokens;
  if (given.tool && left > 0) {
    const tool = { name: given.tool, arguments: JSON.stringify(given.arguments) };
    return { text: "", tool, thoughtTokens, ending: "stop" };
  }
  const text: string = given.cutOff ?? (typeof reply === "string" ? reply : JSON.stringify(reply));
  const ending = given.cutOff !== undefined || tokensIn(text) > left ? "length" : "stop";
  return { text: text.slice(0, left * 4), tool: null, thoughtTokens, ending };
}

/** OpenAI's strict mode takes only closed objects whose every field is required. */
function isStrict(schema: any): boolean {
  const fields = Object.keys(schema.properties ?? {});
  const closed =
    schema.type !== "object" ||
    (schema.additionalProperties === false && fields.every((field) => schema.required.includes(field)));
  return (
    closed &&
    [...Object.values(schema.properties ?? {}), ...(schema.anyOf ?? []), ...(schema.items ? [schema.items] : [])].every(
      isStrict,
    )
  );
}
