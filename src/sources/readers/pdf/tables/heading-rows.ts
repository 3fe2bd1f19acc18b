import { isYear } from "../../tables/cells.ts";
import type { Row } from "../../tables/table.ts";
import { joinLines } from "../../text/plain-text.ts";
import { extentOf, fromLeft, gapBetween, overlaps, runsOf, type Extent } from "../geometry.ts";
import type { Line, Phrase } from "../lines.ts";
import { UNFINISHED } from "./body-rows.ts";
import { columnsAt } from "./columns.ts";
import { isRuled, type Frame } from "./frame.ts";
import { placesByOrder, placesOf, type Beneath, type Place } from "./heading-places.ts";

interface Heading {
  /** Its highest line. */
  cell: Phrase;
  text: string;
  columns: Place;
}

// Distances, as multiples of the font's size.
/** Between the baselines of two levels of headings. */
const OWN_LEVEL = 1.5;
/** Lines that are closer stand beside each other, where headings of uneven height are centred. */
const FULL_LINE = 0.9;
/** Wider than justified text stretches a space in a narrow cell. */
const APART = 3;
/** With more lines than this, some are surely wrapped. */
const MAX_LEVELS = 3;
const PERIOD_END = /\b(ended|ending|as of|at) \p{L}+ \d\d?,?$/iu;

/** Adds the columns that have a heading and nothing under it, so that their headings name no neighbour. */
export function withEmptyColumns(columns: readonly Extent[], headings: readonly Line[]): Extent[] {
  const all = [...columns];
  const lower: Phrase[] = [];
  for (const line of headings.toReversed()) {
    const isNamed = (column: Extent): boolean => line.cells.some((cell) => overlaps(cell, column));
    const strays = line.cells.filter((cell) => ![...all, ...lower].some((other) => overlaps(cell, other)));
    for (const cell of placesByOrder(line, all) ? [] : strays) {
      const neighbours = [all.findLast(({ right }) => right <= cell.left), all.find(({ left }) => left >= cell.right)];
      if (neighbours.every((column) => !column || isNamed(column))) all.push({ left: cell.left, right: cell.right });
      all.sort(fromLeft);
    }
    lower.push(...line.cells);
  }
  return all;
}

/**
 * A row for each level of headings, with the lines of a wrapped heading joined. The columns are in doubt when two
 * headings that stand apart fall to the same one.
 */
export function headingRows(lines: readonly Line[], frame: Frame): { rows: Row[]; doubt: boolean } {
  const reach = [...frame.columns];
  const levels: Heading[][] = [];
  let doubt = false;
  for (const line of lines.toReversed()) {
    const lower = levels.flat();
    const beneath = beneathOf(line, lower, frame);
    const places = placesOf(line, reach, frame, beneath);
    const level: Heading[] = [];
    for (const [index, cell] of line.cells.entries()) {
      const columns = places[index]?.length ? places[index] : columnsAt(cell, reach).slice(0, 1);
      const [column = 0] = columns;
      const [beside, below] = [headingOver(column, level), headingOver(column, lower)];
      const isSingle = columns.length === 1;
      const isRepeated = line.cells.some((other) => other !== cell && other.text === cell.text);
      const isWrapped = (isRepeated || lines.length > MAX_LEVELS) && !beneath.isOwnLevel(cell);
      if (beside) {
        doubt ||= column > 0 && gapBetween(beside.cell, cell) > APART * cell.size;
        beside.text += ` ${cell.text}`;
      } else if (
        isSingle &&
        below?.columns.length === 1 &&
        (column === 0 || isWrapped || beneath.goesOn(cell, columns))
      ) {
        Object.assign(below, { cell, text: joinLines([cell.text, below.text], () => true) });
      } else {
        // Alone in a row, the labels' heading would read as the name of a section.
        (column === 0 && isSingle ? (levels.at(-1) ?? level) : level).push({ cell, text: cell.text, columns });
      }
      if (isSingle && reach.every((other, at) => at === column || !overlaps(other, cell))) {
        reach[column] = extentOf([reach[column] ?? cell, cell]);
      }
    }
    if (level.length > 0) levels.unshift(level);
  }
  return { rows: withPeriod(levels).map((level) => rowOf(level, reach.length)), doubt };
}

function headingOver(column: number, headings: readonly Heading[]): Heading | undefined {
  return headings.find(({ columns }) => columns.includes(column));
}

function beneathOf(line: Line, lower: readonly Heading[], { rules }: Frame): Beneath {
  return {
    isNamed: (column) => (headingOver(column, lower)?.cell.y ?? -Infinity) - line.y > FULL_LINE * line.size,
    goesOn(cell, [column = 0, second]) {
      const [{ text }, under] = [cell, headingOver(column, lower)];
      if (second !== undefined || PERIOD_END.test(text) || (under && isRuled(cell, under.cell, cell, rules)))
        return false;
      const next = under?.text ?? "";
      // A name that recurs, as "no." may under each group, is whole.
      return (
        UNFINISHED.test(text) || (/^\p{Ll}/u.test(next) && lower.filter((each) => each.text === next).length === 1)
      );
    },
    isOwnLevel(cell) {
      const under = lower.find((other) => overlaps(cell, other.cell))?.cell;
      if (!under || /^[\p{Ll}(]/u.test(under.text)) return !under && lower.length > 0;
      return under.bold !== cell.bold || under.y - cell.y > OWN_LEVEL * cell.size || isRuled(cell, under, cell, rules);
    },
  };
}

/** "Year ended December 31," goes on in each year under it or beside it, wherever it is set. */
function withPeriod(levels: readonly Heading[][]): readonly Heading[][] {
  const all = levels.flat();
  const years = all.flatMap(({ text, columns }) => (columns.length === 1 && isYear(text) ? columns : []));
  const [period, second] = all.filter(({ text }) => PERIOD_END.test(text));
  const columns = runsOf(
    years.sort((a, b) => a - b),
    (last, column) => column === last + 1,
  ).find((run) => period?.columns.every((column) => column === 0 || run.includes(column)));
  if (!period || second || !columns) return levels;
  const rest = levels.map((level) => level.filter((each) => each !== period));
  return [[{ ...period, columns }], ...rest].filter(({ length }) => length > 0);
}

function rowOf(level: readonly Heading[], width: number): Row {
  return {
    cells: Array.from({ length: width }, (_, column) => level.find(({ columns }) => columns[0] === column)?.text ?? ""),
    spans: level.flatMap(({ columns: [column = 0, ...rest] }) =>
      rest.length > 0 ? { column, columns: rest.length + 1 } : [],
    ),
    heading: true,
  };
}
