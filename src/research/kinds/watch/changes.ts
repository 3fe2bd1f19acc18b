import { canonical } from "../../../evidence/address.ts";
import { textOf, type Document, type Passage } from "../../../evidence/document.ts";
import { sentencesOf } from "../../../evidence/passages.ts";
import { indexTerms } from "../../../evidence/index-terms.ts";
import { checkClaim } from "../../../verify/check.ts";
import type { DraftBrief } from "../../write/assemble.ts";
import { claimIdsOf, type Brief, type Claim, type Section } from "../../schema/brief.ts";
import { merge, type Draft } from "../../write/draft.ts";
import type { RunContext } from "../../runtime/context.ts";
import { CHANGES } from "../../write/templates.ts";
import { quoteClaim } from "../../quotes/draft.ts";
import { optional, writeGroup } from "../../write/write.ts";
import { selectEvidence } from "../../gather/evidence.ts";

/** The share of its words that a quotation keeps for it to count as reworded rather than gone. */
const SAME_STATEMENT = 0.6;
const MOST_LISTED = 4;

interface Comparison {
  /** What the last brief stated, leaving out what it said of the one before it. */
  stated: Claim[];
  last: Brief;
  isNew: (text: string) => boolean;
  /** Whether the source of this claim of the last brief was read again and no longer has its words. */
  hasVanished: (claim: Claim) => boolean;
  /** The sentences that a claim rested on, if its sources have all dropped them. A model has no passage to cite for that. */
  withdrawnFor: (claim: Claim) => Claim[];
}

/** Adds to a watch's findings what is new, what changed and what no longer holds since its last brief. */
export async function withChanges(run: RunContext, written: DraftBrief): Promise<DraftBrief> {
  const { parent, ledger } = run;
  if (!parent?.brief || written.claims.length === 0) return written;
  const comparison = compare(parent.brief, parent.documents, ledger.documents);
  if (written.mode === "quotes") return changesInQuotes(written, comparison);

  const { stated, isNew, hasVanished } = comparison;
  const best = await selectEvidence(run, "changes", written.topic, { maxChars: run.settings.evidenceChars });
  // With the same passages as last time, a difference could only be the model's own variation.
  if (!best.some(({ text }) => isNew(text)) && !stated.some(hasVanished)) return written;
  const earlier = stated.map(({ text }) => text).join("\n");
  const changes = await optional(
    run,
    writeGroup(run, written.topic, { ...CHANGES, earlier }),
    "It could not be compared with the last brief, so the first statements that rest on new passages are listed.",
  );
  const citesNews = ({ passageIds }: Claim): boolean => passageIds.some((id) => isNew(ledger.passage(id)?.text ?? ""));
  // This brief is what the next one is compared with, so news that is not told now would never be.
  const news = changes
    ? { ...changes, claims: changes.claims.filter(citesNews) }
    : listed(
        "added",
        written.claims
          .filter((claim) => claim.verdict === "supported" && !claim.cells && citesNews(claim))
          .slice(0, MOST_LISTED),
      );
  const withdrawn = new Map(stated.flatMap(comparison.withdrawnFor).map((quote) => [quote.text, quote]));
  return withGone(
    { ...written, ...merge(written, news) },
    [...withdrawn.values()].slice(0, MOST_LISTED),
    comparison.last,
  );
}

