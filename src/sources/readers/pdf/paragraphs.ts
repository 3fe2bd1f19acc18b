import { isScaleNote } from "../tables/cells.ts";
import { joinLines, startsItem } from "../text/plain-text.ts";
import { extentOf, fromLeft, gapBetween, lastOf, overlaps, runsOf, type Extent, type Run } from "./geometry.ts";
import { lineOf, linesOf, phraseOf, type Line } from "./lines.ts";
import { isRightToLeft } from "./right-to-left.ts";
import type { Word } from "./words.ts";

/** Also a heading or a list item. */
export interface Paragraph extends Extent {
  text: string;
  size: number;
  bold: boolean;
  lineCount: number;
  /** The baseline of its last line. */
  y: number;
}

// Distances, as multiples of the font's size.
/** Wider than justified text stretches a space. */
const COLUMN_GAP = 1.4;
/** Double spacing, with room to spare. */
const MAX_LEADING = 2.5;
const CHARACTER_WIDTH = 0.55;
/** Ragged text often leaves this much of a line unused although the next word would fit. */
const RAGGED = 2;
/** Anything narrower is a list of short entries, not a column of prose. */
const MIN_COLUMN = 12;

/** Lines further apart than this multiple of the page's usual distance are in different paragraphs. */
const PARAGRAPH_GAP = 1.25;
/** Type that is larger by this factor is another kind of text. */
export const LARGER = 1.12;
/** The lines around a line that tell how wide its column is. */
const NEIGHBOURS = 4;
const CELL_SEPARATOR = " | ";
const MARKER = /^([•◦▪●–-]|\(?\w{1,3}[.)]|[\d.]+\.\d+)$/;

/** `width` is that of all the text on the page. */
export function paragraphsOf(words: readonly Word[], width: Extent): Paragraph[] {
  const lines = linesOf(words).map(proseLine);
  const drops = lines.map((line, index) => (line.y - (lines[index - 1]?.y ?? Infinity)) / line.size);
  const usual = drops.filter((drop) => drop > 0 && drop < MAX_LEADING).toSorted((a, b) => a - b);
  const leading = usual[Math.floor(usual.length / 4)] ?? 0;

  const runs = runsOf([...lines.entries()], ([, above], [index, line]) => {
    const drop = drops[index] ?? 0;
    if (startsItem(line.text) || above.cells.length + line.cells.length > 2) return false;
    if (Math.max(above.size / line.size, line.size / above.size) > LARGER || drop > MAX_LEADING) return false;
    // Also from the foot of one column to the head of the next.
    if (/[\p{L},-]$/u.test(above.text) && /^\p{Ll}/u.test(line.text)) return true;
    if (drop <= 0 || drop > leading * PARAGRAPH_GAP) return false;
    if (above.bold ? !line.words[0].bold : line.bold && !lastOf(above.words).bold) return false;
    const around = lines.slice(Math.max(0, index - NEIGHBOURS), index + NEIGHBOURS);
    // A few short lines, such as the titles above a table, show no column.
    return (
      !isScaleNote(line.text) &&
      isFull(
        above,
        line,
        around.length > NEIGHBOURS + 1 || around.some(({ text }) => /^\p{Ll}/u.test(text)) ? around : [width],
      )
    );
  });
  return runs.map((run) => {
    const [[, first], own] = [run[0], run.map(([, line]) => line)];
    return {
      ...extentOf(own),
      text: joinLines(
        own.map(({ text }) => text),
        () => true,
      ),
      size: first.size,
      bold: own.every(({ bold }) => bold),
      lineCount: own.length,
      y: own.at(-1)?.y ?? first.y,
    };
  });
}

function proseLine(words: Run<Word>): Line {
  const cells = runsOf(
    words.toSorted(fromLeft),
    (last, word, cell) =>
      gapBetween(extentOf(cell), word) < Math.max(last.size, word.size) * COLUMN_GAP ||
      (cell.length === 1 && MARKER.test(last.text) && /^\p{L}/u.test(word.text)),
  ).map(phraseOf);
  return {
    ...lineOf(cells, words),
    text: (isRightToLeft(words) ? cells.toReversed() : cells).map(({ text }) => text).join(CELL_SEPARATOR),
  };
}

/** Whether the next line's first word would not have fitted on this one. */
function isFull(line: Line, next: Line, around: readonly Extent[]): boolean {
  const { left, right } = extentOf(around.filter((other) => overlaps(line, other)));
  const firstWord = /^[\p{sc=Latin}\p{sc=Cyrillic}\p{N}\p{P}]*/u.exec(next.text)?.[0] ?? "";
  const needed = (firstWord.length * CHARACTER_WIDTH + RAGGED) * line.size;
  const room = isRightToLeft(line.words) ? line.left - left : right - line.right;
  return room < needed && right - left > MIN_COLUMN * line.size;
}
