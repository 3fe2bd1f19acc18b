import { isFigure, isYear, looksLikeHeader } from "../../tables/cells.ts";
import { lastOf, overlaps, type Run } from "../geometry.ts";
import { isValue, type Line, type Phrase } from "../lines.ts";
import { dropTo } from "./frame.ts";

// Distances between baselines, as multiples of the font's size.
export const MAX_ROW_GAP = 3.3;
/** Between rows that are alike in every other way. */
export const MAX_EVEN_GAP = 5;
/** Between two records: wrapped cells and the names of sections. */
const MAX_LINES_BETWEEN = 8;
/** How many records show where a table's figures stand. */
const RECENT = 12;
export const CAPTION =
  /^(table|tab\.|figure|fig\.|chart|exhibit|tabelle|tableau|tabla|cuadro|таблица|[表图図])[\s:]*[\dA-Z]/iu;
const NOTE = /^(sources?|notes?|quelle)\s*[:.]/i;

/** A line with figures after its first cell, as opposed to years or periods that name columns. */
export function isRecord({ cells }: Line): boolean {
  const values = cells.slice(1).map(({ text }) => text);
  return values.some(isFigure)
    ? !looksLikeHeader(values)
    : values.length > 1 && values.every((text) => isValue(text) && !isYear(text) && text !== "#");
}

/** Each run of lines from a table's first record to its last. */
export function bodiesOf(lines: readonly Line[]): Run<Line>[] {
  const bodies: Run<Line>[] = [];
  let records: Line[] = [];
  let between: Line[] = [];
  for (const line of lines) {
    if (!isRecord(line)) {
      between.push(line);
      continue;
    }
    const body = bodies.at(-1);
    if (body && continues(body, records, between, line)) {
      body.push(...between, line);
      records = [...records.slice(-RECENT), line];
    } else {
      bodies.push([line]);
      records = [line];
    }
    between = [];
  }
  return bodies;
}

function continues(body: Run<Line>, records: readonly Line[], between: readonly Line[], record: Line): boolean {
  const last = lastOf(body);
  const figures = records.flatMap(figuresOf);
  const own = figuresOf(record);
  const aligned = own.filter((cell) => figures.some((other) => overlaps(cell, other)));
  const isAlike = aligned.length === own.length && record.cells.length === last.cells.length;
  const pitch = (last.y - (body.at(-2)?.y ?? -Infinity)) / last.size;
  const maxGap =
    isAlike && between.length === 0 ? Math.max(MAX_ROW_GAP, Math.min(MAX_EVEN_GAP, pitch * 1.5)) : MAX_ROW_GAP;
  const isNear = [...between, record].every((line, index) => dropTo(line, between[index - 1] ?? last) <= maxGap);
  if (!isNear || between.length > MAX_LINES_BETWEEN) return false;
  if (between.length > 0 && aligned.length < own.length / 2) return false;
  if (namesColumns(record, figures) && records.length > 1) return false;
  return between.every((line) => fitsBetween(line, [...figures, ...own]));
}

/** Whether a line may be a wrapped cell, a section's name or a row without figures. */
function fitsBetween(line: Line, figures: readonly Phrase[]): boolean {
  const [first, second] = line.cells;
  if (CAPTION.test(line.text) || NOTE.test(line.text)) return false;
  if (first && !second) return !figures.some((cell) => overlaps(cell, first)) || !/[.!?。]$/.test(line.text);
  return !namesColumns(line, figures);
}

/** Whether a line has names, or a series of years, where others have figures. */
export function namesColumns({ cells }: Line, figures: readonly Phrase[]): boolean {
  const over = cells.filter(
    (cell, index) =>
      (index > 0 || cells.length < 3 || !isValue(cell.text)) && figures.some((other) => overlaps(cell, other)),
  );
  const texts = over.map(({ text }) => text);
  const words = texts.filter((text) => !isValue(text) && !/^[\p{Sc}(<>~+−-]*\d[\d.,]*\s?\S{0,4}$/u.test(text));
  const isSeries = texts.length > 1 && texts.every((text) => /\d{4}/.test(text)) && looksLikeHeader(texts);
  const isOneRemark =
    new Set(words).size === 1 &&
    over[0] !== cells[0] &&
    !isValue(cells[0]?.text ?? "") &&
    /^\p{Ll}/u.test(words[0] ?? "");
  return (
    isSeries ||
    (words.length > 0 &&
      words.length >= texts.length / 2 &&
      !isOneRemark &&
      (words.length > 1 || !texts.some(isFigure)))
  );
}

export function figuresOf({ cells }: Line): Phrase[] {
  return cells.slice(1).filter(({ text }) => isValue(text));
}
