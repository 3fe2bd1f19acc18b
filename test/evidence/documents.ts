import type { Document } from "../../src/evidence/document.ts";
import { Ledger } from "../../src/evidence/ledger.ts";

export const TIMELESS = { today: "2026-12-01", timeSensitive: false };
export const TIMELY = { today: "2026-12-01", timeSensitive: true };

export function page(url: string, text: string, rest: Partial<Document> = {}): Document {
  const parts = [{ text, locator: null }];
  return { url, title: "", published: null, retrievedAt: "2026-12-01T00:00:00Z", parts, links: [], ...rest };
}

export function ledgerOf(...documents: Document[]): Ledger {
  const ledger = new Ledger();
  for (const document of documents) ledger.add(document);
  return ledger;
}

/** Distinct paragraphs about `topic` that say nothing else. */
export function filler(topic: string, paragraphs: number): string {
  const sentence = (at: number) => `Note ${topic}${at} on the ${topic} was filed with the clerk and then shelved. `;
  return Array.from({ length: paragraphs }, (_, at) => [0, 1, 2, 3].map((n) => sentence(at * 4 + n)).join("")).join(
    "\n",
  );
}
