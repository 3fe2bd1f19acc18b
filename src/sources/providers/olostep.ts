import { z } from "zod";
import { keywords } from "../../evidence/index-terms.ts";
import { FootnoteError } from "../../support/errors.ts";
import { clip } from "../../support/text.ts";
import type { Parser } from "../readers/pool/parser.ts";
import { keyRejected, outOfCredit, unanswered, type Service } from "../../support/service-errors.ts";
import type { SearchProvider } from "../types.ts";
import { callApi, parseJson, type Api } from "./api.ts";
import { parseMarkdown, toHits, withDocument } from "./hits.ts";

const SERVICE: Service = { label: "Olostep", urlSetting: "OLOSTEP_BASE_URL", keySetting: "OLOSTEP_API_KEY" };
const CREDITS = { answer: 20, search: 5, scrape: 1 };
/** The smallest paid plan's rate, $9 for 5,000. Larger plans pay less, so a budget errs on the safe side. */
const USD_PER_CREDIT = 0.0018;
const MAX_RESULTS = 25;
const MAX_QUERY_CHARS = 400;
const MAX_LEAD_CHARS = 4000;
/** A search waits this long for its slowest page. A page that misses it is left to our own fetch. */
const SCRAPE_BATCH_SECONDS = 10;
const TIMEOUT_MS = 60_000;
/** An answer is a search, several scrapes and a model call. */
const ANSWER_TIMEOUT_MS = 120_000;

const text = z.string().nullish();
const Bill = z.object({ credits_consumed: z.number().nullish(), cost_usd: z.number().nullish() });
const Answer = Bill.extend({ result: z.object({ json_content: text, sources: z.array(z.string()).nullish() }) });
const Search = Bill.extend({
  result: z.object({ links: z.array(z.object({ url: text, title: text, description: text, markdown_content: text })) }),
});
const Scrape = Bill.extend({
  result: z.object({
    markdown_content: text,
    size_exceeded: z.boolean().nullish(),
    page_metadata: z.object({ status_code: z.number().nullish(), title: text }).nullish(),
  }),
});
const Failure = z.object({ invalid_api_key: z.boolean(), usage_limit_reached: z.boolean() }).partial();

export function createOlostep(config: { apiKey: string; baseUrl: string }, parser: Parser): SearchProvider {
  const api: Api = { ...SERVICE, headers: { authorization: `Bearer ${config.apiKey}` }, explain };

  return {
    name: "olostep",
    visibility: "public",
    cacheKey: config.baseUrl,
    searchesWholeWeb: true,
    maxCostUsd: (call) =>
      (CREDITS[call.method] + (call.method === "search" && call.withText ? call.limit * CREDITS.scrape : 0)) *
      USD_PER_CREDIT,

    async answer(question, { signal, limit }) {
      const body = { task: question, json_format: { answer: "" } };
      const url = `${config.baseUrl}/answers`;
      const reply = await callApi(api, { url, body, signal, timeoutMs: ANSWER_TIMEOUT_MS }, Answer);
      const sources = (reply.result.sources ?? []).map((source) => ({ url: source }));
      const lead = leadOf(reply.result.json_content ?? "");
      return { hits: toHits(sources, limit), lead, costUsd: costOf(reply, CREDITS.answer), cached: false };
    },

    async search(query, { signal, limit, sites, exclude, withText }) {
      // The API rejects nulls, so what is unset is left out.
      const body = {
        query: keywords(query, MAX_QUERY_CHARS),
        limit: Math.min(limit, MAX_RESULTS),
        ...(sites.length > 0 && { include_domains: sites }),
        ...(exclude.length > 0 && { exclude_domains: exclude }),
        ...(withText && { scrape_options: { formats: ["markdown"], timeout: SCRAPE_BATCH_SECONDS } }),
      };
      const url = `${config.baseUrl}/searches`;
      const reply = await callApi(api, { url, body, signal, timeoutMs: TIMEOUT_MS }, Search);
      const { links } = reply.result;
      const found = links.map((link) => ({ ...link, snippet: link.description }));
      const hits = await Promise.all(
        toHits(found, limit).map((hit) =>
          withDocument(hit, links.find((link) => link.url === hit.url)?.markdown_content, parser, signal),
        ),
      );
      const credits = CREDITS.search + (withText ? links.length * CREDITS.scrape : 0);
      return { hits, lead: null, costUsd: costOf(reply, credits), cached: false };
    },

    async scrape(page, { signal, fresh }) {
      const body = { url_to_scrape: page, formats: ["markdown"], ...(fresh && { max_age: 0 }) };
      const url = `${config.baseUrl}/scrapes`;
      const reply = await callApi(api, { url, body, signal, timeoutMs: TIMEOUT_MS }, Scrape);
      const { markdown_content: markdown, page_metadata: metadata, size_exceeded: tooLarge } = reply.result;
      // The scrape of an error page succeeds, and its text must not become evidence.
      const status = metadata?.status_code ?? 200;
      if (status >= 400) throw new FootnoteError("unusable", `refused Olostep too (${status})`);
      if (!markdown) throw new FootnoteError("unusable", tooLarge ? "too large to read" : "Olostep found no text");
      const parsed = await parseMarkdown(page, markdown, parser, signal).catch((error: unknown) => {
        // From a provider, `invalid` would mean a wrong setting and end the run.
        throw error instanceof FootnoteError ? new FootnoteError("unusable", error.message) : error;
      });
      const document = { ...parsed, title: clip(metadata?.title || parsed.title, 300) };
      return { document, costUsd: costOf(reply, CREDITS.scrape), cached: false };
    },
  };
}

/** Olostep's statuses say little without the flags in the body. */
function explain(status: number, body: unknown): FootnoteError | undefined {
  const flags = Failure.safeParse(body).data ?? {};
  if (flags.usage_limit_reached) return outOfCredit(SERVICE);
  if (flags.invalid_api_key || status === 402) return keyRejected(SERVICE);
  if (status === 401) return new FootnoteError("unusable", "Olostep does not serve this site (401).");
  if (status === 403) {
    const message = "Olostep refused the call (403): check OLOSTEP_BASE_URL, and that your plan has this feature.";
    return new FootnoteError("unusable", message);
  }
  // The gateway's own page means that it gave up waiting, while the work behind it went on.
  if (status === 504 && body === undefined) return unanswered(SERVICE, new Error("504"));
  return undefined;
}

function costOf(bill: z.infer<typeof Bill>, listedCredits: number): number {
  return bill.cost_usd ?? (bill.credits_consumed ?? listedCredits) * USD_PER_CREDIT;
}

/** The answer's shape varies whatever was asked for, so this takes its values and leaves its keys. */
function leadOf(jsonContent: string): string | null {
  const valuesOf = (value: unknown): unknown[] =>
    typeof value === "object" ? Object.values(value ?? {}).flatMap(valuesOf) : [value];
  const values = valuesOf(parseJson(jsonContent) ?? jsonContent).filter((value) => value !== "NOT_FOUND");
  return clip(values.join(" "), MAX_LEAD_CHARS) || null;
}
