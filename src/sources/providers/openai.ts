import { z } from "zod";
import { priceOf } from "../../models/prices.ts";
import { FootnoteError } from "../../support/errors.ts";
import { openAiCaller } from "../openai-client.ts";
import type { Service } from "../../support/service-errors.ts";
import type { SearchOptions, SearchProvider, SearchResult } from "../types.ts";
import { toHits } from "./hits.ts";

const SERVICE: Service = { label: "OpenAI's web search", urlSetting: "OPENAI_BASE_URL", keySetting: "OPENAI_API_KEY" };
const USD_PER_SEARCH = 0.01;
const TIMEOUT_MS = 90_000;
/** Room for a reasoning model to think and then write a paragraph. */
const MAX_OUTPUT_TOKENS = 2000;
/** The results that one search hands to the model are billed as input. OpenAI states no limit, so this is generous. */
const MAX_INPUT_TOKENS = 28_000;
const INSTRUCTIONS = "Search the web once for the user's text, then answer it in one paragraph that cites the pages.";

const Link = z.object({ url: z.string().nullish(), title: z.string().nullish() });
const Reply = z.object({
  output: z.array(
    z.object({
      type: z.string(),
      status: z.string().nullish(),
      action: z.object({ sources: z.array(Link).nullish() }).nullish(),
      content: z.array(z.object({ text: z.string().nullish(), annotations: z.array(Link).nullish() })).nullish(),
    }),
  ),
  usage: z.object({ input_tokens: z.number(), output_tokens: z.number() }).nullish(),
});

/** OpenAI's hosted search names pages but brings none of their text. What its model writes is only a lead. */
export function createOpenAiSearch(config: { apiKey: string; baseUrl?: string; model: string }): SearchProvider {
  const call = openAiCaller({ ...SERVICE, model: config.model }, { ...config, timeoutMs: TIMEOUT_MS });

  async function search(input: string, { signal, limit, sites }: SearchOptions): Promise<SearchResult> {
    const filters = sites.length > 0 ? { allowed_domains: [...sites] } : undefined;
    const request = {
      model: config.model,
      instructions: INSTRUCTIONS,
      input,
      tools: [{ type: "web_search" as const, search_context_size: "low" as const, filters }],
      tool_choice: "required" as const,
      max_tool_calls: 1,
      max_output_tokens: MAX_OUTPUT_TOKENS,
      include: ["web_search_call.action.sources" as const],
      store: false,
    };
    const { output, usage } = await call(Reply, (client) => client.responses.create(request, { signal }), signal);
    const searches = output.filter((item) => item.type === "web_search_call" && item.status !== "failed");
    if (searches.length === 0) {
      throw new FootnoteError("unusable", `${config.model} made no web search: check that OPENAI_MODEL supports it.`);
    }
    const texts = output.flatMap((item) => (item.type === "message" && item.content) || []);
    const cited = texts.flatMap((part) => part.annotations ?? []);
    const consulted = searches.flatMap((item) => item.action?.sources ?? []);
    const tokensUsd = usage
      ? await priceOf(config.model, { inputTokens: usage.input_tokens, outputTokens: usage.output_tokens })
      : null;
    return {
      hits: toHits([...cited, ...consulted], limit),
      lead: texts.map((part) => part.text).join("\n") || null,
      costUsd: tokensUsd === null ? null : tokensUsd + searches.length * USD_PER_SEARCH,
      cached: false,
    };
  }

  const mostTokens = { inputTokens: MAX_INPUT_TOKENS, outputTokens: MAX_OUTPUT_TOKENS };
  return {
    name: "openai",
    visibility: "public",
    cacheKey: config.baseUrl ?? "api.openai.com",
    searchesWholeWeb: true,
    maxCostUsd: async () => USD_PER_SEARCH + ((await priceOf(config.model, mostTokens)) ?? 0),
    search,
    answer: search,
  };
}
