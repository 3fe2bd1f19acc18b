import {
  ModelBehaviorError,
  OpenAIProvider,
  type AgentOutputItem,
  type ModelRequest,
  type ModelResponse,
} from "@openai/agents";
import OpenAI, { APIConnectionTimeoutError, APIError } from "openai";
import { z } from "zod";
import { FootnoteError, neverConnected } from "../support/errors.ts";
import { explainApiError, isFinal, type OpenAiService } from "./api-errors.ts";
import { estimateTokens, priceOf } from "./prices.ts";
import type { Completion, ModelServer } from "./types.ts";

const CutOff = z.union([
  z.object({ status: z.literal("incomplete") }),
  z.object({ choices: z.tuple([z.object({ finish_reason: z.literal("length") })]) }),
]);

/** Gateways that have already sent a 200 put their upstream's failure in its body. */
const Refusal = z.object({ error: z.object({ message: z.string(), code: z.int().min(400).max(599).catch(502) }) });
/** Some servers give a chat message's content as parts, with reasoning among them. The SDK passes those on as its text. */
const Content = z.union([
  z.string(),
  z.array(z.object({ text: z.string().catch("") })).transform((parts) => parts.map(({ text }) => text).join("")),
]);

/** Servers agree on no code for this, so their wording has to do: OpenAI, vLLM, llama.cpp and Gemini in turn. */
const OVERFLOW = /context.length|context window|context.size|too many tokens|input token count|prompt is too long/i;

/** Ever plainer requests, for servers that turn options down. The instructions describe the schema in any case. */
const CHAT_FORMS: ((request: ModelRequest) => ModelRequest)[] = [
  (request) => request,
  (request) => ({ ...request, outputType: "text", modelSettings: { maxTokens: request.modelSettings.maxTokens } }),
  (request) => ({ ...request, outputType: "text", modelSettings: {} }),
];

/** Sends one billable request. Rejects with a `FootnoteError` whose code says whether another would be safe. */
export function createTransport(server: ModelServer): (model: string, request: ModelRequest) => Promise<Completion> {
  const client = new OpenAI({
    // Local servers need no key, but the client insists on one.
    apiKey: server.apiKey ?? "none",
    baseURL: server.baseUrl ?? "https://api.openai.com/v1",
    timeout: server.timeoutMs,
    // The client's own retries would pay again, unseen, for a reply that was lost.
    maxRetries: 0,
  });
  const provider = new OpenAIProvider({ openAIClient: client, useResponses: server.api === "responses" });
  const forms = server.api === "responses" ? [withoutMaxLength] : CHAT_FORMS;
  /** For each model, the first form that its server has taken. */
  const taken = new Map<string, number>();

  async function respond(name: string, request: ModelRequest, form = taken.get(name) ?? 0): Promise<ModelResponse> {
    try {
      const response = await (await provider.getModel(name)).getResponse(forms[form]?.(request) ?? request);
      const refusal = Refusal.safeParse(response.providerData).data?.error;
      if (refusal) throw APIError.generate(refusal.code, { error: refusal }, undefined, new Headers());
      taken.set(name, form);
      return response;
    } catch (error) {
      if (form + 1 === forms.length || !mayBeUnsupportedOption(error)) throw error;
      return respond(name, request, form + 1);
    }
  }

  return async (model, request) => {
    const sentTokens = estimateTokens(`${request.systemInstructions}${JSON.stringify(request.input)}`);
    const billed = async (
      inputTokens: number,
      outputTokens: number,
      cachedTokens = 0,
    ): Promise<Omit<Completion, "items" | "text" | "flaw">> => ({
      inputTokens,
      outputTokens,
      costUsd: await priceOf(model, { inputTokens, outputTokens, cachedTokens }),
    });
    try {
      const { output, usage, providerData } = await respond(model, request);
      const text = output.map(textOf).filter(Boolean).join("\n");
      const cachedTokens = usage.inputTokensDetails[0]?.["cached_tokens"];
      return {
        items: output,
        text,
        flaw: CutOff.safeParse(providerData).success ? "cut_off" : null,
        // A server that reports no usage must not make the token limit toothless.
        ...(await billed(usage.inputTokens || sentTokens, usage.outputTokens || estimateTokens(text), cachedTokens)),
      };
    } catch (error) {
      request.signal?.throwIfAborted();
      if (error instanceof ModelBehaviorError) {
        return {
          items: [],
          text: "",
          flaw: "cut_off",
          ...(await billed(sentTokens, request.modelSettings.maxTokens ?? 0)),
        };
      }
      if (isOverflow(error))
        return { items: [], text: "", flaw: "overflow", inputTokens: 0, outputTokens: 0, costUsd: 0 };
      throw explain(error, {
        label: `The model server at ${new URL(client.baseURL).host}`,
        urlSetting: "OPENAI_BASE_URL",
        keySetting: "OPENAI_API_KEY",
        apiKey: server.apiKey,
        model,
      });
    }
  };
}

/** OpenAI's strict mode does not promise to take this keyword, and its models do not need it. */
function withoutMaxLength(request: ModelRequest): ModelRequest {
  const outputType = JSON.stringify(request.outputType, (key, value: unknown) =>
    key === "maxLength" ? undefined : value,
  );
  return { ...request, outputType: JSON.parse(outputType) as ModelRequest["outputType"] };
}

function textOf(item: AgentOutputItem): string {
  if (item.type === "function_call") return `${item.name}(${item.arguments})`;
  if (item.type !== "message" || item.role !== "assistant") return "";
  return item.content
    .map((part) => (part.type === "output_text" ? (Content.safeParse(part.text).data ?? "") : ""))
    .join("");
}

function isOverflow(error: unknown): boolean {
  return (
    error instanceof APIError &&
    error.status !== 429 &&
    (error.status === 413 || OVERFLOW.test(`${error.code} ${error.type} ${error.message}`))
  );
}

function mayBeUnsupportedOption(error: unknown): boolean {
  if (!(error instanceof APIError) || isOverflow(error) || isFinal(error)) return false;
  return (
    [400, 422, 501].includes(Number(error.status)) ||
    (error.status === 500 && /schema|grammar|response_format/i.test(error.message))
  );
}

function explain(error: unknown, service: OpenAiService): FootnoteError {
  if (!(error instanceof APIConnectionTimeoutError) || neverConnected(error)) return explainApiError(service, error);
  const message = `${service.label} did not answer in time: raise FOOTNOTE_MODEL_TIMEOUT_SECONDS.`;
  return new FootnoteError("reply_lost", message);
}
