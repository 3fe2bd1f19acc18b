import { extentOf, overlaps, runsOf, type Turn } from "../geometry.ts";
import { linesOf, phraseOf } from "../lines.ts";
import type { Word } from "../words.ts";

/** Fewer are the title of a chart's axis, or a stamp in the margin. */
const MIN_ABREAST = 3;
/** Between the lines of one heading, as a multiple of the font's size. */
const WRAPPED = 1.5;

/**
 * Narrow columns often have their headings turned on their side. Gives each such heading as one word, placed where it
 * meets the rows beneath, with the words that it stands for.
 */
export function turnedHeadings(words: readonly Word[], turn: Turn): Map<Word, Word[]> {
  const lines = linesOf(words.filter((word) => (word.turn - turn) % 2 !== 0)).map(phraseOf);
  const headings = runsOf(
    lines,
    (last, line) => overlaps(last, line) && line.y > last.y && line.y - last.y < WRAPPED * line.size,
  );
  const abreast = headings.filter(
    (own) => headings.filter((other) => overlaps(extentOf(own), extentOf(other))).length >= MIN_ABREAST,
  );
  return new Map(
    abreast.map((own) => {
      const [
        {
          words: [first],
          size,
        },
      ] = own;
      const along = extentOf(own);
      const across = extentOf(own.map(({ y }) => ({ left: y - size * 0.75, right: y + size * 0.25 })));
      const place =
        (first.turn - turn + 4) % 4 === 1
          ? { ...across, y: -along.left }
          : { left: -across.right, right: -across.left, y: along.right };
      const text = own.map((line) => line.text).join(" ");
      return [{ ...first, ...place, x: place.left, text, turn, isCell: true }, own.flatMap((line) => line.words)];
    }),
  );
}
