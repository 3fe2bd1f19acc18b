import { z } from "zod";
import { keywords } from "../../evidence/index-terms.ts";
import { FootnoteError } from "../../support/errors.ts";
import type { Parser } from "../readers/pool/parser.ts";
import type { Hit, SearchProvider } from "../types.ts";
import { toHits } from "./hits.ts";
import { createWikipediaCaller, type WikipediaConfig } from "./wikipedia-api.ts";

const MAX_QUERY_CHARS = 300;
/** As many introductions as one call returns. */
const MAX_RESULTS = 20;
/** An article's text takes a call of its own, but comes without its page's frame, so the best few are worth it. */
const ARTICLES_WITH_TEXT = 3;
/** Where the edition's name is not its language's tag. */
const EDITIONS: Record<string, string> = { nb: "no", fil: "tl", yue: "zh-yue", und: "en", mul: "en" };

const FORMAT = { format: "json", formatversion: "2" };

const text = z.string().optional();
const Page = z.object({
  title: z.string(),
  index: z.number().default(0),
  fullurl: text,
  extract: text,
  revisions: z.array(z.object({ timestamp: z.string() })).optional(),
});
const Article = z.object({ parse: z.object({ text: z.string() }) });
const Reply = z.union([
  z.object({ error: z.object({ code: z.string() }) }),
  z.object({ query: z.object({ pages: z.array(Page) }) }),
  z.object({ batchcomplete: z.boolean() }),
]);

export function createWikipedia(config: WikipediaConfig, parser: Parser): SearchProvider {
  const call = createWikipediaCaller(config);
  // Without a contact address the few calls allowed go to searches, and articles are fetched as pages.
  const articlesWithText = config.contact ? ARTICLES_WITH_TEXT : 0;

  async function pagesOf(site: string, params: object, signal: AbortSignal): Promise<z.infer<typeof Page>[]> {
    const query = { ...FORMAT, action: "query", explaintext: "1", ...params };
    const url = `${site}/w/api.php?${new URLSearchParams(query)}`;
    const reply = await call(url, Reply, signal);
    // MediaWiki reports its errors with status 200.
    if ("error" in reply) {
      throw new FootnoteError("unavailable", `Wikipedia could not search (${reply.error.code}): try again later.`);
    }
    return "query" in reply ? reply.query.pages.toSorted((a, b) => a.index - b.index) : [];
  }

  /** The article as it is rendered, since the plain extract has neither its tables nor its infobox. */
  async function withArticle(site: string, hit: Hit, edited: string | undefined, signal: AbortSignal): Promise<Hit> {
    const query = {
      ...FORMAT,
      action: "parse",
      page: hit.title,
      prop: "text",
      disableeditsection: "1",
      disabletoc: "1",
    };
    try {
      const { parse } = await call(`${site}/w/api.php?${new URLSearchParams(query)}`, Article, signal);
      const bytes = new TextEncoder().encode(`<main>${parse.text}</main>`);
      const document = await parser.parse({ bytes, url: hit.url, contentType: "text/html; charset=utf-8" }, signal);
      // A date near the top belongs to the article's subject.
      return { ...hit, document: { ...document, title: hit.title, published: null, updated: edited?.slice(0, 10) } };
    } catch {
      signal.throwIfAborted();
      // The hit stands without its text: the page can still be fetched.
      return hit;
    }
  }

  return {
    name: "wikipedia",
    visibility: "public",
    cacheKey: config.baseUrl ?? "wikipedia.org",
    maxCostUsd: () => 0,

    async search(query, { signal, limit, language, withText }) {
      const site = config.baseUrl ?? wikipediaOf(language);
      const params = {
        generator: "search",
        // These characters are wildcards, negation and filters to its search.
        gsrsearch: keywords(query.replace(/[*?~!:\\]/g, " "), MAX_QUERY_CHARS),
        gsrlimit: String(Math.min(limit, MAX_RESULTS)),
        prop: "extracts|info|revisions",
        rvprop: "timestamp",
        exintro: "1",
        inprop: "url",
      };
      const pages = await pagesOf(site, params, signal);
      const found = pages.map((page) => ({ url: page.fullurl, title: page.title, snippet: page.extract }));
      const editOf = (hit: Hit): string | undefined =>
        pages.find(({ fullurl }) => fullurl === hit.url)?.revisions?.[0]?.timestamp;
      const hits = await Promise.all(
        toHits(found, limit).map(async (hit, rank) =>
          withText && rank < articlesWithText ? withArticle(site, hit, editOf(hit), signal) : hit,
        ),
      );
      return { hits, lead: null, costUsd: 0, cached: false };
    },
  };
}

/** The tag comes from a model, so only a well-formed one may become part of a host name. */
export function wikipediaOf(language: string | null): string {
  const code = /^[a-z]{2,3}(?=-|$)/.exec(language?.toLowerCase() ?? "")?.[0] ?? "en";
  return `https://${EDITIONS[code] ?? code}.wikipedia.org`;
}
