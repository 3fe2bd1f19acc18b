import type { ModelRequest } from "@openai/agents";
import { FootnoteError } from "../support/errors.ts";
import { explainApiError } from "./api-errors.ts";
import { CallQueue, type Turn } from "./call-queue.ts";
import { contextIn, isOverflow, wasCut } from "./context-window.ts";
import { estimateTokens, priceOf } from "./prices.ts";
import type { ModelProfiles } from "./profiles.ts";
import type { Reply } from "./read-reply.ts";
import { createRequester } from "./request.ts";
import { OPENAI_URL, type Completion, type ModelServer } from "./types.ts";

export interface Outgoing extends Turn {
  model: string;
  request: ModelRequest;
  /** The instructions and the input, as the model reads them. */
  prompt: string;
  maxOutputTokens: number;
}

/** A prompt that leaves less of the context than this for the reply is not sent. */
const LEAST_OUTPUT_TOKENS = 200;

/** Sends one billable request in its turn. Rejects with a `FootnoteError` whose code says whether another would be safe. */
export function createTransport(server: ModelServer, profiles: ModelProfiles): (call: Outgoing) => Promise<Completion> {
  const requestReply = createRequester(server);
  const queue = new CallQueue({ size: server.concurrency, timeoutMs: server.timeoutMs, serverQueues: server.isLocal });
  const service = {
    label: `The model server at ${new URL(server.baseUrl ?? OPENAI_URL).host}`,
    urlSetting: "OPENAI_BASE_URL",
    keySetting: "OPENAI_API_KEY",
    rateSetting: "FOOTNOTE_MODEL_CONCURRENCY",
    apiKey: server.apiKey,
  };
  /** For each model, the number of tokens that its server cuts a long prompt to. */
  const cutsTo = new Map<string, number>();

  async function send(call: Outgoing, signal: AbortSignal): Promise<Completion> {
    const { model, request, prompt } = call;
    const contextTokens = await profiles.contextTokens(model);
    const left = (contextTokens ?? Infinity) - estimateTokens(prompt);
    if (left < LEAST_OUTPUT_TOKENS) return overflow(contextTokens);
    // vLLM refuses an output limit that passes the context's end, and Ollama drops the prompt's start to reach it.
    const modelSettings = { ...request.modelSettings, maxTokens: Math.min(call.maxOutputTokens, left) };
    try {
      const reply = await requestReply(model, { ...request, modelSettings, signal });
      profiles.refusing.delete(model);
      return await complete(call, reply);
    } catch (error) {
      call.signal.throwIfAborted();
      if (signal.aborted)
        throw new FootnoteError(
          "reply_lost",
          `${service.label} did not answer in time: raise FOOTNOTE_MODEL_TIMEOUT_SECONDS.`,
        );
      if (isOverflow(error)) {
        const stated = contextIn(error.message);
        if (stated) profiles.sawContext(model, stated);
        return overflow(stated);
      }
      const failure = explainApiError({ ...service, model }, error);
      if (failure.code === "key_rejected" || failure.code === "invalid") profiles.refusing.add(model);
      throw failure;
    }
  }

  async function complete({ model, prompt }: Outgoing, { cachedTokens, ...reply }: Reply): Promise<Completion> {
    const inputTokens = reply.inputTokens || estimateTokens(prompt);
    const costUsd = await priceOf(model, { inputTokens, outputTokens: reply.outputTokens, cachedTokens });
    if (reply.thoughtTokens > 0) await profiles.sawThinking(model, reply.thoughtTokens);
    // Some gateways leave the cached tokens out of their count.
    const counted = reply.inputTokens + (cachedTokens > reply.inputTokens ? cachedTokens : 0);
    const cutAgain = counted === cutsTo.get(model);
    if (!cutAgain && !wasCut(prompt, counted)) return { ...reply, inputTokens, costUsd };

    // Ollama cuts to half its context. If a prompt that would fit in twice the count was cut, the count is the whole.
    const contextTokens = estimateTokens(prompt) > 2 * counted ? 2 * counted : counted;
    cutsTo.set(model, counted);
    profiles.sawContext(model, contextTokens);
    return { ...reply, inputTokens, costUsd, flaw: "overflow", contextTokens };
  }

  return (call) => {
    const queuedAt = Date.now();
    return queue.run(call, async (signal) => ({ waitedMs: Date.now() - queuedAt, ...(await send(call, signal)) }));
  };
}

function overflow(contextTokens: number | null | undefined): Completion {
  const unbilled = { inputTokens: 0, outputTokens: 0, costUsd: 0 };
  return { items: [], text: "", flaw: "overflow", ...unbilled, ...(contextTokens && { contextTokens }) };
}
