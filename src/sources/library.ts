import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import pLimit from "p-limit";
import { Document, fileAddress, textOf } from "../evidence/document.ts";
import { searchTerms, indexTerms } from "../evidence/index-terms.ts";
import { openLibraryIndex, type IndexedContent } from "../store/library-index.ts";
import { parseStored } from "../store/stored-json.ts";
import { all, loop, type Loop } from "../support/async.ts";
import { FootnoteError } from "../support/errors.ts";
import type { Logger } from "../support/log.ts";
import { clip } from "../support/text.ts";
import { cannotOpen, listFolder, resolveFolder, type FolderFile, type Skipped } from "./folder.ts";
import { MAX_FILE_BYTES, overLimit } from "./readers/limits.ts";
import type { Parser } from "./readers/pool/parser.ts";
import type { Hit, SearchProvider } from "./types.ts";

/** Raise it with any change to how files are read or words are indexed. Every file is then read again. */
const INDEX_VERSION = 1;
/** Polling also works on network drives and container mounts, which send no change events. */
const WATCH_MS = 30_000;
/** For a failure that may not be the file's fault, such as a timeout on a busy machine. */
const RETRY_MS = 3_600_000;
/** Keeps the parser's processes busy, while a run's pages never queue behind more than this many files. */
const FILES_AT_ONCE = 3;
/** Each term is a pass over its part of the index, and a pasted page of text has hundreds. */
const MAX_QUERY_TERMS = 48;

interface LibraryState {
  documents: number;
  skipped: Skipped[];
}

export type Library = SearchProvider & {
  /** Reads what is new or changed and drops what is gone. */
  refresh(): Promise<LibraryState>;
  /** Refreshes now, and from then on until `close`. */
  watch(): void;
  close(): Promise<void>;
};

export interface LibraryDeps {
  folder: string;
  dataDir: string;
  parser: Parser;
  log: Logger;
  watchMs?: number;
}

/** A folder of documents as a search provider. Its text stays in its own index and never enters the shared cache. */
export function openLibrary({ folder, dataDir, parser, log, watchMs = WATCH_MS }: LibraryDeps): Library {
  const root = resolveFolder(folder);
  const index = openLibraryIndex(dataDir, `library-${createHash("sha256").update(root).digest("hex").slice(0, 16)}.db`);
  const closing = new AbortController();
  const limited = pLimit(1);
  const reading = pLimit(FILES_AT_ONCE);
  let firstPass: Promise<unknown> | undefined;
  let watching: Loop | undefined;

  const stampOf = (file: FolderFile): string => `${INDEX_VERSION} ${file.stamp}`;

  async function contentOf({ name, size }: FolderFile): Promise<IndexedContent> {
    if (size > MAX_FILE_BYTES) throw new FootnoteError("invalid", overLimit(MAX_FILE_BYTES));
    const bytes = await readFile(join(root, name));
    const document = await parser.parse({ bytes, url: fileAddress(name), contentType: null }, closing.signal);
    const titleTerms = indexTerms(`${document.title} ${name.replace(/\.\w+$/, "")}`);
    return { json: JSON.stringify(document), titleTerms, bodyTerms: indexTerms(textOf(document)) };
  }

  async function read(file: FolderFile): Promise<void> {
    closing.signal.throwIfAborted();
    const entry = { name: file.name, stamp: stampOf(file) };
    const content = await contentOf(file).catch((error: unknown) => {
      closing.signal.throwIfAborted();
      const known = error instanceof FootnoteError;
      const problem = known ? error.message : cannotOpen(error);
      index.put({ ...entry, problem, retryAt: known && error.code === "invalid" ? null : Date.now() + RETRY_MS }, null);
    });
    if (content) index.put({ ...entry, problem: null, retryAt: null }, content);
  }

  async function pass(): Promise<LibraryState> {
    closing.signal.throwIfAborted();
    // Taken before the walk, so that a file which another process adds meanwhile is not thought gone.
    const known = new Map(index.files().map((file) => [file.name, file]));
    const { files, skipped } = await listFolder(root);
    const present = new Set(files.map((file) => file.name));
    for (const name of known.keys()) if (!present.has(name)) index.remove(name);
    const changed = files.filter((file) => {
      const before = known.get(file.name);
      return before?.stamp !== stampOf(file) || (before.retryAt ?? Infinity) <= Date.now();
    });
    await all(changed.map((file) => reading(() => read(file))));

    const indexed = index.files();
    const unread = indexed.flatMap(({ name, problem }) => (problem === null ? [] : [{ name, reason: problem }]));
    const state = { documents: indexed.length - unread.length, skipped: [...skipped, ...unread] };
    if (changed.length > 0) log.debug({ read: changed.length, documents: state.documents }, "indexed the library");
    return state;
  }

  function refresh(): Promise<LibraryState> {
    const current = limited(pass);
    firstPass ??= current;
    // A failed first pass does not count, so the next search tries again.
    current.catch(() => {
      if (firstPass === current) firstPass = undefined;
    });
    return current;
  }

  return {
    name: "documents",
    visibility: "private",
    cacheKey: null,
    maxCostUsd: () => 0,
    refresh,

    async search(query, { signal, limit }) {
      await unlessAborted(firstPass ?? refresh(), signal);
      const hits = index
        .search(queryTerms(query), limit)
        .map((json) => hitOf(parseStored(Document, json, "library document")));
      return { hits, lead: null, costUsd: 0, cached: false };
    },

    watch() {
      let reported = new Set<string>();
      const keepCurrent = async (): Promise<void> => {
        const { skipped } = await refresh();
        for (const { name, reason } of skipped) {
          if (!reported.has(name)) log.warn({ file: name, reason }, "a file in the library is not searched");
        }
        reported = new Set(skipped.map(({ name }) => name));
      };
      watching ??= loop(keepCurrent, watchMs, (error) => {
        if (!closing.signal.aborted) log.warn({ err: error }, "the library could not be refreshed");
      });
    },

    async close() {
      if (closing.signal.aborted) return;
      closing.abort();
      await watching?.stop();
      await limited(async () => index.close());
    },
  };
}

function queryTerms(query: string): string[] {
  const wanted = searchTerms(query);
  const subject = wanted.filter(({ role }) => role !== "framing");
  return (subject.length > 0 ? subject : wanted).slice(0, MAX_QUERY_TERMS).map(({ term }) => term);
}

function hitOf(document: Document): Hit {
  const { url, title, published, parts } = document;
  return { url, title, published, document, snippet: clip(parts[0]?.text.slice(0, 1000) ?? "", 300) };
}

/** Stops waiting without stopping the work, which other searches share. */
async function unlessAborted(work: Promise<unknown>, signal: AbortSignal): Promise<void> {
  signal.throwIfAborted();
  let giveUp = (): void => undefined;
  const aborted = new Promise<void>((resolve) => (giveUp = resolve));
  signal.addEventListener("abort", giveUp);
  await Promise.race([work, aborted]).finally(() => signal.removeEventListener("abort", giveUp));
  signal.throwIfAborted();
}
