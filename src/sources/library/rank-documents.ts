/** What the best match by words adds to a similarity. */
const WORDS_WEIGHT = 0.12;
/** A document that shares no word with the query has to be this close in meaning. Some document is always the closest. */
const LEAST_SIMILARITY = 0.25;
/** Meaning knows nothing of an order number or a rare name, so this many of the best by words are always among the hits. */
const KEPT_BY_WORDS = 2;

/** The names of the best documents by words and meaning together, best first. `byWords` is best first too. */
export function rankDocuments(
  byWords: ReadonlyMap<string, number>,
  byMeaning: ReadonlyMap<string, number>,
  limit: number,
): string[] {
  const [bestByWords = 1] = byWords.values();
  const scores = new Map<string, number>();
  let closest = LEAST_SIMILARITY;
  for (const [name, similarity] of byMeaning) {
    if (similarity >= LEAST_SIMILARITY) scores.set(name, similarity);
    closest = Math.max(closest, similarity);
  }
  for (const [name, score] of byWords) {
    const share = score / bestByWords;
    // A file that is not embedded yet is taken to be as close as its words suggest.
    scores.set(name, (byMeaning.get(name) ?? share * closest) + WORDS_WEIGHT * share);
  }

  const ranked = [...scores].toSorted((a, b) => b[1] - a[1]).map(([name]) => name);
  const chosen = new Set([...byWords.keys()].slice(0, Math.min(KEPT_BY_WORDS, limit - 1)));
  for (const name of ranked) if (chosen.size < limit) chosen.add(name);
  return ranked.filter((name) => chosen.has(name));
}
