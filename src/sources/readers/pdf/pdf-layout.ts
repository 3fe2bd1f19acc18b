import { joinLines, startsItem } from "../text/plain-text.ts";

/** A piece of text as pdf.js gives it. `transform` is a matrix that ends in the position, with y pointing up. */
export interface Item {
  str: string;
  transform: number[];
  width: number;
  height: number;
  fontName: string;
}

/** Text with no wide gap in it. Lengths are in points. */
export interface Cell {
  text: string;
  left: number;
  right: number;
}

/** Text on one baseline. */
export interface Line extends Cell {
  y: number;
  size: number;
  /** That of its end, since a row's label may be bold. */
  font: string;
  cells: Cell[];
}

interface Piece extends Omit<Line, "cells"> {
  spaceBefore: boolean;
}

// Distances, as multiples of the font's size.
const SAME_LINE = 0.6;
const WORD_GAP = 0.2;
/** Wider than justified text stretches a space. */
const COLUMN_GAP = 1.4;
const RAISED = 0.2;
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
const LARGER = 1.12;
/** The lines around a line that tell how wide its column is. */
const NEIGHBOURS = 4;
const MAX_HEADLINE_LINES = 4;
const CELL_SEPARATOR = " | ";
const RIGHT_TO_LEFT = /[\u0590-\u065F\u066E-\u06EF\uFB1D-\uFDFF\uFE70-\uFEFC]/g;

/** In the file's own order, which follows columns better than any guess from positions. */
export function linesOf(items: readonly Item[]): Line[] {
  const lines: Piece[][] = [];
  let spaceBefore = false;
  for (const { str, transform, width, height: size, fontName: font } of items) {
    // Fonts share a glyph between 人 and the radical ⼈, and a PDF often names the radical, which no search finds.
    const text = str.replace(/[\u2F00-\u2FDF]/g, (radical) => radical.normalize("NFKC"));
    if (!text.trim()) {
      spaceBefore ||= text !== "";
      continue;
    }
    // Measured along the text's own direction, so that a page turned on its side reads like any other.
    const [a = 1, b = 0, , , x = 0, up = 0] = transform;
    const [cos, sin] = [a / Math.hypot(a, b), b / Math.hypot(a, b)];
    const [left, y] = [x * cos + up * sin, up * cos - x * sin];
    const piece = { text, left, right: left + width, y, size, font, spaceBefore };
    const last = lines.at(-1)?.at(-1);
    if (last && Math.abs(last.y - y) < Math.max(last.size, size) * SAME_LINE) lines.at(-1)?.push(piece);
    else lines.push([piece]);
    spaceBefore = false;
  }
  return lines.map((pieces) => {
    const longest = pieces.reduce((best, piece) => (piece.text.length > best.text.length ? piece : best));
    const cells = cellsOf(inReadingOrder(pieces));
    return {
      text: cells.map((cell) => cell.text).join(CELL_SEPARATOR),
      left: Math.min(...pieces.map((piece) => piece.left)),
      right: Math.max(...pieces.map((piece) => piece.right)),
      y: longest.y,
      size: longest.size,
      font: (pieces.at(-1) ?? longest).font,
      cells,
    };
  });
}

function cellsOf(pieces: readonly Piece[]): Cell[] {
  const cells: Cell[] = [];
  for (const [index, piece] of pieces.entries()) {
    const { text, left, right } = piece;
    const [cell, gap] = [cells.at(-1), between(pieces[index - 1], piece)];
    if (!cell || gap === CELL_SEPARATOR) {
      cells.push({ text, left, right });
      continue;
    }
    cell.text += gap + text;
    cell.left = Math.min(cell.left, left);
    cell.right = Math.max(cell.right, right);
  }
  return cells;
}

