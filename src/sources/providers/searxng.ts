import { unescape } from "node:querystring";
import { z } from "zod";
import { keywords } from "../../evidence/index-terms.ts";
import { FootnoteError } from "../../support/errors.ts";
import { clip } from "../../support/text.ts";
import type { SearchProvider } from "../types.ts";
import { callApi, type Api } from "./api.ts";
import { toHits } from "./hits.ts";

/** SearXNG has no limit of its own, but the engines behind it do; Brave's is the lowest known. */
const MAX_QUERY_CHARS = 400;
const TIMEOUT_MS = 20_000;

const text = z.string().nullish();
const Reply = z.object({
  results: z.array(z.object({ url: text, title: text, content: text, publishedDate: text })),
  infoboxes: z.array(z.object({ id: text, infobox: text, content: text })).catch([]),
  unresponsive_engines: z.array(z.array(z.unknown())).catch([]),
});

export function createSearxng(config: { baseUrl: string }): SearchProvider {
  const { origin, pathname, username, password } = new URL(config.baseUrl);
  const endpoint = `${origin}${pathname.replace(/\/(search)?$/, "")}/search`;
  // A private instance often stands behind a proxy's password, and fetch takes none in the address.
  const login = Buffer.from(unescape(`${username}:${password}`)).toString("base64");
  const api: Api = {
    label: "SearXNG",
    urlSetting: "SEARXNG_BASE_URL",
    keySetting: null,
    headers: username ? { authorization: `Basic ${login}` } : {},
    explain,
  };

  return {
    name: "searxng",
    visibility: "public",
    cacheKey: endpoint,
    searchesWholeWeb: true,
    maxCostUsd: () => 0,

    // `since` is not passed on: `time_range` silently leaves out every engine that cannot filter by date.
    async search(query, { signal, limit, sites }) {
      const scope = sites.map((site) => `site:${site}`).join(" OR ");
      const q = `${keywords(withoutOperators(query), MAX_QUERY_CHARS)} ${scope}`.trim();
      const url = `${endpoint}?${new URLSearchParams({ q, format: "json" })}`;
      const reply = await callApi(api, { url, signal, timeoutMs: TIMEOUT_MS }, Reply);
      const found = [
        ...reply.infoboxes.map((box) => ({ url: box.id, title: box.infobox, snippet: box.content })),
        ...reply.results.map((result) => ({ ...result, snippet: result.content, published: result.publishedDate })),
      ];
      const hits = toHits(found, limit);
      if (hits.length === 0 && reply.unresponsive_engines.length > 0) throw enginesDown(reply.unresponsive_engines);
      return { hits, lead: null, costUsd: 0, cached: false };
    },
  };
}

/** A word that begins with `!`, `:` or `<` picks an engine, a language or a timeout, and `!!` redirects. */
function withoutOperators(query: string): string {
  return query.replace(/(^|\s)[!:<?]+/g, "$1");
}

function enginesDown(engines: readonly unknown[][]): FootnoteError {
  const which = clip(engines.map((engine) => engine.slice(0, 2).join(": ")).join("; "), 160);
  const message = `SearXNG's engines are not answering (${which}): try later, or enable others at SEARXNG_BASE_URL.`;
  // Some engine is nearly always suspended, so this fails the one query. The next may find something.
  return new FootnoteError("unusable", message);
}

function explain(status: number, _body: unknown, retryAfterMs: number | undefined): FootnoteError | undefined {
  if (status === 403) {
    const message = "SearXNG refuses to answer in JSON (403): add json to search.formats in its settings.yml.";
    return new FootnoteError("invalid", message);
  }
  if (status === 429) {
    const message = "SearXNG is limiting requests (429): use your own instance, with server.limiter set to false.";
    return new FootnoteError("unavailable", message, { retryAfterMs });
  }
  return undefined;
}
