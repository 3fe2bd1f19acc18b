import { isWebAddress, shortName, type Document } from "../../evidence/document.ts";
import { clip } from "../../support/text.ts";
import type { Parser } from "../readers/pool/parser.ts";
import type { Hit } from "../types.ts";

/** A result as a provider gave it. */
export interface Found {
  url?: string | null | undefined;
  title?: string | null | undefined;
  snippet?: string | null | undefined;
  published?: string | null | undefined;
}

/** Keeps the first `limit` distinct web addresses. */
export function toHits(found: readonly Found[], limit: number): Hit[] {
  const hits = new Map<string, Hit>();
  for (const { url, title, snippet, published } of found) {
    if (!url || !isWebAddress(url) || hits.has(url)) continue;
    hits.set(url, {
      url,
      title: clip(title || shortName(url), 300),
      snippet: clip(snippet ?? "", 500),
      published: dayOf(published ?? ""),
      document: null,
    });
  }
  return [...hits.values()].slice(0, limit);
}

/** Adds the text that a provider brought. A text that cannot be parsed leaves the page to our own fetch. */
export async function withDocument(
  hit: Hit,
  markdown: string | null | undefined,
  parser: Parser,
  signal: AbortSignal,
): Promise<Hit> {
  if (!markdown?.trim()) return hit;
  try {
    const document = await parseMarkdown(hit.url, markdown, parser, signal);
    return { ...hit, document: { ...document, title: hit.title, published: hit.published ?? document.published } };
  } catch {
    signal.throwIfAborted();
    return hit;
  }
}

export function parseMarkdown(url: string, markdown: string, parser: Parser, signal: AbortSignal): Promise<Document> {
  const bytes = new TextEncoder().encode(markdown);
  return parser.parse({ bytes, url, contentType: "text/markdown" }, signal);
}

/** An ISO date keeps the day that it names, whatever this machine's time zone. */
function dayOf(date: string): string | null {
  const time = /\d{4}/.test(date) ? Date.parse(/^\d{4}-\d\d-\d\d/.exec(date)?.[0] ?? date) : Number.NaN;
  return Number.isNaN(time) ? null : new Date(time).toISOString().slice(0, 10);
}
