import { indexTerms, type SearchTerm } from "../../evidence/index-terms.ts";

/** Two or more capitalised words, or one that does not open its sentence. */
const NAME =
  /\p{Lu}[\p{L}'’-]*\.?(?: (?:of |the |de |von |van )?\p{Lu}[\p{L}'’-]+)+|(?<=[\p{Ll},] ["“]?)\p{Lu}[\p{L}-]{2,}/gu;
const MONTH = /^(January|February|March|April|May|June|July|August|September|October|November|December)$/;
/** After "a" or "an", a capitalised word is an adjective: "an American singer". */
const BEFORE_ADJECTIVE = /\ban? (\d+ )?$/;
/** How many words before a name are taken to say what it is: "directed by", "was born in". */
const WORDS_BEFORE = 5;

/** The names in a sentence. `nearness` is from 0 to 1: how closely one of the wanted words comes before the name. */
export function namesNear(sentence: string, wanted: readonly SearchTerm[]): { name: string; nearness: number }[] {
  return [...sentence.matchAll(NAME)].flatMap(({ 0: name, index }) => {
    const before = sentence.slice(0, index);
    if (MONTH.test(name) || BEFORE_ADJECTIVE.test(before)) return [];
    const distance = indexTerms(before)
      .slice(-WORDS_BEFORE)
      .toReversed()
      .findIndex((each) => wanted.some(({ term }) => isAkin(term, each)));
    return [
      { name: name.replace(/^The |['’]s$/g, ""), nearness: distance < 0 ? 0 : 1 - distance / (2 * WORDS_BEFORE) },
    ];
  });
}

/** Stemming leaves "director" and "directed" apart. */
function isAkin(first: string, second: string): boolean {
  return (
    first === second ||
    (Math.min(first.length, second.length) > 4 && (first.startsWith(second) || second.startsWith(first)))
  );
}
