import { isFigure, isScaleNote } from "../../tables/cells.ts";
import { middleOf, overlaps } from "../geometry.ts";
import type { Line } from "../lines.ts";
import { CAPTION, endsSentence, MAX_MATCHING_GAP, MAX_ROW_GAP } from "./bodies.ts";
import { dropTo, isRuled, isRuledAcross, type Frame } from "./frame.ts";

/** The lines above a table's first record that belong to it. */
export interface Top {
  headings: Line[];
  /** Between the headings and the record: a section's name, the start of its label, a row without figures. */
  lead: Line[];
}

const MAX_HEADING_LINES = 16;
const MAX_LEAD_LINES = 5;
/** More words than this in one cell are a title or prose. */
const MAX_HEADING_WORDS = 10;
/** A title's type is larger than the table's by this factor. */
const TITLE_SIZE = 1.25;
// Distances, as multiples of the font's size.
/** From a lone heading to the line under it. */
const MAX_HEADING_GAP = 2.6;
const WRAPPED = 1.4;
/** A heading may stick out this far beside its figures. */
const OVERHANG = 4;
const CENTRED = 1.5;

/** Goes up from the first record until a caption, prose or white space. */
export function topOf(above: readonly Line[], record: Line, frame: Frame): Top {
  const headings: Line[] = [];
  let lead: Line[] = [];
  /** Lines among the labels, which belong to the table only if headings follow above them. */
  let pending: Line[] = [];
  let below = record;
  for (const line of above.toReversed()) {
    const isFull = headings.length >= MAX_HEADING_LINES || pending.length > MAX_LEAD_LINES;
    const isTitle = CAPTION.test(line.text) || (line.cells.length === 1 && line.size > record.size * TITLE_SIZE);
    if (isFull || isTitle || !isNear(line, below, headings, frame) || isAboveTopRule(line, below, headings, frame))
      break;
    const kind = kindOf(line, frame, headings.length > 0);
    if (kind === "prose") break;
    if (kind === "label") {
      pending.unshift(line);
    } else {
      if (headings.length === 0) lead = pending;
      else headings.unshift(...pending);
      headings.unshift(line);
      pending = [];
    }
    below = line;
  }
  // "(Per cent)" above the headings is said of the whole table.
  if (headings.length > 1 && headings[0]?.cells.length === 1 && /^\(.*\)$/.test(headings[0].text)) headings.shift();
  const [start, highest] = [pending.at(-1), headings[0] ?? record];
  const wraps = start && /^\p{Ll}/u.test(highest.text) && dropTo(highest, start) < WRAPPED && !/[.:]$/.test(start.text);
  if (wraps) (highest === record ? lead : headings).unshift(start);
  return withRuledLead({ headings, lead }, record, frame);
}

function isNear(line: Line, below: Line, headings: readonly Line[], frame: Frame): boolean {
  const namesAll = headings.length === 0 && line.cells.length >= Math.max(3, frame.columns.length - 3);
  const isLone = headings.length > 0 && line.cells.length === 1;
  if (dropTo(below, line) <= (namesAll ? MAX_MATCHING_GAP : isLone ? MAX_HEADING_GAP : MAX_ROW_GAP)) return true;
  return frame.rules.down.some(
    (rule) => overlaps(rule, frame) && rule.top < line.y && rule.bottom > below.y - 2 * below.size,
  );
}

/** Whether a line stands above the table's top rule, and is no row of names for groups of columns. */
function isAboveTopRule(line: Line, below: Line, headings: readonly Line[], frame: Frame): boolean {
  const { columns, values, rules } = frame;
  if (headings.flatMap(({ cells }) => cells).length < columns.length / 2) return false;
  const isRuledOff = isRuledAcross(line, below, frame) && isRuled(line, below, columns.at(-1) ?? values, rules);
  const isWordy = line.cells.some(({ words }) => words.length > MAX_HEADING_WORDS);
  return isRuledOff && (line.left < values.left - OVERHANG * line.size || isWordy);
}

function kindOf(line: Line, frame: Frame, isAboveHeadings: boolean): "label" | "heading" | "prose" {
  const { values, labels, columns } = frame;
  const [first, second] = line.cells.filter((cell) => cell.left < frame.right + OVERHANG * line.size);
  if (!first || (line.right <= values.left && first.left < labels.right && !(second && isAboveHeadings)))
    return "label";
  const startsInLabels = first.left < Math.min(labels.right, values.left - OVERHANG * line.size);
  if (second) {
    const isSentence = startsInLabels && first.right > values.right && first.words.length > MAX_HEADING_WORDS / 2;
    return isSentence ? "prose" : "heading";
  }
  if (isAboveHeadings) {
    const isCentred = Math.abs(middleOf(line) - middleOf(frame)) < CENTRED * line.size && line.words.length > 3;
    return startsInLabels || isCentred || line.words.length > MAX_HEADING_WORDS || isScaleNote(line.text)
      ? "prose"
      : "heading";
  }
  if (startsInLabels) return endsSentence(line) ? "prose" : "label";
  // Under the headings, a line across the figures names a section or gives their unit.
  const isAcross = columns.length > 2 && columns.filter((column) => overlaps(column, line)).length !== 1;
  return isAcross || isFigure(line.text) || isScaleNote(line.text) ? "label" : "heading";
}

/** A rule under the headings shows that the lines above it are headings too, such as the low name of the labels. */
function withRuledLead({ headings, lead }: Top, record: Line, frame: Frame): Top {
  const lines = [...headings.slice(-1), ...lead, record];
  const ruled = lines.findIndex((line, index) => isRuledAcross(line, lines[index + 1] ?? line, frame));
  const wraps = (line: Line, index: number): boolean =>
    dropTo(line, lines[index] ?? line) < WRAPPED && !line.text.endsWith(":");
  const count = headings.length > 0 && ruled > 0 && lead.slice(0, ruled).every(wraps) ? ruled : 0;
  return { headings: [...headings, ...lead.slice(0, count)], lead: lead.slice(count) };
}
