import type { Passage, Source } from "../evidence/document.ts";
import {
  claimIdsOf,
  SECTION_KEYS,
  type Brief,
  type Claim,
  type Prospect,
  type Section,
} from "../research/schema/brief.ts";
import type { Labels } from "../research/schema/labels.ts";
import { localeOf, type Locale } from "./locale.ts";

/** A cited passage. Numbers count from 1, in the order of reading. */
export interface Citation {
  number: number;
  passage: Passage;
  source: Source;
  citedBy: Claim[];
}

/** What every format of a brief agrees on: its order, its citation numbers and what goes on page one. */
export interface Layout {
  brief: Brief;
  labels: Labels;
  locale: Locale;
  /** The answer, what changed, and the key findings. */
  opening: Section[];
  /** The sections after those and after the prospects. */
  rest: Section[];
  /** The first source note, to be repeated under the answer. Null when the notes come next in any case. */
  caveat: Claim | null;
  citations: Citation[];
  /** The cited sources, in the order of their first citation. */
  references: { source: Source; citations: Citation[] }[];
  /** Null when no model wrote a sentence. */
  tally: { held: number; total: number } | null;
  claims(ids: readonly string[]): Claim[];
  citationsOf(claim: Claim): Citation[];
}

export function layOut(brief: Brief): Layout {
  const claimsById = new Map(brief.claims.map((claim) => [claim.id, claim]));
  const claims = (ids: readonly string[]): Claim[] => ids.flatMap((id) => claimsById.get(id) ?? []);
  const claimsIn = (sections: Section[]): Claim[] =>
    claims(sections.flatMap(({ blocks }) => blocks.flatMap(claimIdsOf)));

  const place = (key: Section["key"]): number => SECTION_KEYS.indexOf(key);
  const sections = brief.sections
    .map(({ key, blocks }) => ({ key, blocks: blocks.filter((block) => claims(claimIdsOf(block)).length > 0) }))
    .filter(({ blocks }) => blocks.length > 0)
    .toSorted((a, b) => place(a.key) - place(b.key));
  const opening = sections.filter(({ key }) => place(key) <= place("findings"));
  const rest = sections.slice(opening.length);

  const notesAreFar = brief.prospects.length > 0 || rest.length > 1;
  const notes = claimsIn(rest.filter(({ key }) => key === "notes"));
  const caveat = (notesAreFar && notes.find(({ verdict }) => verdict === "supported")) || null;

  const shown = new Set([
    ...claimsIn(opening.slice(0, 1)),
    ...(caveat ? [caveat] : []),
    ...claimsIn(opening.slice(1)),
    ...claims(brief.prospects.flatMap(claimIdsOfProspect)),
    ...claimsIn(rest),
  ]);
  const byPassageId = numberPassages(brief, shown);
  const citations = [...byPassageId.values()];
  const held = [...shown].filter(({ verdict }) => verdict === "supported").length;

  return {
    brief,
    labels: brief.labels,
    locale: localeOf(brief.language),
    opening,
    rest,
    caveat,
    citations,
    references: [...new Set(citations.map(({ source }) => source))].map((source) => ({
      source,
      citations: citations.filter((citation) => citation.source === source),
    })),
    tally: brief.mode === "model" && shown.size > 0 ? { held, total: shown.size } : null,
    claims,
    citationsOf: (claim) =>
      [...new Set(claim.passageIds)].flatMap((id) => byPassageId.get(id) ?? []).toSorted((a, b) => a.number - b.number),
  };
}

export function claimIdsOfProspect({ fitClaimIds, needClaimIds, people }: Prospect): string[] {
  return [...fitClaimIds, ...needClaimIds, ...people.map(({ claimId }) => claimId)];
}

function numberPassages(brief: Brief, claims: Iterable<Claim>): Map<string, Citation> {
  const passages = new Map(brief.passages.map((passage) => [passage.id, passage]));
  const sources = new Map(brief.sources.map((source) => [source.id, source]));
  const citations = new Map<string, Citation>();
  for (const claim of claims) {
    for (const id of new Set(claim.passageIds)) {
      const passage = passages.get(id);
      const source = passage && sources.get(passage.sourceId);
      if (!passage || !source) continue;
      if (!citations.has(id)) citations.set(id, { number: citations.size + 1, passage, source, citedBy: [] });
      citations.get(id)?.citedBy.push(claim);
    }
  }
  return citations;
}

/** The word that sets a claim apart from a plain fact. */
export function kindLabel({ kind }: Claim, labels: Labels): string | null {
  return kind === "fact" || kind === "quote" || kind === "note" ? null : labels[kind];
}

/** Why a claim must not be taken as checked; null when it held. */
export function warningOf({ verdict, problems }: Claim, labels: Labels): string | null {
  if (verdict === "supported") return null;
  return problems.length > 0 ? `${labels[verdict]}: ${problems.join(" ")}` : labels[verdict];
}

export function dateOf({ published }: Source, { labels, locale }: Layout): string {
  return published ? `${labels.published} ${locale.day(published)}` : labels.undated;
}

/** Where a passage stands in its source. Null when that is only the heading which repeats the source's title. */
export function locatorOf({ passage, source }: Citation): string | null {
  return passage.locator === source.title ? null : passage.locator;
}

/** One cell for each column: a short row is padded, and a long row's surplus joins its last cell. */
export function cellsOf(claim: Claim, columns: number): string[] {
  const cells = (claim.cells?.length ? claim.cells : [claim.text]).map((cell) => cell.trim());
  const last = cells
    .slice(columns - 1)
    .filter(Boolean)
    .join("; ");
  return [...Array.from({ length: columns - 1 }, (_, index) => cells[index] ?? ""), last];
}

/** A table's headings and rows, without the ruled lines that a model may copy from Markdown. */
export function tidyTable(columns: readonly string[], claims: readonly Claim[]): { columns: string[]; rows: Claim[] } {
  const isRule = ({ cells, text }: Claim): boolean => /^[\s|:=-]*$/.test(cells?.join("") || text);
  const rows = claims.filter((claim) => !isRule(claim));
  const width = columns.length || Math.max(1, ...rows.map(({ cells }) => cells?.length ?? 1));
  return { columns: Array.from({ length: width }, (_, index) => columns[index] ?? ""), rows };
}

/** A prospect's site as an address, whether or not the page that named it gave a scheme. */
export function siteAddress(website: string): string {
  return /^[a-z][a-z+]*:(?!\d)/i.test(website) ? website : `https://${website}`;
}
