/** Runs of this many terms recur by copying and hardly ever by chance. */
const SHINGLE_TERMS = 6;
/** One shingle in four is kept, chosen by its hash, so that two copies keep the same ones. */
const SAMPLE_MASK = 3;
/** About 80,000 words, which is more than any story has. */
const MAX_SHINGLES = 20_000;
/** Fewer shared shingles than this, about forty words, are a quotation or a standard notice. */
const MIN_SHARED = 10;
/** Of the later text. It leaves room for a republisher's own opening and footer. */
const MIN_SHARE = 0.6;

function hashOf(term: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < term.length; at += 1) hash = Math.imul(hash ^ term.charCodeAt(at), 0x01000193);
  return hash;
}

/** Samples the runs of terms in a text that is given piece by piece. `recent` carries the end of one piece to the next. */
export function addShingles(shingles: Set<number>, recent: number[], terms: readonly string[]): void {
  if (shingles.size >= MAX_SHINGLES) return;
  for (const term of terms) {
    if (recent.push(hashOf(term)) < SHINGLE_TERMS) continue;
    const shingle = recent.reduce((sum, hash) => (Math.imul(sum, 31) + hash) | 0, 0);
    if (((shingle >>> 8) & SAMPLE_MASK) === 0) shingles.add(shingle);
    recent.shift();
  }
}

/** Recognises a story that was read before under another address. */
export class Stories {
  readonly #firstSeenIn = new Map<number, string>();

  /** Gives the id of the earlier source that this one copies, if any. */
  add(sourceId: string, shingles: ReadonlySet<number>): string | null {
    const shared = new Map<string, number>();
    for (const shingle of shingles) {
      const earlier = this.#firstSeenIn.get(shingle);
      if (earlier) shared.set(earlier, (shared.get(earlier) ?? 0) + 1);
    }
    const needed = Math.max(MIN_SHARED, shingles.size * MIN_SHARE);
    const original = [...shared].find(([, count]) => count >= needed)?.[0] ?? null;
    for (const shingle of shingles) {
      if (!this.#firstSeenIn.has(shingle)) this.#firstSeenIn.set(shingle, original ?? sourceId);
    }
    return original;
  }
}
