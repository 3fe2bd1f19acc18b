import { lastOf, overlaps, type Run } from "../geometry.ts";
import type { Line, Phrase } from "../lines.ts";
import { dropTo } from "./frame.ts";
import { isRecord, namesColumns, SAMPLE_RECORDS, valuesOf } from "./records.ts";

// Distances between baselines, as multiples of the font's size.
export const MAX_ROW_GAP = 3.3;
/** Between lines whose several columns match. */
export const MAX_MATCHING_GAP = 5;
/** How much further apart than the last two a table's next rows may be. */
const UNEVEN = 1.5;
/** Between two records: wrapped cells and the names of sections. */
const MAX_LINES_BETWEEN = 12;
export const CAPTION =
  /^(table|tab\.|figure|fig\.|chart|exhibit|tabelle|tableau|tabla|cuadro|таблица|[表图図])[\s:]*(\d|[A-Z]{1,4}\b[-.\d:])/iu;
const NOTE = /^(sources?|notes?|quelle)\s*[:.]/i;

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
      records = [...records.slice(-SAMPLE_RECORDS), line];
    } else {
      bodies.push([line]);
      records = [line];
    }
    between = [];
  }
  return bodies.filter((body, index) => !headsNext(body, bodies[index + 1]));
}

/** Whether a body is only the next one's headings, in which a figure stands alone, as the "3" of a wrapped "Level 3". */
function headsNext(body: Run<Line>, next: Run<Line> | undefined): boolean {
  if (!next || body.length > 2 || dropTo(next[0], lastOf(body)) > MAX_MATCHING_GAP) return false;
  return body.every((line) => namesColumns(line, valuesOf(next[0])));
}

function continues(body: Run<Line>, records: readonly Line[], between: readonly Line[], record: Line): boolean {
  if (between.length > MAX_LINES_BETWEEN) return false;
  const [last, beforeLast] = [lastOf(body), body.at(-2)];
  const [values, own] = [records.flatMap(valuesOf), valuesOf(record)];
  const aligned = own.filter((cell) => values.some((other) => overlaps(cell, other)));
  const matches = aligned.length === own.length && record.cells.length === last.cells.length;
  const pitch = beforeLast ? dropTo(last, beforeLast) : Infinity;
  const maxGap =
    matches && (own.length > 1 || (between.length === 0 && pitch * UNEVEN > MAX_ROW_GAP))
      ? MAX_MATCHING_GAP
      : MAX_ROW_GAP;
  if ([...between, record].some((line, index) => dropTo(line, between[index - 1] ?? last) > maxGap)) return false;
  if (between.length > 0 && aligned.length < own.length / 2) return false;
  if (records.length > 1 && namesColumns(record, values)) return false;
  return between.every((line) => fitsBetween(line, [...values, ...own]));
}

/** Whether a line may be a wrapped cell, a section's name or a row without figures. */
function fitsBetween(line: Line, values: readonly Phrase[]): boolean {
  if (CAPTION.test(line.text) || NOTE.test(line.text)) return false;
  if (line.cells.length > 1) return !namesColumns(line, values);
  return !endsSentence(line) || !values.some((cell) => overlaps(cell, line));
}

export function endsSentence({ text }: Line): boolean {
  return /[.!?。]$/.test(text);
}
