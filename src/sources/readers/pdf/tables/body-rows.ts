import { isFigure } from "../../tables/cells.ts";
import type { Row } from "../../tables/table.ts";
import { joinLines } from "../../text/plain-text.ts";
import { lastOf, overlaps, runsOf, type Run } from "../geometry.ts";
import { isValue, type Line } from "../lines.ts";
import { columnsAt } from "./columns.ts";
import { dropTo, isRuled, isRuledAcross, type Frame } from "./frame.ts";

// Distances between baselines, as multiples of the font's size.
/** The lines of one cell are this close. */
const WRAPPED = 1.6;
/** Figures set midway between the two lines of their label are this close to each. */
const MIDWAY = 0.85;
/** The lines of a cell are closer than the table's rows by this factor, where the rows have padding. */
const CLOSER = 0.87;
export const UNFINISHED = /(\b(and|or|of|for|the|to|in|on|from|with|by|at|und|et|de|y)|[,&/–-])$/;

/** What a table's records show about how it is set. */
interface Setting {
  frame: Frame;
  /** The usual distance from a record to one that directly follows it. */
  pitch: number;
  hasRowRules: boolean;
  hasCapitals: boolean;
}

/** A row for each record, with the other lines of its wrapped cells, and for each line that stands alone. */
export function bodyRows(lines: readonly Line[], frame: Frame): Row[] {
  const shared = lines.filter((line, index) => spansTwo(line, lines[index - 1], lines[index + 1], frame));
  const sharedWith = (row: Run<Line>): Line[] =>
    shared.filter((line) => row.some((own) => Math.abs(dropTo(line, own)) < MIDWAY));
  const rows = groupRows(
    lines.filter((line) => !shared.includes(line)),
    frame,
  );
  const ends = sectionEnds(rows, frame);
  return rows.map((row) => ({ ...rowOf([...row, ...sharedWith(row)], frame), afterGap: ends.has(row) }));
}

/** The rows at which a section ends because its rows were indented and they are not. */
function sectionEnds(rows: readonly Run<Line>[], frame: Frame): Set<Run<Line>> {
  const ends = new Set<Run<Line>>();
  let indent: number | undefined;
  for (const [index, row] of rows.entries()) {
    const [{ left, size }] = row;
    const next = rows[index + 1]?.[0];
    if (!row.some((line) => holdsValues(line, frame))) {
      indent = next && next.left > left + size / 3 ? next.left : undefined;
    } else if (indent !== undefined && left < indent - size / 3) {
      ends.add(row);
      indent = undefined;
    }
  }
  return ends;
}

/** Whether a line stands midway between two records, in columns that both leave empty, and so belongs to both. */
function spansTwo(line: Line, above: Line | undefined, below: Line | undefined, frame: Frame): boolean {
  if (!above || !below || Math.max(dropTo(line, above), dropTo(below, line)) > MIDWAY) return false;
  const fillsGaps = ({ cells }: Line): boolean => !cells.some((cell) => line.cells.some((own) => overlaps(cell, own)));
  return [above, below].every(
    (other) =>
      other.cells.filter(({ text }) => isFigure(text)).length > 0 &&
      holdsValues(other, frame) &&
      fillsGaps(other) &&
      other.cells.length > 1,
  );
}

/** The lines under a table's last record that finish its cells. */
export function tailOf(body: Run<Line>, below: readonly Line[], frame: Frame): Line[] {
  const end = below.findIndex((line, index) => {
    const isInside =
      line.left > frame.left - line.size &&
      line.cells.every((cell) => frame.columns.filter((column) => overlaps(column, cell)).length === 1);
    return (
      !isInside ||
      dropTo(line, below[index - 1] ?? lastOf(body)) > WRAPPED ||
      isRuled(below[index - 1] ?? lastOf(body), line, line, frame.rules)
    );
  });
  const near = below.slice(0, end < 0 ? undefined : end);
  const row = groupRows([...body, ...near], frame).find((lines) => lines.includes(lastOf(body)));
  return near.filter((line) => row?.includes(line));
}

function groupRows(lines: readonly Line[], frame: Frame): Run<Line>[] {
  const setting = settingOf(lines, frame);
  const holds = (line: Line): boolean => holdsValues(line, frame);
  const next = new Map(lines.map((line, index) => [line, lines[index + 1]]));
  const parts = runsOf(
    lines,
    (last, line, row) => !holds(line) && holds(row[0]) && endsRow(last, line, next.get(line), setting),
  );
  const rows = runsOf(
    parts.reverse(),
    ([below], [line], row) => !holds(line) && row.some((part) => holds(part[0])) && startsRow(line, below, setting),
  );
  return rows.reverse().map((row) => row.reduce((later, part) => [...part, ...later]));
}

