import type { SearchOptions } from "../../src/sources/types.ts";

export const searchOptions = (changes: Partial<SearchOptions> = {}): SearchOptions => ({
  signal: new AbortController().signal,
  limit: 8,
  sites: [],
  exclude: [],
  since: null,
  language: null,
  withText: false,
  fresh: false,
  ...changes,
});
