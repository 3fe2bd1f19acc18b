import { stem } from "../../evidence/stem.ts";
import { isContentWord } from "../text/words.ts";
import type { Figure } from "./figure.ts";
import type { ParsedText } from "../text/parsed-text.ts";
import type { Token } from "../text/tokens.ts";

/** How many tokens on either side of a figure hold its context words. */
export const CONTEXT_TOKENS = 4;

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
