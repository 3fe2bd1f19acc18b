import type { Figure } from "../figures/figure.ts";
import type { ParsedText } from "../text/parsed-text.ts";
import type { TextSpan } from "../text/tokens.ts";
import { barredFields, firstDigit, namedFields, onlyFigure } from "./fields.ts";
import { isYear, labelOf, type Label } from "./labels.ts";
import { seriesInProse } from "./prose-series.ts";

export interface Cell {
  figure: Figure;
  row: Row;
  /** Nothing where the row's cells cannot be lined up with headings. */
  column?: Label;
}

export interface Row {
  /** The row's cells that hold names and not figures. */
  labels: Label[];
  cells: Cell[];
  /** The rows that it stands among, itself included. */
  table: Row[];
  /** False for a series of years in a sentence. */
  isTabular: boolean;
}

/** A longer text in a cell is a remark, and no name for its row. */
const MAX_LABEL_CHARS = 150;
/** A line without cells is a heading inside its table, and a longer one is prose that ends the table. */
const MAX_HEADING_CHARS = 80;

interface Tables {
  rows: Row[];
  cells: Map<Figure, Cell>;
  /** The figures on the lines of a table that are in no cell. */
  inLabels: Set<Figure>;
}

const found = new WeakMap<ParsedText, Tables>();

/** The rows of a source's tables, written as `Column: value; …` or with bars or tabs, and its series of years in prose. */
export function rowsOf(source: ParsedText): Row[] {
  return tablesOf(source).rows;
}

export function cellOf(source: ParsedText, figure: Figure): Cell | undefined {
  return tablesOf(source).cells.get(figure);
}

/** Whether a figure is part of the name of a row or a column. */
export function isInLabel(source: ParsedText, figure: Figure): boolean {
  return tablesOf(source).inLabels.has(figure);
}

function tablesOf(source: ParsedText): Tables {
  const known = found.get(source);
  if (known) return known;
  const { rows: tabular, lines } = findRows(source);
  const rows = [...seriesInProse(source), ...tabular];
  const cells = new Map(rows.flatMap((row) => row.cells.map((cell) => [cell.figure, cell] as const)));
  let line = 0;
  const inLabels = source.figures
    .toSorted((a, b) => a.start - b.start)
    .filter((figure) => {
      while ((lines[line]?.end ?? Infinity) <= figure.start) line += 1;
      return figure.start >= (lines[line]?.start ?? Infinity) && !cells.has(figure);
    });
  const tables = { rows, cells, inLabels: new Set(inLabels) };
  found.set(source, tables);
  return tables;
}

/** The rows that hold figures, and the lines that those rows and their headings are written on. */
function findRows({ text, figures }: ParsedText): { rows: Row[]; lines: TextSpan[] } {
  const numbers = new Map(
    figures
      .filter(mayBeValue)
      .toReversed()
      .map((figure) => [firstDigit(text, figure), figure]),
  );
  // One object for each name, so that rows can tell that they share a column.
  const labels = new Map<string, Label>();
  const label = (name: string): Label => {
    const made = labels.get(name) ?? labelOf(name);
    labels.set(name, made);
    return made;
  };
  const textOf = ({ start, end }: TextSpan): string => text.slice(start, end).trim();

  const rows: Row[] = [];
  const lines: TextSpan[] = [];
  let table: Row[] = [];
  let headings: Label[] = [];
  for (const { 0: line, index } of text.matchAll(/[^\n]+/g)) {
    const hasBars = /\S\t|\|/.test(line);
    const fields = hasBars ? barredFields(line, index) : namedFields(line, index);
    const values = fields.map((field) => onlyFigure(text, field, numbers));
    const isHeadings = hasBars && fields.length > 1 && !values.some(Boolean) && /[\p{L}\p{N}]/u.test(line);
    if (isHeadings) [table, headings] = [[], fields.map(textOf).map(label)];
    else if (fields.length === 0 && line.length > MAX_HEADING_CHARS) [table, headings] = [[], []];
    if (isHeadings || values.some(Boolean)) lines.push({ start: index, end: index + line.length });
    if (!values.some(Boolean)) continue;

    // "Revenue: 1,200" alone on a line is a row, and no column.
    const isPair = !hasBars && fields.length === 1;
    const columns = hasBars
      ? lineUp(headings, fields.length)
      : fields.map(({ name }) => (name && !isPair ? label(name) : undefined));
    const above = new Set(table.at(-1)?.cells.flatMap(({ column }) => column ?? []));
    if (!hasBars && above.size > 0 && !columns.some((column) => column && above.has(column))) table = [];

    // A first cell names its row even if it is a number, unless it stands under a year.
    const names = isPair
      ? [fields[0]?.name ?? ""]
      : fields.filter((_, at) => !values[at] || (at === 0 && !columns[0]?.years.length)).map(textOf);
    const rowLabels = names.filter((name) => name.length <= MAX_LABEL_CHARS && /[\p{L}\p{N}]/u.test(name)).map(label);
    const row: Row = { labels: rowLabels, cells: [], table, isTabular: true };
    row.cells = values.flatMap((figure, at) => (figure ? { figure, row, column: columns[at] } : []));
    table.push(row);
    rows.push(row);
  }
  return { rows, lines };
}

/** A recent year names a row or a column. Other numbers of four digits, such as 1040, are values. */
function mayBeValue({ kind, form, written }: Figure): boolean {
  return form === "digits" && (kind === "amount" || (kind === "year" && !isYear(written)));
}

/** A heading for each of a row's cells. The corner may have none, and a row may leave the columns of changes empty. */
function lineUp(headings: readonly Label[], width: number): (Label | undefined)[] {
  if (headings.length === width && !headings[0]?.years.length) return [...headings];
  const periods = headings.filter(({ years }) => years.length > 0);
  if (periods.length === width - 1) return [undefined, ...periods];
  return headings.length === width - 1 && periods.length === 0 ? [undefined, ...headings] : [];
}