/** Arabic and Hebrew are often drawn from the left, a glyph at a time. Latin words and figures keep their order. */
function inReadingOrder(pieces: Piece[]): Piece[] {
  const text = pieces.map((piece) => piece.text).join("");
  if ((text.match(RIGHT_TO_LEFT)?.length ?? 0) <= (text.match(/[a-z]/gi)?.length ?? 0)) return pieces;
  const isLatin = (piece: Piece | undefined): boolean => piece !== undefined && !piece.text.match(RIGHT_TO_LEFT);
  const runs: Piece[][] = [];
  for (const piece of pieces.toSorted((one, other) => one.left - other.left)) {
    const plain = { ...piece, text: piece.text.normalize("NFKC"), spaceBefore: false };
    if (isLatin(piece) && isLatin(runs.at(-1)?.[0])) runs.at(-1)?.push(plain);
    else runs.push([plain]);
  }
  return runs.toReversed().flat();
}

function between(before: Piece | undefined, piece: Piece): string {
  if (!before) return "";
  const size = Math.max(before.size, piece.size);
  const gap = Math.max(piece.left - before.right, before.left - piece.right) / size;
  if (gap > COLUMN_GAP && !/^([•◦▪–-]|\w{1,2}[.)])$/.test(before.text)) return CELL_SEPARATOR;
  if (piece.spaceBefore || gap > WORD_GAP) return " ";
  // Run together, a figure and its exponent or its note's number would read as another figure.
  return piece.y - before.y > size * RAISED && /\d\.?$/.test(before.text) && /^[-−]?\d/.test(piece.text) ? "^" : "";
}

/** A line for each paragraph, heading, list item and table row. */
export function paragraphsOf(lines: readonly Line[]): string {
  const drops = lines.map((line, index) => ((lines[index - 1]?.y ?? 0) - line.y) / line.size);
  const usual = drops.filter((drop) => drop > 0 && drop < MAX_LEADING).toSorted((a, b) => a - b);
  const leading = usual[Math.floor(usual.length / 4)] ?? 0;

  return joinLines(
    lines.map((line) => line.text),
    (_above, _line, index) => {
      const [above, line, drop = 0] = [lines[index - 1], lines[index], drops[index]];
      if (!above || !line || startsItem(line.text) || above.cells.length + line.cells.length > 2) return false;
      if (Math.max(above.size / line.size, line.size / above.size) > LARGER || drop > MAX_LEADING) return false;
      // Also from the foot of one column to the head of the next.
      if (/[\p{L},-]$/u.test(above.text) && /^\p{Ll}/u.test(line.text)) return true;
      if (drop <= 0 || drop > leading * PARAGRAPH_GAP) return false;
      return isFull(above, line, lines.slice(Math.max(0, index - NEIGHBOURS), index + NEIGHBOURS));
    },
  );
}

/** Whether the next line's first word would not have fitted on this one. */
function isFull(line: Line, next: Line, around: readonly Line[]): boolean {
  const column = around.filter((other) => other.left < line.right && other.right > line.left);
  const left = Math.min(...column.map((other) => other.left));
  const right = Math.max(...column.map((other) => other.right));
  const firstWord = /^[\p{sc=Latin}\p{sc=Cyrillic}\p{N}\p{P}]*/u.exec(next.text)?.[0] ?? "";
  const needed = (firstWord.length * CHARACTER_WIDTH + RAGGED) * line.size;
  const room = line.text.match(RIGHT_TO_LEFT) ? line.left - left : right - line.right;
  return room < needed && right - left > MIN_COLUMN * line.size;
}

/** The largest text on a page, if it stands out. */
export function headlineOf(lines: readonly Line[]): string | undefined {
  const worded = lines.filter((line) => /\p{L}{3}/u.test(line.text));
  const sizes = worded.map((line) => line.size).toSorted((a, b) => a - b);
  const [smallest = 0, largest = 0] = [sizes[0], sizes.at(-1)];
  const first = worded.findIndex((line) => line.size === largest);
  const end = worded.findIndex((line, index) => index > first && line.size !== largest);
  const headline = worded.slice(first, end < 0 ? undefined : end);
  if (largest < smallest * LARGER || headline.length > MAX_HEADLINE_LINES) return undefined;
  return headline.map((line) => line.text).join(" ");
}
