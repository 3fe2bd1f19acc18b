import { createHash } from "node:crypto";
import { canonical } from "./address.ts";
import { Stories } from "./copies.ts";
import { type Document, type Passage, type Source, visibilityOf } from "./document.ts";
import { PassageIndex } from "./passage-index.ts";
import { cutPassages } from "./passages.ts";
import type { Match } from "./ranking.ts";
import { meritOf, standingOf, type Timing } from "./source-quality.ts";
import { searchTerms, indexTerms } from "./index-terms.ts";

/** Of the sources that carry one story, all but the best are worth this much. */
const COPY_MERIT = 0.5;
/** A page's first passage usually says what the page is about. */
const OPENING_BONUS = 1.1;
/** A shorter passage is more likely a caption or a menu than a statement. */
const SUBSTANTIAL_CHARS = 200;
/** A title is indexed once for each passage, so a page must not be able to make it long. */
const MAX_TITLE_CHARS = 200;

/** Everything that a run has read. Ids depend only on the order of adding, so a resumed run rebuilds the same ledger. */
export class Ledger {
  readonly #preferSites: readonly string[];
  readonly #sources: Source[] = [];
  readonly #documents: Document[] = [];
  readonly #byAddress = new Map<string, Source>();
  readonly #byId = new Map<string, { source: Source; passages: Passage[] }>();
  readonly #passages = new Map<string, Passage>();
  readonly #headings = new Map<string, string>();
  readonly #index = new PassageIndex();
  readonly #fingerprint = createHash("sha256");
  #chars = 0;
  readonly #stories = new Stories();

  constructor(options: { preferSites?: readonly string[] } = {}) {
    this.#preferSites = options.preferSites ?? [];
  }

  get sources(): readonly Source[] {
    return this.#sources;
  }

  /** In the same order as `sources`. */
  get documents(): readonly Document[] {
    return this.#documents;
  }

  /** The length of all its passages together. */
  get chars(): number {
    return this.#chars;
  }

  /** Differs when the same documents were cut into other passages, as they may be after an upgrade. */
  get fingerprint(): string {
    return this.#fingerprint.copy().digest("hex").slice(0, 8);
  }

  /** Adding a page again, under any spelling of its address, gives the source that it already is. */
  add(document: Document): Source {
    const { url, title, published, updated, retrievedAt } = document;
    const known = this.#byAddress.get(canonical(url));
    if (known) return known;

    const id = `S${this.#sources.length + 1}`;
    const shortTitle = title.slice(0, MAX_TITLE_CHARS);
    const titleTerms = indexTerms(shortTitle);
    const indexed = document.parts.flatMap(({ text: part, locator }) =>
      cutPassages(part).map(({ text, under }) => {
        const passage: Passage = { id: `P${this.#passages.size + 1}`, sourceId: id, text, locator };
        this.#passages.set(passage.id, passage);
        this.#chars += text.length;
        this.#fingerprint.update(`${text.length} `);
        this.#headings.set(passage.id, `${shortTitle} ${under}`);
        return { passage, terms: indexTerms(text), headingTerms: [...titleTerms, ...indexTerms(under)] };
      }),
    );
    this.#index.add(indexed);

    const copyOf = this.#stories.add(
      id,
      indexed.map((each) => each.terms),
    );
    const standing = visibilityOf(document) === "private" ? "own" : standingOf(url, this.#preferSites);
    const source: Source = { id, url, title, published, ...(updated && { updated }), retrievedAt, standing, copyOf };
    this.#sources.push(source);
    this.#documents.push(document);
    this.#byAddress.set(canonical(url), source);
    this.#byId.set(id, { source, passages: indexed.map(({ passage }) => passage) });
    return source;
  }

  has(url: string): boolean {
    return this.#byAddress.has(canonical(url));
  }

  source(id: string): Source | undefined {
    return this.#byId.get(id)?.source;
  }

  passage(id: string): Passage | undefined {
    return this.#passages.get(id);
  }

  passagesOf(sourceId: string): readonly Passage[] {
    return this.#byId.get(sourceId)?.passages ?? [];
  }

  /** The title and the heading that a passage stands under. */
  headingOf(passageId: string): string {
    return this.#headings.get(passageId) ?? "";
  }

  /** The ids of the sources that hold a term. */
  sourcesWith(term: string): ReadonlySet<string> {
    return this.#index.sourcesWith(term);
  }

  /** The passages that share words with the query, best first, by relevance and the merit of their source. */
  search(query: string, timing: Timing): Match[] {
    const merits = this.#merits(timing);
    return Array.from(this.#index.score(searchTerms(query)), ([passage, relevance]) => {
      const bonus = this.passagesOf(passage.sourceId)[0] === passage ? OPENING_BONUS : 1;
      return { passage, score: relevance * bonus * (merits.get(passage.sourceId) ?? 1) };
    }).toSorted((a, b) => b.score - a.score);
  }

  /** Every passage, best first, by what can be told without the question: its source, its place and its substance. */
  promising(timing: Timing): Match[] {
    return [...this.#merits(timing)]
      .flatMap(([sourceId, merit]) =>
        this.passagesOf(sourceId).map((passage, at) => {
          const substance =
            Math.min(1, passage.text.length / SUBSTANTIAL_CHARS) * (/\p{Nd}/u.test(passage.text) ? 1.3 : 1);
          return { passage, score: (merit * substance) / Math.log2(at + 2) };
        }),
      )
      .toSorted((a, b) => b.score - a.score);
  }

  #merits(timing: Timing): Map<string, number> {
    const told = new Set<string>();
    const bestFirst = this.#sources.toSorted((a, b) => meritOf(b, timing) - meritOf(a, timing));
    return new Map(
      bestFirst.map((source) => {
        const story = source.copyOf ?? source.id;
        const merit = meritOf(source, timing) * (told.has(story) ? COPY_MERIT : 1);
        told.add(story);
        return [source.id, merit];
      }),
    );
  }
}