function settingOf(lines: readonly Line[], frame: Frame): Setting {
  const records = lines.filter((line) => holdsValues(line, frame));
  const drops = lines.slice(1).flatMap((line, index) => {
    const above = lines[index] ?? line;
    return holdsValues(line, frame) && holdsValues(above, frame) ? dropTo(line, above) : [];
  });
  const ruled = records.slice(1).filter((line, index) => isRuledAcross(records[index] ?? line, line, frame));
  return {
    frame,
    pitch: drops.toSorted((a, b) => a - b)[Math.floor(drops.length / 4)] ?? 0,
    hasRowRules: ruled.length > 0 && ruled.length >= (records.length - 1) * 0.8,
    hasCapitals: lines.filter(({ text }) => /^\p{Ll}/u.test(text)).length < lines.length * 0.7,
  };
}

function holdsValues({ cells }: Line, { values }: Frame): boolean {
  return cells.some((cell) => cell.right > values.left && isValue(cell.text));
}

/** Whether a line finishes the cells of the record above it. */
function endsRow(above: Line, line: Line, next: Line | undefined, setting: Setting): boolean {
  const { frame, pitch, hasRowRules } = setting;
  const drop = dropTo(line, above);
  if (isRuled(above, line, line, frame.rules) || line.text.endsWith(":")) return false;
  if (hasRowRules && drop < 2 * WRAPPED && (!next || isRuled(line, next, line, frame.rules)))
    return next !== undefined || drop < WRAPPED;
  if (drop > WRAPPED) return false;
  const dropToNext = next ? dropTo(next, line) : Infinity;
  if (drop < MIDWAY) return drop <= dropToNext + 0.1;
  if (
    line.cells.length > 1 &&
    line.cells.some(({ right }) => right > frame.values.left) &&
    line.left < frame.values.left &&
    !goesOn(above, line, setting)
  )
    return false;
  const isBesideLabels =
    line.left > frame.values.left &&
    frame.columns.filter((column) => overlaps(column, line)).length <= line.cells.length;
  return (
    goesOn(above, line, setting) ||
    ((isBesideLabels || drop < pitch * CLOSER || (next !== undefined && drop < dropToNext * CLOSER)) &&
      drop <= dropToNext &&
      isSameType(above, line))
  );
}

/** Whether a line starts the cells of the record below it. */
function startsRow(line: Line, below: Line, setting: Setting): boolean {
  const { frame, pitch, hasRowRules } = setting;
  const drop = dropTo(below, line);
  if (isRuled(line, below, line, frame.rules) || line.text.endsWith(":") || drop > WRAPPED) return false;
  if (drop < MIDWAY || goesOn(line, below, setting)) return true;
  if (!isSameType(line, below) || line.right > frame.values.left + line.size) return false;
  const { labels } = frame;
  const [word] = below.words;
  const isFull =
    line.words.length > 2 &&
    line.right + (word.right - word.left) > Math.max(labels.right, frame.values.left - 4 * line.size);
  return hasRowRules || below.left > labels.right || drop < pitch * CLOSER || isFull;
}

function goesOn(above: Line, line: Line, { hasCapitals }: Setting): boolean {
  const [cell] = line.cells;
  const start = cell && above.cells.find((each) => overlaps(each, cell));
  if (!cell || !start || isValue(start.text) || (isFigure(cell.text) && !UNFINISHED.test(start.text))) return false;
  return UNFINISHED.test(start.text) || (hasCapitals && /^(\p{Ll}(?![.)] )|\((?!\w\) ))/u.test(cell.text));
}

function isSameType(one: Line, other: Line): boolean {
  return one.words[0].bold === other.words[0].bold && Math.abs(one.words[0].size - other.words[0].size) < 0.5;
}

function rowOf(lines: Run<Line>, frame: Frame): Row {
  const { columns } = frame;
  const [first] = lines;
  if (
    lines.every(({ cells }) => cells.length === 1 && !isValue(cells[0]?.text ?? "")) &&
    (lines.length === 1 || first.left < frame.values.left)
  ) {
    const text = joinLines(
      lines.map((line) => line.text),
      () => true,
    );
    return {
      cells: columns.map((_, index) => (index === 0 ? text : "")),
      spans: [{ column: 0, columns: columns.length }],
    };
  }
  const pieces = columns.map((): string[] => []);
  const row: Row & Required<Pick<Row, "spans">> = { cells: [], spans: [] };
  for (const { cells } of lines) {
    const places = cells.map((cell) => columnsAt(cell, columns));
    for (const [index, { text }] of cells.entries()) {
      const own = places[index] ?? [];
      const free = own.filter((column) => places.every((place) => place === own || !place.includes(column)));
      const [column = 0, ...rest] = free.length > 0 ? free : own;
      if (isFigure(text) && !/^[([]/.test(text) && pieces[column]?.some(isFigure) && column > 0) row.doubt = true;
      if (rest.length > 0) row.spans.push({ column, columns: rest.length + 1 });
      pieces[column]?.push(text);
    }
  }
  return { ...row, cells: pieces.map((texts) => (row.doubt ? texts.join(" | ") : joinLines(texts, () => true))) };
}
