import { ModelBehaviorError, OpenAIProvider, type ModelRequest } from "@openai/agents";
import OpenAI from "openai";
import { getGlobalDispatcher } from "undici";
import { readReply, type Reply } from "./read-reply.ts";
import { optionsToDrop, shapeRequest, type Option } from "./request-options.ts";
import { OPENAI_URL, type ModelServer } from "./types.ts";

/** Gets one reply, leaving out the options that the server turns down. Rejects with what OpenAI's client throws. */
export function createRequester(server: ModelServer): (model: string, request: ModelRequest) => Promise<Reply> {
  // Node gives up on a reply after 300 s. The queue times each call, so that limit and the client's are lifted.
  const dispatcher = getGlobalDispatcher().compose(
    (dispatch) => (options, handler) => dispatch({ ...options, headersTimeout: 0, bodyTimeout: 0 }, handler),
  );
  const client = new OpenAI({
    // Local servers need no key, but the client insists on one.
    apiKey: server.apiKey ?? "none",
    baseURL: server.baseUrl ?? OPENAI_URL,
    timeout: 2 ** 31 - 1,
    // The client's own retries would pay again, unseen, for a reply that was lost.
    maxRetries: 0,
  });
  /** For each model, the options that its server has turned down by name. */
  const refused = new Map<string, ReadonlySet<Option>>();

  async function post(model: string, request: ModelRequest): Promise<Reply> {
    let body = "";
    const keepingBody: typeof fetch = async (url, init) => {
      const response = await fetch(url, { ...init, dispatcher } as unknown as RequestInit);
      body = await response.clone().text();
      return response;
    };
    const openAIClient = client.withOptions({ fetch: keepingBody });
    const provider = new OpenAIProvider({ openAIClient, useResponses: server.api === "responses" });
    const { output } = await (await provider.getModel(model)).getResponse(request).catch((error: unknown) => {
      // The SDK throws this one error for a reply that was cut off, was filtered or failed. The body says which.
      if (error instanceof ModelBehaviorError) return { output: [] };
      throw error;
    });
    return readReply(JSON.parse(body), output, request.modelSettings.maxTokens ?? 0);
  }

  return async (model, request) => {
    const without = new Set(refused.get(model));
    const named = new Set(without);
    for (;;) {
      try {
        const reply = await post(model, shapeRequest(request, server, without));
        refused.set(model, new Set([...(refused.get(model) ?? []), ...named]));
        return reply;
      } catch (error) {
        const drop = optionsToDrop(error, server, without);
        if (!drop) throw error;
        for (const option of drop.options) without.add(option);
        if (drop.named) for (const option of drop.options) named.add(option);
      }
    }
  };
}
