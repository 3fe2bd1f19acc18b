import { isFigure, isScaleNote } from "../../tables/cells.ts";
import { middleOf, overlaps } from "../geometry.ts";
import { isValue, type Line } from "../lines.ts";
import { LARGER } from "../paragraphs.ts";
import { CAPTION, figuresOf, isRecord, MAX_EVEN_GAP, MAX_ROW_GAP, namesColumns } from "./bodies.ts";
import { dropTo, isRuled, isRuledAcross, type Frame } from "./frame.ts";

/** The lines above a table's first record that belong to it. */
export interface Top {
  headings: Line[];
  /** Between the headings and the record: a section's name, the start of its label, a row without figures. */
  lead: Line[];
}

const MAX_HEADING_LINES = 16;
const MAX_LEAD_LINES = 5;
/** Between the baselines of two heading lines, as a multiple of the font's size. */
const MAX_HEADING_GAP = 2.6;

/** How many of the first lines are headings although they hold figures, as "Age | 25 | 30 | 35" does. */
export function countFigureHeadings(body: readonly Line[]): number {
  const records = body.filter(isRecord);
  const count = records.findIndex((line, index) => !namesWithFigures(line, records.slice(index + 1)));
  const first = records[count];
  return first && count > 0 ? body.indexOf(first) : 0;
}

function namesWithFigures(line: Line, below: readonly Line[]): boolean {
  if (below.length === 0) return false;
  const figures = below.slice(0, 12).flatMap(figuresOf);
  if (namesColumns(line, figures) || isNumbering(line.cells.map(({ text }) => text))) return true;
  const [first] = line.cells;
  const lacksLabel = first !== undefined && below.every(({ cells: [label] }) => label && label.right < first.left);
  const values = line.cells.slice(lacksLabel ? 0 : 1).map(({ text }) => text);
  const isBand = (text: string): boolean => /\d\s?[-–+]|[<>≤≥]/.test(text);
  const numbers = values.filter(isValue).map((text) => Number(/\d+(\.\d+)?/.exec(text.replaceAll(",", ""))?.[0]));
  const rises = numbers.length > 1 && numbers.every((number, index) => number >= (numbers[index - 1] ?? 0));
  const areBands =
    values.filter(isBand).length > values.length / 2 &&
    figures.filter(({ text }) => isBand(text)).length < figures.length / 4;
  const standsOut = line.bold && below.filter(({ bold }) => bold).length < below.length / 2;
  return (
    areBands ||
    (rises &&
      (lacksLabel ||
        (standsOut &&
          numbers.length > 2 &&
          numbers.every(Number.isInteger) &&
          !/total/i.test(line.text) &&
          new Set(numbers.slice(1).map((number, index) => number - (numbers[index] ?? 0))).size === 1)))
  );
}

/** "(1) (2) (3)" under the headings of a statistical table. */
export function isNumbering(cells: readonly string[]): boolean {
  const numbers = cells.map((text) => Number(/^[([]?(\d\d?)[)\]]?$/.exec(text)?.[1]));
  return cells.length > 2 && numbers.every((number, index) => number === index + 1);
}

