import type { Passage } from "../../evidence/document.ts";
import type { Ledger } from "../../evidence/ledger.ts";
import type { Claim } from "../schema/brief.ts";

export function citedBy(ledger: Ledger, claims: readonly Claim[]): Passage[] {
  return [...new Set(claims.flatMap((claim) => claim.passageIds))].flatMap((id) => ledger.passage(id) ?? []);
}

/** The passages just before and after one in its source. */
export function neighboursOf(ledger: Ledger, passage: Passage): { before?: Passage; after?: Passage } {
  const passages = ledger.passagesOf(passage.sourceId);
  const at = passages.findIndex(({ id }) => id === passage.id);
  return { before: passages[at - 1], after: passages[at + 1] };
}
