import type { Document } from "../evidence/document.ts";

export const PROVIDER_NAMES = ["olostep", "searxng", "tavily", "wikipedia", "openai"] as const;
export type ProviderName = (typeof PROVIDER_NAMES)[number];

export interface Hit {
  url: string;
  title: string;
  /** Helps to choose what to read. Never cited. */
  snippet: string;
  published: string | null;
  /** The page's own text, when the provider brought it along. */
  document: Document | null;
}

export interface SearchResult {
  hits: Hit[];
  /** An answer that the provider generated. It steers the search and is never cited. */
  lead: string | null;
  /** 0 for a free or cached call, null when the provider's price is unknown. */
  costUsd: number | null;
  cached: boolean;
}

export interface SearchOptions {
  signal: AbortSignal;
  limit: number;
  /** Bare hosts. A provider passes these on where its API can; the caller filters the hits in any case. */
  sites: readonly string[];
  exclude: readonly string[];
  /** `YYYY-MM-DD`. */
  since: string | null;
  /** A BCP 47 tag, once the planner has named it. */
  language: string | null;
  /** Also bring each hit's text, where the provider can. */
  withText: boolean;
  /** Skip the cache. */
  fresh: boolean;
}

export interface Reading {
  document: Document;
  costUsd: number | null;
  cached: boolean;
}

export interface ReadOptions {
  signal: AbortSignal;
  /** Gives up on the server alone, in place of `signal`: a page that has arrived is read even on a busy machine. */
  download?: AbortSignal;
  fresh: boolean;
}

/**
 * Each method makes one attempt, and rejects with a `FootnoteError` whose code says whether another is safe: the run
 * decides on retries, because it is the one that pays. An outage rejects; only a real "nothing found" has no hits.
 */
export interface SearchProvider {
  readonly name: ProviderName | "documents";
  search(query: string, options: SearchOptions): Promise<SearchResult>;
  /** Asks for a generated answer to the whole question, with the pages behind it. */
  answer?(question: string, options: SearchOptions): Promise<SearchResult>;
  /** A paid way to a page that our own fetch could not read. */
  scrape?(url: string, options: ReadOptions): Promise<Reading>;
}

export interface NamedBytes {
  name: string;
  bytes: Uint8Array;
}

/** Both reject with a `FootnoteError` that is short enough for a line of the thread, such as "refused (403)". */
export interface Reader {
  page(url: string, options: ReadOptions): Promise<Reading>;
  /** Never cached: a file is private. */
  file(file: NamedBytes, signal?: AbortSignal): Promise<Document>;
}
