import { isScaleNote } from "../../tables/cells.ts";
import type { Rules } from "../drawings.ts";
import { lastOf, type Extent, type Run } from "../geometry.ts";
import type { Line } from "../lines.ts";
import { bodiesOf } from "./bodies.ts";
import { bodyRows, tailOf } from "./body-rows.ts";
import { columnsOf, partedAt, withoutStrays } from "./columns.ts";
import { fitsColumns, type FoundTable } from "./found-table.ts";
import { frameOf } from "./frame.ts";
import { topOf } from "./heading-lines.ts";
import { headingRows, withEmptyColumns } from "./heading-rows.ts";
import { countFigureHeadings, isNumbering, isRecord } from "./records.ts";
import { withoutWordRows } from "./word-rows.ts";

/** The tables that show in figures which line up, from the top of the page down. */
export function alignedTables(lines: readonly Line[], rules: Rules, open: readonly Extent[] | undefined): FoundTable[] {
  const tables: FoundTable[] = [];
  const bodies = bodiesOf(lines);
  let free = 0;
  for (const [index, body] of bodies.entries()) {
    const next = bodies[index + 1]?.[0];
    const start = lines.indexOf(body[0]) + countFigureHeadings(body);
    const end = lines.indexOf(lastOf(body)) + 1;
    const [first, ...rest] = lines.slice(start, end);
    const around = {
      above: lines.slice(free, start),
      below: lines.slice(end, next && lines.indexOf(next)),
      before: lines[free - 1],
    };
    const table = first && tableOf([first, ...rest], around, rules, tables.length === 0 ? open : undefined);
    if (!table) continue;
    tables.push(table);
    const taken = new Set(table.words);
    free = lines.findLastIndex(({ words }) => taken.has(words[0])) + 1;
  }
  return tables;
}

interface Around {
  above: Line[];
  below: Line[];
  /** The last line of the table before. */
  before: Line | undefined;
}

function tableOf(
  body: Run<Line>,
  around: Around,
  rules: Rules,
  open: readonly Extent[] | undefined,
): FoundTable | undefined {
  const records = body.filter(isRecord);
  const rough = frameOf(columnsOf(records), records, rules);
  if (!rough) return undefined;
  const { headings, lead } = withoutWordRows(topOf(around.above, body[0], rough), body, around.before, rough);
  const runsOn = headings.length === 0 && fitsColumns(rough.columns, open);
  if (records.length < 2 && !runsOn && !headings.some(({ cells }) => cells.length > 1)) return undefined;

  const corner = headings
    .flatMap(({ cells }) => cells)
    .find(({ text, left }) => left < (rough.columns[0]?.right ?? 0) && isScaleNote(text));
  const names = headings
    .map((line) => ({ ...line, cells: line.cells.filter((cell) => cell !== corner) }))
    .filter((line) => !isNumbering(line.cells.map(({ text }) => text)))
    .map((line) => partedAt(rough.columns, line));
  const columns = runsOn
    ? columnsOf(records, open)
    : withEmptyColumns(withoutStrays(rough.columns, [...names, ...records]), names);
  const frame = frameOf(columns, records, rules) ?? rough;
  const tail = tailOf(body, around.below, frame);
  const units = lead.find((line) => line.cells.length === 1 && isScaleNote(line.text));
  const lines = [...lead.filter((line) => line !== units), ...body, ...tail].map((line) =>
    line.cells.length > 1 ? partedAt(frame.columns, line) : line,
  );
  const top = headingRows(names, frame);
  return {
    rows: [...top.rows, ...bodyRows(lines, frame).map((row) => (top.doubt ? { ...row, doubt: true } : row))],
    units: (units ?? corner)?.text,
    headings: "marked",
    runsOn,
    columns: frame.columns,
    words: [...headings, ...lead, ...body, ...tail].flatMap(({ words }) => words),
  };
}
