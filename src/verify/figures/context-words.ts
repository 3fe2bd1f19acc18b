import { stem } from "../../evidence/stem.ts";
import { isContentWord } from "../text/words.ts";
import { sameNumber, type Figure } from "./find-figures.ts";
import { textOf, type ParsedText } from "../text/parsed-text.ts";
import type { Token } from "../text/tokens.ts";

export interface CitedFigure {
  source: ParsedText;
  cited: Figure;
}

/** How many tokens on either side make up a figure's setting. */
const REACH = 4;
/** How many more of the claim's words another figure must have around it than the claim's own figure has. */
const CLEAR_LEAD = 2;

/**
 * The cited figure that stands where the claim has put another. A long source holds most small numbers and nearby years
 * somewhere, so finding the claim's is not enough when the same words plainly surround a different one.
 */
export function figureInItsPlace(
  figure: Figure,
  claim: ParsedText,
  agreeing: readonly CitedFigure[],
  rivals: readonly CitedFigure[],
): string | undefined {
  const [before, after] = wordsAround(claim, figure, REACH);
  // A paraphrase moves words about, so the claim's own figure gets the benefit of a wider setting, on either side.
  const near = new Set(agreeing.flatMap(({ source, cited }) => wordsAround(source, cited, 2 * REACH).flat()));
  const own = [...before, ...after].filter((word) => near.has(word));
  if (own.length + CLEAR_LEAD > before.length + after.length) return undefined;
  const rival = rivals.find(({ source, cited }) => {
    const [theirsBefore, theirsAfter] = wordsAround(source, cited, REACH);
    const shared = [
      ...before.filter((word) => theirsBefore.includes(word)),
      ...after.filter((word) => theirsAfter.includes(word)),
    ];
    // One word that only the claim's figure has may be the one that matters: "in Berlin", not "in Paris".
    const leads = shared.length >= own.length + CLEAR_LEAD && own.every((word) => shared.includes(word));
    return leads && !claim.figures.some((used) => sameNumber(used, cited));
  });
  return rival && textOf(rival.source, rival.cited);
}

/** The stems of the content words within `reach` tokens before a figure, and after it. */
export function wordsAround(
  { tokens }: ParsedText,
  { first, next }: Figure,
  reach: number,
  counts: (token: Token) => boolean = isContentWord,
): [string[], string[]] {
  const words = (from: number, to: number): string[] =>
    tokens
      .slice(Math.max(0, from), to)
      .filter(counts)
      .map(({ text }) => stem(text));
  return [words(first - reach, first), words(next, next + reach)];
}
