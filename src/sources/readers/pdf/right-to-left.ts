import { runsOf, type Run } from "./geometry.ts";
import type { Glyph } from "./glyphs.ts";
import type { Word } from "./words.ts";

export const RIGHT_TO_LEFT = /[\u0590-\u065F\u066E-\u06EF\u06FA-\u08FF]/;
/** In points. */
const SAME_PLACE = 0.01;

export function isRightToLeft(words: readonly Word[]): boolean {
  const count = words.filter(({ text }) => RIGHT_TO_LEFT.test(text)).length;
  return count > 0 && count >= words.filter(({ text }) => /[a-z]/i.test(text)).length;
}

/** PDFium reverses a word letter by letter, and so also the letters of one glyph, such as لا. They share its box or halve it. */
export function rightToLeftSpelling(word: Run<Glyph>): string {
  const isSame = (one: number, other: number): boolean => Math.abs(one - other) < SAME_PLACE;
  const ligatures = runsOf(
    word,
    (last, glyph) =>
      last.style === glyph.style &&
      isSame(last.right - last.left, glyph.right - glyph.left) &&
      (isSame(last.left, glyph.left) || (isSame(last.right, glyph.left) && RIGHT_TO_LEFT.test(glyph.text))),
  );
  return ligatures.flatMap((letters) => letters.toReversed().map(({ text }) => text)).join("");
}

/** Takes words from the left. Latin words keep their order within Arabic or Hebrew, and the other way round. */
export function inReadingOrder(words: readonly Word[]): Word[] {
  const isMirrored = isRightToLeft(words);
  const isGuest = ({ text }: Word): boolean =>
    RIGHT_TO_LEFT.test(text) ? !isMirrored : isMirrored && /[a-z]/i.test(text);
  const runs = runsOf(isMirrored ? words.toReversed() : words, (last, word) => isGuest(last) && isGuest(word));
  const ordered = runs.flatMap((run) => run.reverse());
  return isMirrored
    ? ordered.map((word) => (RIGHT_TO_LEFT.test(word.text) ? word : { ...word, text: withMarksSwapped(word.text) }))
    : ordered;
}

/** The comma that follows a figure or a Latin word is printed on its left, and a prefix's hyphen on its right. */
function withMarksSwapped(text: string): string {
  return text.replace(/^([,.:;!?،%]*)(.*?[\p{L}\d]%?)(-?)$/u, "$3$2$1");
}

/** Programs disagree on whether a mirrored bracket is named by its shape or its meaning, so its place decides. */
export function withBracketsTurned(text: string): string {
  return text.replace(/(?<=^|\s)\)(?=[^\s.,،])/g, "(").replace(/(?<=\S)\((?=[\s.,،]|$)/g, ")");
}
