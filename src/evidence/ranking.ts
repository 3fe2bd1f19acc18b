import type { Passage } from "./document.ts";
import { sentencesOf } from "./passages.ts";

export interface Match {
  passage: Passage;
  /** By words and meaning together, where the ranker knows both. Only the scores of one query can be compared. */
  score: number;
  /** By words alone. It is 0 for a passage that only its meaning found. */
  wordScore: number;
  /** About 0 for an unrelated passage and 1 for the query's own words. Null if the passage was not embedded. */
  similarity: number | null;
}

/** Each further passage of one story is worth this much of the one before, which lets other sources in. */
const REPEAT_DISCOUNT = 0.93;

/** Reorders matches, given best first, so that no story crowds out the others. */
export function varied(matches: readonly Match[], storyOf: (passage: Passage) => string): Passage[] {
  const discounts = new Map<string, number>();
  return matches
    .map(({ passage, score }) => {
      const discount = discounts.get(storyOf(passage)) ?? 1;
      discounts.set(storyOf(passage), discount * REPEAT_DISCOUNT);
      return { passage, score: score * discount };
    })
    .toSorted((a, b) => b.score - a.score)
    .map(({ passage }) => passage);
}

/** Takes the best new item from each list in turn. The first list, the question's own, has two turns in a round. */
export function* roundRobin<T>(
  lists: readonly (readonly T[])[],
  isTaken: (item: T) => boolean = () => false,
): Generator<T> {
  const queues = lists.map((list) => list.values());
  const turns = [...queues, ...queues.slice(0, 1)];
  const given = new Set<T>();
  for (let before = -1; given.size > before;) {
    before = given.size;
    for (const queue of turns) {
      let item = queue.next().value;
      while (item && (given.has(item) || isTaken(item))) item = queue.next().value;
      if (!item) continue;
      given.add(item);
      yield item;
    }
  }
}

/** After this many passages that did not fit, the room left would only go to scraps. */
const MAX_MISFITS = 10;

/** As many of the passages as fit, in order, without those that only repeat what was taken. */
export function fill(passages: Iterable<Passage>, maxChars: number): Passage[] {
  const taken: Passage[] = [];
  const said = new Set<string>();
  let room = maxChars;
  let misfits = 0;
  for (const passage of passages) {
    if (passage.text.length > room) {
      misfits += 1;
      if (misfits > MAX_MISFITS) break;
      continue;
    }
    const sentences = sentencesOf(passage.text);
    if (sentences.every((sentence) => said.has(sentence))) continue;
    for (const sentence of sentences) said.add(sentence);
    taken.push(passage);
    room -= passage.text.length;
  }
  return taken;
}
