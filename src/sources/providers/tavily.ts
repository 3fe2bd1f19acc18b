import { z } from "zod";
import { keywords } from "../../evidence/index-terms.ts";
import { FootnoteError } from "../../support/errors.ts";
import type { Parser } from "../readers/pool/parser.ts";
import { outOfCredit, rejected, type Service } from "../../support/service-errors.ts";
import type { SearchProvider } from "../types.ts";
import { callApi, type Api } from "./api.ts";
import { toHits, withDocument } from "./hits.ts";

const MAX_QUERY_CHARS = 400;
const MAX_RESULTS = 20;
const TIMEOUT_MS = 30_000;
/** A basic search is one credit, here at the pay-as-you-go rate. Plans pay less. */
const USD_PER_SEARCH = 0.008;
/** Tavily's own statuses for a plan's limit and a pay-as-you-go limit. */
const OUT_OF_CREDIT = new Set([432, 433]);

const text = z.string().nullish();
const Reply = z.object({
  results: z.array(z.object({ url: text, title: text, content: text, raw_content: text, published_date: text })),
});
const Limit = z.object({ error: z.object({ code: z.string(), retry_after_seconds: z.number().nullish() }) });
const Detail = z.object({ detail: z.object({ error: z.string() }) });

/** Without a key, this uses Tavily's keyless mode. */
export function createTavily(config: { apiKey?: string; baseUrl: string }, parser: Parser): SearchProvider {
  const { apiKey, baseUrl } = config;
  const service = { label: "Tavily", urlSetting: "TAVILY_BASE_URL", keySetting: apiKey ? "TAVILY_API_KEY" : null };
  const api: Api = {
    ...service,
    headers: apiKey ? { authorization: `Bearer ${apiKey}` } : { "x-tavily-access-mode": "keyless" },
    explain: (status, body, wait) => explain(service, status, body, wait),
  };

  return {
    name: "tavily",
    visibility: "public",
    cacheKey: baseUrl,
    searchesWholeWeb: true,
    textIsFree: true,
    maxCostUsd: () => (apiKey ? USD_PER_SEARCH : 0),

    async search(query, { signal, limit, sites, exclude, since, withText }) {
      const body = {
        query: keywords(query, MAX_QUERY_CHARS),
        max_results: Math.min(limit, MAX_RESULTS),
        search_depth: "basic",
        ...(sites.length > 0 && { include_domains: sites }),
        ...(exclude.length > 0 && { exclude_domains: exclude }),
        ...(since && { start_date: since }),
        ...(withText && { include_raw_content: "markdown" }),
      };
      const { results } = await callApi(api, { url: `${baseUrl}/search`, body, signal, timeoutMs: TIMEOUT_MS }, Reply);
      const found = results.map((result) => ({ ...result, snippet: result.content, published: result.published_date }));
      const hits = await Promise.all(
        toHits(found, limit).map((hit) =>
          withDocument(hit, results.find((result) => result.url === hit.url)?.raw_content, parser, signal),
        ),
      );
      return { hits, lead: null, costUsd: apiKey ? USD_PER_SEARCH : 0, cached: false };
    },
  };
}

function explain(service: Service, status: number, body: unknown, headerWait: number | undefined): FootnoteError {
  const limit = Limit.safeParse(body).data?.error;
  const retryAfterMs = limit?.retry_after_seconds ? limit.retry_after_seconds * 1000 : headerWait;
  if (service.keySetting) {
    if (OUT_OF_CREDIT.has(status)) return outOfCredit(service);
  } else if (limit || [401, 403, 429, ...OUT_OF_CREDIT].includes(status)) {
    const message = `Tavily takes no more searches without a key for now (${status}): set TAVILY_API_KEY.`;
    return new FootnoteError("unavailable", message, { retryAfterMs });
  }
  return rejected(service, { status, retryAfterMs, detail: Detail.safeParse(body).data?.detail.error });
}
