import { FootnoteError } from "../../support/errors.ts";
import type { CacheDeps } from "../cache.ts";
import type { Parser } from "../readers/pool/parser.ts";
import type { ProviderName, SearchProvider } from "../types.ts";
import { withCache } from "./cached.ts";
import { createOlostep } from "./olostep.ts";
import { createOpenAiSearch } from "./openai.ts";
import { createSearxng } from "./searxng.ts";
import { createTavily } from "./tavily.ts";
import type { WikipediaConfig } from "./wikipedia-api.ts";
import { createWikipedia } from "./wikipedia.ts";

export interface SearchConfig {
  /** FOOTNOTE_SEARCH. When it is empty, the other settings decide. */
  names: readonly (ProviderName | "none")[];
  olostep: { apiKey?: string; baseUrl: string };
  searxng: { baseUrl?: string };
  tavily: { apiKey?: string; baseUrl: string };
  wikipedia: WikipediaConfig;
  openai: { apiKey?: string; baseUrl?: string; model: string };
}

const KEYLESS_NOTICE =
  "No search provider is set, so searches go to Tavily's keyless mode and Wikipedia, which suit light use. " +
  "For more, set OLOSTEP_API_KEY, SEARXNG_BASE_URL or TAVILY_API_KEY.";

/** `notice` tells the host, at start-up, of a choice that they did not make outright. */
export function createProviders(
  config: SearchConfig,
  deps: CacheDeps & { parser: Parser },
): { providers: SearchProvider[]; notice: string | null } {
  const { names, notice } = choose(config);
  const providers = names.map((name) => withCache(create(name, config, deps.parser), deps));
  return { providers, notice };
}

function choose(config: SearchConfig): { names: ProviderName[]; notice: string | null } {
  const named = [...new Set(config.names)].filter((name) => name !== "none");
  if (named.length > 0 && config.names.includes("none")) {
    throw new FootnoteError("invalid", `FOOTNOTE_SEARCH names both none and ${named[0]}: remove one of them.`);
  }
  if (config.names.length > 0) return { names: named, notice: null };

  const settings = { olostep: config.olostep.apiKey, searxng: config.searxng.baseUrl, tavily: config.tavily.apiKey };
  const [first, ...others] = (["olostep", "searxng", "tavily"] as const).filter((name) => settings[name]);
  if (!first) return { names: ["tavily", "wikipedia"], notice: KEYLESS_NOTICE };
  const notice = `Searching with ${first} and not ${others.join(" or ")}. To choose otherwise, set FOOTNOTE_SEARCH.`;
  return { names: [first], notice: others.length > 0 ? notice : null };
}

function create(name: ProviderName, config: SearchConfig, parser: Parser): SearchProvider {
  const need = (value: string | undefined, setting: string): string => {
    if (value) return value;
    throw new FootnoteError("invalid", `FOOTNOTE_SEARCH names ${name}, which needs ${setting}: set it.`);
  };
  switch (name) {
    case "olostep":
      return createOlostep({ ...config.olostep, apiKey: need(config.olostep.apiKey, "OLOSTEP_API_KEY") }, parser);
    case "searxng":
      return createSearxng({ baseUrl: need(config.searxng.baseUrl, "SEARXNG_BASE_URL") });
    case "tavily":
      return createTavily(config.tavily, parser);
    case "wikipedia":
      return createWikipedia(config.wikipedia, parser);
    case "openai":
      return createOpenAiSearch({ ...config.openai, apiKey: need(config.openai.apiKey, "OPENAI_API_KEY") });
  }
}
