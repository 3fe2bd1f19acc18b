import { canonical } from "../evidence/address.ts";
import { textOf, type Document } from "../evidence/document.ts";
import { terms } from "../evidence/terms.ts";
import { bestPassages } from "./agents/prompt.ts";
import type { Findings } from "./assemble.ts";
import { claimIdsOf, type Brief, type Claim, type Section } from "./brief.ts";
import { merge, type Draft } from "./draft.ts";
import type { Inquiry } from "./inquiry.ts";
import { CHANGES } from "./parts.ts";
import { quoteClaim } from "./quotes/draft.ts";
import { optional, writePart } from "./write.ts";

/** The share of its words that a quotation keeps for it to count as reworded rather than gone. */
const SAME_STATEMENT = 0.6;

interface Comparison {
  /** What the last brief stated, leaving out what it said of the one before it. */
  stated: Claim[];
  last: Brief;
  isNew: (text: string) => boolean;
  /** Whether the source of this claim of the last brief was read again and no longer has its words. */
  hasVanished: (claim: Claim) => boolean;
}

/** Adds to a watch's findings what is new, what changed and what no longer holds since its last brief. */
export async function withChanges(inquiry: Inquiry, findings: Findings): Promise<Findings> {
  const { parent, ledger } = inquiry;
  if (!parent?.brief || findings.claims.length === 0) return findings;
  const comparison = compare(parent.brief, parent.documents, ledger.documents);
  if (findings.mode === "quotes") return changesInQuotes(findings, comparison);

  const { stated, isNew, hasVanished } = comparison;
  // With the same passages as last time, a difference could only be the model's own variation.
  if (!bestPassages(inquiry, inquiry.terms.evidenceChars).some(({ text }) => isNew(text)) && !stated.some(hasVanished))
    return findings;
  const earlier = stated.map(({ text }) => text).join("\n");
  const changes = await optional(
    inquiry,
    writePart(inquiry, { ...CHANGES, earlier }),
    "It could not be compared with the last brief.",
  );
  if (!changes) return findings;
  const claims = changes.claims.filter(({ passageIds }) =>
    passageIds.some((id) => isNew(ledger.passage(id)?.text ?? "")),
  );
  return { ...findings, ...merge(findings, { ...changes, claims }) };
}

function compare(last: Brief, before: readonly Document[], now: readonly Document[]): Comparison {
  const textsBefore = before.map(textOf);
  const own = last.sections
    .filter(({ key }) => !(key in CHANGES.sections))
    .flatMap(({ blocks }) => blocks.flatMap(claimIdsOf));
  return {
    last,
    stated: last.claims.filter(
      ({ id, verdict, kind }) => own.includes(id) && verdict === "supported" && kind !== "note",
    ),
    isNew: (text) => !textsBefore.some((whole) => whole.includes(text)),
    hasVanished: (claim) =>
      last.passages.some(({ id, sourceId, text }) => {
        const url = claim.passageIds.includes(id) && last.sources.find((source) => source.id === sourceId)?.url;
        const again = url && now.find((document) => canonical(document.url) === canonical(url));
        return Boolean(again) && !textOf(again as Document).includes(claim.kind === "quote" ? claim.text : text);
      }),
  };
}

function changesInQuotes(findings: Findings, { stated, last, isNew, hasVanished }: Comparison): Findings {
  const fresh = findings.claims.filter(({ text }) => isNew(text));
  const vanished = stated.filter((claim) => claim.kind === "quote" && hasVanished(claim));
  const changed = fresh.filter((claim) => vanished.some((old) => sameStatement(old, claim)));
  const gone = vanished.filter((old) => !changed.some((claim) => sameStatement(old, claim)));

  const list = (key: Section["key"], quotes: readonly Claim[], prefix = ""): Draft => {
    const claims = quotes.map(({ text, passageIds }, index) =>
      quoteClaim(`${key}-${index + 1}`, text, `${prefix}${passageIds[0]}`),
    );
    return {
      claims,
      removed: 0,
      sections: [{ key, blocks: [{ type: "list", claimIds: claims.map(({ id }) => id) }] }],
    };
  };
  const passages = last.passages.filter(({ id }) => gone.some(({ passageIds }) => passageIds.includes(id)));
  const sources = last.sources.filter(({ id }) => passages.some(({ sourceId }) => sourceId === id));
  return {
    ...findings,
    ...merge(
      findings,
      list(
        "added",
        fresh.filter((claim) => !changed.includes(claim)),
      ),
      list("changed", changed),
      list("gone", gone, "E"),
    ),
    borrowed: {
      passages: passages.map((passage) => ({ ...passage, id: `E${passage.id}`, sourceId: `E${passage.sourceId}` })),
      sources: sources.map((source) => ({ ...source, id: `E${source.id}`, copyOf: null })),
    },
  };
}

function sameStatement(old: Claim, fresh: Claim): boolean {
  const [before, now] = [terms(old.text), new Set(terms(fresh.text))];
  return before.filter((term) => now.has(term)).length >= SAME_STATEMENT * before.length;
}