function compare(last: Brief, before: readonly Document[], now: readonly Document[]): Comparison {
  const textsBefore = before.map(textOf);
  const textsNow = new Map(now.map((document) => [canonical(document.url), textOf(document)]));
  const own = last.sections
    .filter(({ key }) => !(key in CHANGES.sections))
    .flatMap(({ blocks }) => blocks.flatMap(claimIdsOf));
  const rereadFor = ({ passageIds }: Claim): { passage: Passage; textNow: string }[] =>
    last.passages.flatMap((passage) => {
      const url = passageIds.includes(passage.id) && last.sources.find(({ id }) => id === passage.sourceId)?.url;
      const textNow = url ? textsNow.get(canonical(url)) : undefined;
      return textNow === undefined ? [] : [{ passage, textNow }];
    });
  return {
    last,
    stated: last.claims.filter(
      ({ id, verdict, kind }) => own.includes(id) && verdict === "supported" && kind !== "note",
    ),
    isNew: (text) => !textsBefore.some((whole) => whole.includes(text)),
    hasVanished: (claim) =>
      rereadFor(claim).some(
        ({ passage, textNow }) => !textNow.includes(claim.kind === "quote" ? claim.text : passage.text),
      ),
    withdrawnFor(claim) {
      const quotes = rereadFor(claim).flatMap(({ passage, textNow }) => {
        const [basis = ""] = sentencesOf(passage.text).toSorted(
          (a, b) => shareOf(claim.text, b) - shareOf(claim.text, a),
        );
        return isStillSaid(basis, textNow) ? [] : [quoteClaim(claim.id, basis, passage.id)];
      });
      return quotes.length === claim.passageIds.length ? quotes : [];
    },
  };
}

function changesInQuotes(written: DraftBrief, { stated, last, isNew, hasVanished }: Comparison): DraftBrief {
  const fresh = written.claims.filter(({ text }) => isNew(text));
  const vanished = stated.filter((claim) => claim.kind === "quote" && hasVanished(claim));
  const changed = fresh.filter((claim) => vanished.some((old) => sameStatement(old.text, claim.text)));
  const added = fresh.filter((claim) => !changed.includes(claim));
  const gone = vanished.filter((old) => !changed.some((claim) => sameStatement(old.text, claim.text)));
  return withGone({ ...written, ...merge(written, listed("added", added), listed("changed", changed)) }, gone, last);
}

/** Quotes what the sources no longer say, citing the last brief's passages. */
function withGone(written: DraftBrief, gone: readonly Claim[], last: Brief): DraftBrief {
  const passages = last.passages.filter(({ id }) => gone.some(({ passageIds }) => passageIds.includes(id)));
  const sources = last.sources.filter(({ id }) => passages.some(({ sourceId }) => sourceId === id));
  const quotes = gone.map((quote) => ({ ...quote, passageIds: quote.passageIds.map((id) => `E${id}`) }));
  return {
    ...written,
    ...merge(written, listed("gone", quotes)),
    borrowed: {
      passages: passages.map((passage) => ({ ...passage, id: `E${passage.id}`, sourceId: `E${passage.sourceId}` })),
      sources: sources.map((source) => ({ ...source, id: `E${source.id}`, copyOf: null })),
    },
  };
}

function listed(key: Section["key"], originals: readonly Claim[]): Draft {
  const claims = originals.map((claim, index) => ({ ...claim, id: `${key}-${index + 1}` }));
  return { claims, removed: 0, sections: [{ key, blocks: [{ type: "list", claimIds: claims.map(({ id }) => id) }] }] };
}

/** Errs towards yes: a page may be reworded freely, and to call a true fact withdrawn is the worse mistake. */
function isStillSaid(statement: string, text: string): boolean {
  if (text.includes(statement)) return true;
  const sentences = sentencesOf(text);
  if (sentences.some((sentence, index) => sameStatement(statement, `${sentence} ${sentences[index + 1] ?? ""}`)))
    return true;
  if (!/\d/.test(statement)) return false;
  const { problems, doubts } = checkClaim({ text: statement }, { sources: [text] });
  return problems.length + doubts.length === 0;
}

function sameStatement(old: string, fresh: string): boolean {
  return shareOf(old, fresh) >= SAME_STATEMENT;
}

/** The share of one text's words that the other has too. */
function shareOf(text: string, other: string): number {
  const [own, theirs] = [indexTerms(text), new Set(indexTerms(other))];
  return own.filter((term) => theirs.has(term)).length / (own.length || 1);
}
