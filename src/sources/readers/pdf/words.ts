import { extentOf, gapBetween, runsOf, type Extent, type Run } from "./geometry.ts";
import type { Glyph, Style } from "./glyphs.ts";
import { withoutOverprint } from "./overprint.ts";
import { RIGHT_TO_LEFT, rightToLeftSpelling } from "./right-to-left.ts";

export interface Word extends Extent, Omit<Style, "font"> {
  text: string;
  /** Its place in the file's order. */
  index: number;
  /** Its left edge as printed, which stays when a right-to-left table is mirrored. */
  x: number;
  /** It is a whole cell, and joins no neighbour. */
  isCell?: boolean;
}

// Distances, as multiples of the font's size.
export const SAME_LINE = 0.6;
/** Parts two words even with no space between them. Letter-spaced type stays under it. */
const WORD_GAP = 0.45;
/** Glyphs that are closer than this touch. */
const TOUCHING = 0.08;
/** The box of a letter with its vowel sign may leave the sign out. */
const MARK_GAP = 0.3;
export const RAISED = 0.2;
const LEADER_GAP = 1;
/** Four dots may be an ellipsis and a full stop. */
const MIN_LEADER = 5;
const MARK = /\p{M}/u;
const LEADERS = new Set(".·…_=-");

/** In the file's order, without dot leaders and without the second copy of what is drawn twice. */
export function wordsOf(glyphs: readonly Glyph[]): Word[] {
  return runsOf(withoutLeaders(withoutOverprint(glyphs)), continuesWord).map((run, index) => {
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
}

function continuesWord(last: Glyph, glyph: Glyph): boolean {
  const size = Math.max(last.style.size, glyph.style.size);
  const [gap, drop] = [gapBetween(last, glyph) / size, (glyph.style.y - last.style.y) / size];
  if (gap > WORD_GAP || Math.abs(drop) > SAME_LINE || last.style.turn !== glyph.style.turn) return false;
  // After a note's raised number, a digit starts another figure.
  if (drop > RAISED && /\d/.test(last.text) && /\d/.test(glyph.text)) return false;
  if (!glyph.space) return true;
  // Some fonts give their decimal point a space that takes no room.
  if (glyph.space === "written") return gap < TOUCHING && /^(\d[.,]|[.,]\d)$/.test(last.text + glyph.text);
  // PDFium guesses a space beside a vowel sign, at a shift of the baseline, and between turned letters.
  if (MARK.test(last.text + glyph.text)) return gap < MARK_GAP;
  return gap < TOUCHING && (drop !== 0 || glyph.style.turn !== 0);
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
      length = LEADERS.has(glyph.text) ? 1 : 0;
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
