import { setImmediate } from "node:timers/promises";
import pLimit from "p-limit";
import type { Embedder } from "../../embeddings/embedder.ts";
import { keyOf, similarity, type Vector } from "../../embeddings/vectors.ts";
import type { Document } from "../../evidence/document.ts";
import { outline, textToEmbed, type Table } from "../../evidence/outline.ts";
import type { LibraryVectors } from "../../store/library-vectors.ts";
import { eachInSlices } from "../../support/time-slices.ts";
import type { WordIndex } from "./word-index.ts";

export interface EmbeddingProgress {
  /** Of `documents`, how many have all their vectors. */
  done: number;
  documents: number;
  /** How many passages this call has embedded. */
  embedded: number;
}

export interface EmbedOptions {
  signal: AbortSignal;
  /** Stops at the document that would take it past this many passages. */
  mostPassages?: number;
  onProgress?: (progress: EmbeddingProgress) => void;
}

/** The vectors of a library's passages, from one model. */
export interface MeaningIndex {
  /** Embeds what is new or changed and drops what is gone. What it has embedded is kept if it is interrupted. */
  embed(options: EmbedOptions): Promise<EmbeddingProgress>;
  /** Whether it has ever been whole. Until then it would find only the documents that came first. */
  isUsable(): boolean;
  /** Brings the vectors in memory in line with the documents, which a search would otherwise wait for. */
  load(): Promise<void>;
  /** The similarity of each embedded document's closest passage. Empty until the index is usable. */
  similarities(query: string): Promise<Map<string, number>>;
  vector(key: number): Vector | undefined;
  close(): Promise<void>;
}

/** Vectors are stored in batches of this many, which is the most that an interruption loses. */
const PASSAGES_PER_WRITE = 16;
/** The rows of a long table all mean much the same, and are told apart by their words. */
const MOST_PASSAGES_PER_TABLE = 200;

export function createMeaningIndex(
  embedder: Embedder,
  store: LibraryVectors,
  documents: Pick<WordIndex, "stamps" | "read">,
): MeaningIndex {
  const loaded = new Map<string, { stamp: string; vectors: Int8Array }>();
  const [embedding, loading] = [pLimit(1), pLimit(1)];
  /** The state of the documents when vectors were last loaded, unless more have been stored since. */
  let loadedFor: ReadonlyMap<string, string> | undefined;

  async function embed({ signal, mostPassages = Infinity, onProgress }: EmbedOptions): Promise<EmbeddingProgress> {
    signal.throwIfAborted();
    const [stored, wanted] = [store.stamps(), documents.stamps()];
    const pending = [...wanted].filter(([name, stamp]) => stored.get(name) !== stamp);
    const progress = { done: wanted.size - pending.length, documents: wanted.size, embedded: 0 };

    for (const [name, stamp] of pending) {
      await setImmediate();
      signal.throwIfAborted();
      const texts = await textsToEmbed(documents.read(name));
      const missing: [number, string][] = [];
      await eachInSlices(texts, ([key, text]) => {
        if (!store.get(key)) missing.push([key, text]);
      });
      if (progress.embedded + missing.length > mostPassages) break;
      for (let at = 0; at < missing.length; at += PASSAGES_PER_WRITE) {
        const batch = missing.slice(at, at + PASSAGES_PER_WRITE);
        const vectors = await embedder.passages(
          batch.map(([, text]) => text),
          signal,
        );
        store.put(batch.map(([key], index) => [key, vectors[index] ?? new Int8Array()]));
        progress.embedded += batch.length;
        onProgress?.(progress);
      }
      store.putFile(name, stamp, [...texts.keys()]);
      loadedFor = undefined;
      progress.done += 1;
      onProgress?.(progress);
    }
    // Last, so that a file that was only moved has found its vectors.
    await eachInSlices(stored.keys(), (name) => {
      signal.throwIfAborted();
      if (!wanted.has(name)) store.removeFile(name);
    });
    if (progress.done === progress.documents && progress.done > 0 && !store.wasWhole()) store.markWhole();
    return progress;
  }

  async function load(): Promise<void> {
    const wanted = documents.stamps();
    if (loadedFor === wanted || !store.wasWhole()) return;
    loadedFor = wanted;
    const stored = store.stamps();
    for (const [name, { stamp }] of loaded) if (wanted.get(name) !== stamp) loaded.delete(name);
    await eachInSlices(wanted, ([name, stamp]) => {
      if (!loaded.has(name) && stored.get(name) === stamp) loaded.set(name, { stamp, vectors: store.vectorsOf(name) });
    });
  }

  return {
    embed: (options) => embedding(embed, options),
    isUsable: () => store.wasWhole(),
    load: () => loading(load),

    async similarities(text) {
      const closest = new Map<string, number>();
      if (!store.wasWhole()) return closest;
      const [query] = await Promise.all([embedder.query(text), loading(load)]);
      await eachInSlices(loaded, ([name, { vectors }]) => {
        let best = 0;
        for (let at = vectors.length / query.values.length - 1; at >= 0; at -= 1) {
          best = Math.max(best, similarity(query, vectors, at));
        }
        closest.set(name, best);
      });
      return closest;
    },

    vector: (key) => store.get(key),
    close: () => embedding(() => loading(() => store.close())),
  };
}

async function textsToEmbed(document: Document | undefined): Promise<Map<number, string>> {
  const texts = new Map<number, string>();
  if (!document) return texts;
  const taken = new Map<Table, number>();
  await eachInSlices(outline(document), (passage) => {
    const before = passage.table ? (taken.get(passage.table) ?? 0) : 0;
    if (before >= MOST_PASSAGES_PER_TABLE) return;
    if (passage.table) taken.set(passage.table, before + 1);
    const text = textToEmbed(document.title, passage);
    texts.set(keyOf(text), text);
  });
  return texts;
}
