import { isClosingSign, isFigure, isNoValue, isOpeningSign, isYear } from "../tables/cells.ts";
import {
  extentOf,
  fromLeft,
  gapBetween,
  lastOf,
  overlaps,
  runsOf,
  type Box,
  type Extent,
  type Run,
} from "./geometry.ts";
import { inReadingOrder, RIGHT_TO_LEFT, withBracketsTurned } from "./right-to-left.ts";
import { RAISED, SAME_LINE, type Word } from "./words.ts";

/** Words that belong together on one baseline: a line, or one cell of it. */
export interface Phrase extends Extent {
  text: string;
  words: Run<Word>;
  y: number;
  size: number;
  bold: boolean;
}

export interface Line extends Phrase {
  /** From the left. */
  cells: Phrase[];
}

// Distances, as multiples of the font's size.
/** Rows that are this close share a line. Raised and lowered figures stay within it. */
const SAME_ROW = 0.45;
/** Wider than two spaces. */
const CELL_GAP = 0.9;
/** Wider than the space inside "1 200". */
const FIGURE_GAP = 0.4;
/** With less between them, words were parted only by the order in which they were drawn. */
const NO_GAP = 0.08;

/** In the file's own order, which follows columns better than any guess from positions. */
export function linesOf(words: readonly Word[]): Run<Word>[] {
  return runsOf(words, (last, word) => {
    // A raised or lowered figure may be small, but it never stands above or below the word before it.
    const size =
      overlaps(last, word) || word.x < last.x ? Math.min(last.size, word.size) : Math.max(last.size, word.size);
    return last.turn === word.turn && Math.abs(last.y - word.y) < size * SAME_LINE;
  });
}

/** From the top of the page down, in whatever order the file draws them, and parted into a table's cells. */
export function rowsOf(words: readonly Word[], walls: readonly Box[] = []): Line[] {
  const bands = runsOf(
    words.toSorted((one, other) => one.y - other.y),
    (last, word, [first]) => {
      const size = Math.max(last.size, word.size);
      return (
        word.y - last.y < Math.min(size, 1.5 * Math.min(last.size, word.size)) * SAME_ROW &&
        word.y - first.y < size * SAME_LINE
      );
    },
  );
  return bands.map((band) => {
    const { y, size } = band[0];
    const crossing = walls.filter(({ top, bottom }) => top < y - size / 3 && bottom > y - size / 3);
    const cells = runsOf(
      band.sort(fromLeft),
      (last, word, cell) => !isWalled(last, word, crossing) && sharesCell(last, word, cell),
    );
    return lineOf(withSigns(cells.map(phraseOf)), band);
  });
}

export function lineOf(cells: Phrase[], words: Run<Word>): Line {
  const [only, second] = cells;
  const { text, left, right, y, size, bold } =
    only && !second && only.words.length === words.length && only.left === words[0].left ? only : phraseOf(words);
  return { text, words, left, right, y, size, bold, cells };
}

export function phraseOf(words: Run<Word>): Phrase {
  const { y, size } = words.reduce((best, word) => (word.text.length > best.text.length ? word : best));
  const { left, right } = extentOf(words);
  return { text: textOf(words), words, left, right, y, size, bold: words.every(({ bold }) => bold) };
}

function isWalled(last: Word, word: Word, walls: readonly Box[]): boolean {
  return walls.some(({ left, right }) => right > last.right - 1 && left < word.left + 1);
}

function sharesCell(last: Word, word: Word, cell: Run<Word>): boolean {
  const gap = (word.left - last.right) / Math.max(last.size, word.size);
  if (last.isCell || word.isCell) return false;
  if (gap > CELL_GAP) return cell.length === 1 && /^[•◦▪●]$/.test(last.text);
  // In a typewriter's font, the spaces in "1 - 2" are as wide as the hyphen.
  const hyphen = [word, ...cell.slice(1).slice(-1)].find(({ text }) => text === "-");
  if (hyphen && Math.abs((hyphen.right - hyphen.left) / hyphen.size - gap) < NO_GAP / 2) return true;
  return gap < FIGURE_GAP || !isValue(last.text) || !(isValue(word.text) || isOpeningSign(word.text));
}

/** A currency sign or a bracket joins its figure, which keeps its own place, so that the sign makes no column. */
function withSigns(cells: readonly Phrase[]): Phrase[] {
  const joined = runsOf(
    cells,
    (last, cell) =>
      (isOpeningSign(last.text) && isValue(cell.text)) ||
      (isClosingSign(cell.text) &&
        isValue(last.text) &&
        !isYear(last.text) &&
        !last.text.endsWith("%") &&
        gapBetween(last, cell) < cell.size * 2),
  );
  return joined.map((run) => {
    if (run.length === 1) return run[0];
    const figure = run.find(({ text }) => /\d/.test(text)) ?? lastOf(run);
    return {
      ...figure,
      text: run.map(({ text }) => text).join(""),
      words: [...run[0].words, ...run.slice(1).flatMap(({ words }) => words)],
    };
  });
}

/** A figure, a year, or what stands in their place. */
export function isValue(text: string): boolean {
  return isFigure(text) || isYear(text) || (isNoValue(text) && !isOpeningSign(text) && !/^[&/%]$/.test(text));
}

function textOf(words: Run<Word>): string {
  if (words.length === 1) return words[0].text;
  const sorted = words.toSorted((one, other) => one.x - other.x);
  const isMixed = words.some(({ text }) => RIGHT_TO_LEFT.test(text));
  const ordered = isMixed ? inReadingOrder(sorted) : sorted;
  const text = ordered.map((word, index) => between(ordered[index - 1], word, isMixed) + word.text).join("");
  return isMixed ? withBracketsTurned(text) : text;
}

function between(last: Word | undefined, word: Word, isMixed: boolean): string {
  if (!last) return "";
  const isRaised = last.y - word.y > last.size * RAISED && word.size < last.size;
  if (isRaised && /\d$/.test(last.text) && /^\d/.test(word.text)) return "^";
  const areDrawnApart =
    (isMixed && !/^\p{L}{2}$/u.test(last.text.slice(-1) + word.text[0])) || Math.abs(word.index - last.index) > 1;
  return areDrawnApart && Math.abs(gapBetween(last, word)) < word.size * NO_GAP ? "" : " ";
}
