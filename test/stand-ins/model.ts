import type { IncomingMessage, ServerResponse } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { listen, readJson, sendJson } from "./http.ts";
import { defaultReply, readPrompt, type Prompt, type Reply, type Script } from "./model-script.ts";

export type ModelFault = "rate_limit" | "server_error" | "lost_reply" | "hang";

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
}

export interface ModelOptions {
  /** `rejects` answers 400 to a schema, as some servers do. */
  schemas?: "accepts" | "rejects";
  contextTokens?: number;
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
 * whatever it leaves undefined is answered faithfully from the passages in the prompt.
 */
export async function startModel(options: ModelOptions = {}) {
  const scripts: Script[] = [];
  const standIn = {
    calls: [] as ModelCall[],
    /** What was sent to the trace viewer. */
    spans: [] as any[],
    /** Another stand-in that serves the paths beginning so, under this one's address and key. */
    forward: null as { path: string; to: { baseUrl: string; apiKey: string } } | null,
    chooseFault: null as ((prompt: Prompt) => ModelFault | null) | null,
    /** Later scripts are asked first. Tests that share a server tell their runs apart by `prompt.question`. */
    script: (script: Script) => void scripts.unshift(script),
    callsTo: (agent: Prompt["agent"]) => standIn.calls.filter((call) => call.agent === agent),
  };

  const server = await listen(async (request, response) => {
    const body = await readJson(request);
    const refuse = (status: number, message: string, code: string | null = null, headers = {}) =>
      sendJson(response, status, { error: { message, type: "invalid_request_error", code } }, headers);
    const key = request.headers.authorization?.replace("Bearer ", "");
    if (key !== MODEL_KEY) return refuse(401, `Incorrect API key provided: ${key}`, "invalid_api_key");
    if (standIn.forward && request.url?.startsWith(standIn.forward.path))
      return forward(request, body, response, standIn.forward.to);
    if (request.url === "/v1/traces/ingest") return (standIn.spans.push(...body.data), sendJson(response, 200, {}));
    const api = ({ "/v1/chat/completions": "chat", "/v1/responses": "responses" } as const)[request.url as string];
    if (!api) return refuse(404, "Unknown route");

    const format = body.response_format?.json_schema ?? (body.text?.format?.schema ? body.text.format : undefined);
    if (format && options.schemas === "rejects")
      return refuse(400, "response_format of type json_schema is not supported");
    if (format && body.tools?.length) return refuse(400, "Tools cannot be combined with an output schema");
    if (format && !(format.strict && isStrict(format.schema))) return refuse(400, "Invalid schema for strict mode");

    const prompt = readPrompt(api, body);
    const inputTokens = tokensIn(
      prompt.instructions +
        prompt.input +
        prompt.toolResults.join("") +
        JSON.stringify(format?.schema ?? body.tools ?? ""),
    );
    if (inputTokens > (options.contextTokens ?? 400_000)) {
      return refuse(
        400,
        `This model's maximum context length is ${options.contextTokens} tokens.`,
        "context_length_exceeded",
      );
    }
    const fault = standIn.chooseFault?.(prompt);
    if (fault === "rate_limit")
      return refuse(429, "Rate limit reached", "rate_limit_exceeded", { "retry-after": "0.2" });
    if (fault === "server_error") return refuse(500, "The server had an error");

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
    };
    if (options.record ?? true) standIn.calls.push(call);
    response.on("close", () => (call.aborted = !response.writableFinished && fault !== "lost_reply"));
    if (fault === "hang") return;

    let reply: Reply;
    for (const script of scripts) reply ??= await script(prompt);
    const answer = toAnswer(reply ?? defaultReply(prompt), body.max_tokens ?? body.max_output_tokens ?? Infinity);
    call.outputTokens = tokensIn(answer.text + JSON.stringify(answer.tool ?? ""));
    if (options.speed) await sleep(options.speed.baseMs + (1000 * call.outputTokens) / options.speed.tokensPerSecond);
    if (fault === "lost_reply") return response.destroy();
    response.on("finish", () => (call.answeredAt = Date.now()));
    return api === "chat" ? answerChat(response, call, answer) : answerResponses(response, call, answer);
  });

  const env = { OPENAI_BASE_URL: `${server.url}/v1`, OPENAI_API_KEY: MODEL_KEY };
  return Object.assign(standIn, { env, url: env.OPENAI_BASE_URL, close: () => server.close() });
}

type Answer = ReturnType<typeof toAnswer>;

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

function toAnswer(reply: Reply, maxTokens: number) {
  const given = reply as any;
  if (given.tool)
    return { text: "", tool: { name: given.tool, arguments: JSON.stringify(given.arguments) }, cutOff: false };
  const text: string = given.cutOff ?? (typeof reply === "string" ? reply : JSON.stringify(reply));
  return {
    text: text.slice(0, maxTokens * 4),
    tool: null,
    cutOff: given.cutOff !== undefined || tokensIn(text) > maxTokens,
  };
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

function answerChat(response: ServerResponse, call: ModelCall, { text, tool, cutOff }: Answer) {
  const message = tool
    ? { content: null, tool_calls: [{ id: `call_${call.toolResults.length}`, type: "function", function: tool }] }
    : { content: text };
  sendJson(response, 200, {
    id: "chatcmpl-1",
    object: "chat.completion",
    model: call.model,
    choices: [
      {
        index: 0,
        message: { role: "assistant", ...message },
        finish_reason: cutOff ? "length" : tool ? "tool_calls" : "stop",
      },
    ],
    usage: {
      prompt_tokens: call.inputTokens,
      completion_tokens: call.outputTokens,
      total_tokens: call.inputTokens + call.outputTokens,
    },
  });
}

function answerResponses(response: ServerResponse, call: ModelCall, { text, tool, cutOff }: Answer) {
  const item = tool
    ? { type: "function_call", call_id: `call_${call.toolResults.length}`, ...tool }
    : { type: "message", role: "assistant", content: [{ type: "output_text", text, annotations: [] }] };
  sendJson(response, 200, {
    id: "resp_1",
    object: "response",
    status: cutOff ? "incomplete" : "completed",
    incomplete_details: cutOff ? { reason: "max_output_tokens" } : null,
    output: [{ id: `item_${call.toolResults.length}`, status: "completed", ...item }],
    usage: {
      input_tokens: call.inputTokens,
      output_tokens: call.outputTokens,
      total_tokens: call.inputTokens + call.outputTokens,
    },
  });
}
