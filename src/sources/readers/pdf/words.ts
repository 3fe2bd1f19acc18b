import { extentOf, fromLeft, gapBetween, runsOf, type Extent, type Run } from "./geometry.ts";
import type { Glyph, Style } from "./glyphs.ts";

export interface Word extends Extent, Style {
  text: string;
  /** Its place in the file's order. */
  index: number;
  /** Its left edge as printed, which stays when a right-to-left table is mirrored. */
  x: number;
}

// Distances, as multiples of the font's size.
export const SAME_LINE = 0.6;
/** Parts two words even with no space between them. Letter-spaced type stays under it. */
const WORD_GAP = 0.45;
/** Glyphs that are closer than this touch. */
const TOUCHING = 0.08;
export const RAISED = 0.2;
/** Bold is often faked by drawing the text again this close. */
const OVERPRINT = 0.15;
const LEADER_GAP = 1;
/** Four dots may be an ellipsis and a full stop. */
const MIN_LEADER = 5;
const MARK = /\p{M}/u;
const LEADER = /^[.·…_=-]$/;
export const RIGHT_TO_LEFT = /[\u0590-\u065F\u066E-\u06EF\u06FA-\u08FF]/;

/** In the file's order, without dot leaders and without the second copy of what is drawn twice. */
export function wordsOf(glyphs: readonly Glyph[]): Word[] {
  const words = runsOf(withoutLeaders(glyphs), continuesWord).map((run, index) => {
    const { style } = run.reduce((best, glyph) => (glyph.style.size > best.style.size ? glyph : best));
    const { left, right } = extentOf(run);
    return {
      text: spelling(run),
      left,
      right,
      x: left,
      y: style.y,
      size: style.size,
      bold: style.bold,
      turn: style.turn,
      index,
    };
  });
  const copies = overprinted(words);
  return words.filter((word) => !copies.has(word));
}

function continuesWord(last: Glyph, glyph: Glyph): boolean {
  const size = Math.max(last.style.size, glyph.style.size);
  const [gap, drop] = [gapBetween(last, glyph) / size, (glyph.style.y - last.style.y) / size];
  if (gap > WORD_GAP || Math.abs(drop) > SAME_LINE || last.style.turn !== glyph.style.turn) return false;
  // After a note's raised number, a digit starts another figure.
  if (drop > RAISED && /\d/.test(last.text) && /\d/.test(glyph.text)) return false;
  if (!glyph.space) return true;
  // PDFium guesses a space wherever the baseline shifts. Some fonts give their decimal point one that takes no room.
  const isFalse =
    glyph.space === "guessed"
      ? drop !== 0 || MARK.test(last.text + glyph.text)
      : /^(\d[.,]|[.,]\d)$/.test(last.text + glyph.text);
  return isFalse && gap < TOUCHING;
}

function spelling(run: Run<Glyph>): string {
  let text = "";
  let last = run[0];
  for (const glyph of run) {
    const isRaised = last.style.y - glyph.style.y > last.style.size * RAISED;
    // Run together, a figure and its exponent or its note's number would read as another figure.
    if (isRaised && /\d\.?$/.test(text) && /[-−\d]/.test(glyph.text)) text += "^";
    text += glyph.text;
    last = glyph;
  }
  return RIGHT_TO_LEFT.test(text) ? rightToLeftSpelling(run) : text;
}

/** PDFium reverses right-to-left text letter by letter, and so also the letters of one glyph, such as لا. */
function rightToLeftSpelling(run: Run<Glyph>): string {
  const ligatures = runsOf(run, (last, glyph) => last.left === glyph.left && last.right === glyph.right);
  return ligatures.flatMap((letters) => letters.toReversed().map(({ text }) => text)).join("");
}

function withoutLeaders(glyphs: readonly Glyph[]): Glyph[] {
  const kept: Glyph[] = [];
  let length = 0;
  const endLeader = (): void => {
    if (length >= MIN_LEADER) kept.length -= length;
  };
  for (const glyph of glyphs) {
    const last = kept.at(-1);
    if (last?.text === glyph.text && length > 0 && gapBetween(last, glyph) < glyph.style.size * leaderGap(glyph)) {
      length += 1;
    } else {
      endLeader();
      length = LEADER.test(glyph.text) ? 1 : 0;
    }
    kept.push(glyph);
  }
  endLeader();
  return kept;
}

/** Dashes that stand apart are cells with no value. */
function leaderGap({ text }: Glyph): number {
  return text === "-" ? TOUCHING : LEADER_GAP;
}

function overprinted(words: readonly Word[]): Set<Word> {
  const copies = new Set<Word>();
  const near = new Map<string, Word[]>();
  for (const word of words.toSorted(fromLeft)) {
    const reach = word.size * OVERPRINT;
    const same = near.get(word.text)?.filter((other) => word.left - other.left < reach) ?? [];
    if (same.some((other) => Math.abs(word.y - other.y) < reach)) copies.add(word);
    near.set(word.text, [...same, word]);
  }
  return copies;
}
