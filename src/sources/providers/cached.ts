import { z } from "zod";
import { Document } from "../../evidence/document.ts";
import { shelf, type CacheDeps } from "../cache.ts";
import type { SearchProvider } from "../types.ts";

const Kept = z.object({
  lead: z.string().nullable(),
  hits: z.array(
    z.object({
      url: z.string(),
      title: z.string(),
      snippet: z.string(),
      published: z.string().nullable(),
      document: Document.nullable(),
    }),
  ),
});

/** The cache is shared by all askers, so a source without a `cacheKey` is left as it is. */
export function withCache(provider: SearchProvider, deps: CacheDeps): SearchProvider {
  if (provider.cacheKey === null) return provider;
  const results = shelf(deps, "search", Kept);
  const scrapes = shelf(deps, "scrape", Document);
  const answer = provider.answer?.bind(provider);
  const scrape = provider.scrape?.bind(provider);

  const remembering =
    (kind: "search" | "answer", ask: SearchProvider["search"]): SearchProvider["search"] =>
    async (query, options) => {
      const { limit, sites, exclude, since, language, withText, fresh } = options;
      const identity = [
        provider.name,
        provider.cacheKey,
        kind,
        query,
        limit,
        sites,
        exclude,
        since,
        language,
        withText,
      ];
      const kept = fresh ? undefined : await results.get(identity);
      if (kept) return { ...kept, costUsd: 0, cached: true };
      const result = await ask(query, options);
      // An empty result can be an outage that the provider did not admit to.
      if (result.hits.length > 0) await results.set(identity, { hits: result.hits, lead: result.lead });
      return result;
    };

  return {
    ...provider,
    search: remembering("search", provider.search.bind(provider)),
    ...(answer && { answer: remembering("answer", answer) }),
    ...(scrape && {
      async scrape(url, options) {
        const kept = options.fresh ? undefined : await scrapes.get(url);
        if (kept) return { document: kept, costUsd: 0, cached: true };
        const reading = await scrape(url, options);
        await scrapes.set(url, reading.document);
        return reading;
      },
    }),
  };
}
