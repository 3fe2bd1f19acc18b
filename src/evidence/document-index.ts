import { eachInSlices } from "../support/time-slices.ts";
import { addShingles } from "./copies.ts";
import type { Document } from "./document.ts";
import { indexTerms } from "./index-terms.ts";
import { headingsOf, outline, type PlacedText } from "./outline.ts";
import { unitsOf, type Range } from "./units.ts";

/** What is known of a document without the run that reads it. Passages are numbered from 0, in order. */
export interface DocumentIndex {
  title: string;
  passages: PlacedText[];
  units: Range[];
  /** The unit of each passage. */
  unitOf: number[];
  /** The number of terms in each passage. */
  lengths: number[];
  totalLength: number;
  /** For each term, the passage of each occurrence, in order. */
  inText: Map<string, number[]>;
  /** For each term, the passages whose title or headings hold it. */
  inHeadings: Map<string, Range[]>;
  /** Samples of its wording, by which a copy is recognised. */
  shingles: Set<number>;
}

/** A title is matched for each passage, so a page must not be able to make it long. */
const MAX_TITLE_CHARS = 200;

/** A searcher ranks a document alone before the run's ledger takes it, and it is indexed only once. */
const indexes = new WeakMap<Document, DocumentIndex>();

export function indexOf(document: Document): DocumentIndex {
  const known = indexes.get(document);
  if (known) return known;
  const steps = build(document);
  let step = steps.next();
  while (!step.done) step = steps.next();
  return step.value;
}

/** Does the work of `indexOf` without holding the event loop, which then returns at once. */
export async function indexInSlices(document: Document): Promise<void> {
  if (!indexes.has(document)) await eachInSlices(build(document), () => undefined);
}

/** Yields after each small piece of work. */
function* build(document: Document): Generator<void, DocumentIndex> {
  const title = document.title.slice(0, MAX_TITLE_CHARS);
  const index: DocumentIndex = {
    title,
    passages: [],
    units: [],
    unitOf: [],
    lengths: [],
    totalLength: 0,
    inText: new Map(),
    inHeadings: new Map(),
    shingles: new Set(),
  };
  const recentHashes: number[] = [];
  let section: { heading: string; range: Range } | undefined;
  for (const passage of outline(document)) {
    const at = index.passages.push(passage) - 1;
    const terms = indexTerms(passage.text);
    index.lengths.push(terms.length);
    index.totalLength += terms.length;
    for (const term of terms) post(index.inText, term, at);
    addShingles(index.shingles, recentHashes, terms);

    const heading = [title, ...headingsOf(title, passage)].join(" ");
    if (section?.heading !== heading) {
      section = { heading, range: { start: at, end: at } };
      for (const term of new Set(indexTerms(heading))) post(index.inHeadings, term, section.range);
    }
    section.range.end = at + 1;
    yield;
  }
  for (const unit of unitsOf(index.passages)) {
    for (let at = unit.start; at < unit.end; at += 1) index.unitOf.push(index.units.length);
    index.units.push(unit);
    yield;
  }
  indexes.set(document, index);
  return index;
}

function post<T>(postings: Map<string, T[]>, term: string, item: T): void {
  const items = postings.get(term);
  if (items) items.push(item);
  else postings.set(term, [item]);
}