/** Goes up from the first record until a caption, prose or white space. */
export function topOf(above: readonly Line[], record: Line, frame: Frame): Top {
  const top: Top = { headings: [], lead: [] };
  let pending: Line[] = [];
  let below = record;
  for (const line of above.toReversed()) {
    const isStarted = top.headings.length > 0;
    const namesAll = line.cells.length >= Math.max(3, frame.columns.length - 3);
    const maxGap = isStarted
      ? Math.max(MAX_HEADING_GAP, line.cells.length > 1 ? MAX_ROW_GAP : 0)
      : namesAll
        ? MAX_EVEN_GAP
        : MAX_ROW_GAP;
    if (dropTo(below, line) > maxGap && !areBoxed(line, below, frame)) break;
    if (isStarted && isAboveTable(line, below, top.headings, frame)) break;
    if (CAPTION.test(line.text) || (line.cells.length === 1 && line.size > record.size * LARGER ** 2)) break;
    if (top.headings.length === MAX_HEADING_LINES || pending.length > MAX_LEAD_LINES) break;
    const kind = kindOf(line, frame, isStarted);
    if (kind === "prose") break;
    if (kind === "label") {
      pending.unshift(line);
    } else {
      if (isStarted) top.headings.unshift(...pending);
      else top.lead = pending;
      top.headings.unshift(line);
      pending = [];
    }
    below = line;
  }
  // "(Per cent)" above the headings is said of the whole table.
  if (top.headings.length > 1 && top.headings[0]?.cells.length === 1 && /^\(.*\)$/.test(top.headings[0].text))
    top.headings.shift();
  const [last, highest] = [pending.at(-1), top.headings[0] ?? record];
  if (last && /^\p{Ll}/u.test(highest.text) && dropTo(highest, last) < 1.5 && !/[.:]$/.test(last.text)) {
    (highest === record ? top.lead : top.headings).unshift(last);
  }
  return withRuledLead(top, record, frame);
}

function kindOf(line: Line, frame: Frame, isStarted: boolean): "label" | "heading" | "prose" {
  const { values, labels, columns } = frame;
  const cells = line.cells.filter((cell) => cell.left < frame.right + 4 * line.size);
  const [first, second] = cells;
  if (!first) return "label";
  if (
    second &&
    !isStarted &&
    first.right <= values.left &&
    second.left > values.right &&
    cells.length === 2 &&
    first.bold &&
    !second.bold
  )
    return "label";
  if (line.right <= values.left && (!second || !isStarted) && first.left < labels.right) return "label";
  const startsInLabels = first.left < Math.min(labels.right, values.left - 4 * line.size);
  if (second) return startsInLabels && first.right > values.right && first.words.length > 6 ? "prose" : "heading";
  if (isScaleNote(line.text)) return isStarted ? "prose" : "label";
  if (isStarted)
    return startsInLabels || (isCentred(line, frame) && line.words.length > 3) || line.words.length > 10
      ? "prose"
      : "heading";
  if (/[.!?。]$/.test(line.text) && startsInLabels) return "prose";
  const reached = columns.filter((column) => overlaps(column, line));
  return startsInLabels || (reached.length !== 1 && columns.length > 2) || isFigure(line.text) ? "label" : "heading";
}

/** Whether a line stands above the table's top rule, and is no row of names for groups of columns. */
function isAboveTable(line: Line, below: Line, headings: readonly Line[], { columns, values, rules }: Frame): boolean {
  const isComplete = headings.flatMap(({ cells }) => cells).length >= columns.length / 2;
  const isRuledOff = [columns[0], values, columns.at(-1)].every(
    (column) => column && isRuled(line, below, column, rules),
  );
  return (
    isComplete && isRuledOff && (line.left < values.left - 4 * line.size || line.words.length > line.cells.length * 6)
  );
}

function isCentred(line: Line, frame: Frame): boolean {
  return Math.abs(middleOf(line) - middleOf(frame)) < 1.5 * line.size;
}

/** Whether one of the table's upright rules runs past both lines. */
function areBoxed(line: Line, below: Line, frame: Frame): boolean {
  return frame.rules.down.some(
    (rule) => overlaps(rule, frame) && rule.top < line.y && rule.bottom > below.y - 2 * below.size,
  );
}

/** A rule under the headings shows that the lines above it are headings too, such as the low name of the labels. */
function withRuledLead({ headings, lead }: Top, record: Line, frame: Frame): Top {
  const lines = [...headings.slice(-1), ...lead, record];
  const ruled = lines.findIndex((line, index) => isRuledAcross(line, lines[index + 1] ?? line, frame));
  const isClose = (line: Line, index: number): boolean =>
    dropTo(line, lines[index] ?? line) < 1.3 && !line.text.endsWith(":");
  const count = headings.length > 0 && ruled > 0 && lead.slice(0, ruled).every(isClose) ? ruled : 0;
  return { headings: [...headings, ...lead.slice(0, count)], lead: lead.slice(count) };
}
