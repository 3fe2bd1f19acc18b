import { isYear } from "../../tables/cells.ts";
import { leastBy, type Run } from "../geometry.ts";
import { isValue, type Line } from "../lines.ts";
import { dropTo, isRuled, type Frame } from "./frame.ts";
import type { Top } from "./heading-lines.ts";

/** The lines of one heading are closer than this multiple of the font's size. */
const WRAPPED = 1.4;
/** As in "$10.9 billion to $11 billion". */
const AMOUNT = /^\p{Sc} ?[1-9]|^\d[\d.]*% (to|-|–) /u;

/**
 * Takes the rows of words out of the lines above a table's first figures. A wrong name would pass for evidence, so lines
 * that may as well be rows name nothing.
 */
export function withoutWordRows({ headings, lead }: Top, body: Run<Line>, before: Line | undefined, frame: Frame): Top {
  const [first] = headings;
  if (!first) return { headings, lead };
  const labels = frame.columns[0] ?? frame;
  const isLabelled = (line: Line): boolean =>
    line.left < labels.right && line.cells.length > 1 && /^[\p{Lu}\p{Lo}]/u.test(line.text);
  const isRowLike = (line: Line): boolean =>
    isLabelled(line) && isSameType(line, body[0]) && !line.cells.some(({ text }) => isYear(text));
  const split = (count: number): Top => ({
    headings: headings.slice(0, count),
    lead: [...headings.slice(count), ...lead],
  });

  const start = headings.findIndex(isRowLike);
  const row = headings[start];
  if (!row) return { headings, lead };
  const isMarked = headings
    .slice(0, start)
    .some(
      (line) =>
        line.cells.length >= Math.max(row.cells.length, frame.columns.length) - 1 &&
        (!isSameType(line, row) || dropTo(row, headings[start - 1] ?? row) > WRAPPED),
    );
  const last = headings.at(-1) ?? first;
  const isRuledOff =
    isRuled(last, lead[0] ?? body[0], frame.values, frame.rules) &&
    !(body[1] && isRuled(body[0], body[1], frame.values, frame.rules));
  if (row.cells.slice(1).some(({ text }) => AMOUNT.test(text))) return split(start);
  if (isRuledOff) return { headings, lead };
  if (isMarked && frame.columns.length > 2) return split(start);
  const rows = headings.filter(isRowLike);
  const areApart = rows.slice(1).some((line, index) => dropTo(line, rows[index] ?? line) > WRAPPED) || rows.length > 3;
  const followsRows =
    start === 0 && before !== undefined && dropTo(first, before) < 1.2 * dropTo(body[1] ?? body[0], body[0]);
  return areApart || followsRows || (start === 0 && isFactList(row, body)) ? split(0) : { headings, lead };
}

/** By the longest word after the first cell, since a row's label may be bold. */
function isSameType(one: Line, other: Line): boolean {
  const [own, others] = [one, other].map((line) =>
    leastBy(
      line.cells.slice(1).flatMap(({ words }) => words),
      ({ text }) => -text.length,
    ),
  );
  return own?.bold === others?.bold && Math.abs((own?.size ?? 0) - (others?.size ?? 0)) < 0.5;
}

/** "Tenant | Ann Lee" above "Rent | 1,450" is the first of a list of facts, alone or beside another list. */
function isFactList({ cells }: Line, body: Run<Line>): boolean {
  const alternates = (line: Line): boolean =>
    line.cells.length === cells.length && line.cells.every(({ text }, index) => isValue(text) === (index % 2 === 1));
  return cells.length % 2 === 0 && body.slice(0, 2).every(alternates) && body.length < 6;
}
