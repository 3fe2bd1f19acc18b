import { isFigure } from "../../tables/cells.ts";
import { extentOf, gapBetween, overlaps, runsOf, type Extent, type Run } from "../geometry.ts";
import { linesOf, rowsOf } from "../lines.ts";
import type { Word } from "../words.ts";
import { isRecord } from "./records.ts";

// Distances, as multiples of the font's size.
const MAX_WORD_GAP = 1.5;
const MAX_LEADING = 2.2;
const MIN_PROSE_WIDTH = 8;
const MIN_PROSE_LINES = 3;

interface Drawn extends Extent {
  words: Run<Word>;
  y: number;
  size: number;
}

/** Parts a page where prose or a chart stands beside a table, since their lines share baselines and would read as one row. */
export function panesOf(words: readonly Word[]): Word[][] {
  const lines = linesOf(words).map((line) => ({ ...extentOf(line), words: line, y: line[0].y, size: line[0].size }));
  const panes: Word[][] = [];
  let rest = lines;
  for (const paragraph of [...runsOf(lines, flowsOn).filter(isProse), ...runsOf(lines, stacksOn).filter(isAxis)]) {
    if (!rest.includes(paragraph[0]) || !hasTableBeside(paragraph, rest)) continue;
    const { left, right } = isProse(paragraph)
      ? extentOf(paragraph)
      : { left: paragraph[0].left - paragraph[0].size, right: Infinity };
    const isWithin = (line: Drawn): boolean => line.left > left - 2 * line.size && line.right < right + line.size;
    const stretches = runsOf(rest, (last, line) => isWithin(last) === isWithin(line));
    const pane = new Set(stretches.find((stretch) => stretch.includes(paragraph[0])));
    panes.push([...pane].flatMap((line) => line.words));
    rest = rest.filter((line) => !pane.has(line));
  }
  return [...panes, rest.flatMap((line) => line.words)];
}

function flowsOn(last: Drawn, line: Drawn): boolean {
  const drop = (line.y - last.y) / line.size;
  return drop > 0 && drop < MAX_LEADING && overlaps(last, line) && isUnbroken(last) && isUnbroken(line);
}

function isUnbroken({ words, size }: Drawn): boolean {
  return runsOf(words, (last, word) => gapBetween(last, word) < size * MAX_WORD_GAP).length === 1;
}

/** The lines of a paragraph start in mid-sentence. A column of labels starts each with a capital. */
function isProse(lines: Run<Drawn>): boolean {
  const { left, right } = extentOf(lines);
  const goingOn = lines.filter(({ words }) => /^[\p{Ll}\p{Lo}]/u.test(words[0].text) && words.length > 2);
  return (
    lines.length >= MIN_PROSE_LINES &&
    right - left > MIN_PROSE_WIDTH * lines[0].size &&
    goingOn.length > lines.length / 3
  );
}

function stacksOn(last: Drawn, line: Drawn): boolean {
  return overlaps(last, line) && [last, line].every(({ words }) => words.length === 1 && isFigure(words[0].text));
}

/** The scale beside a chart falls in even steps. */
function isAxis(lines: Run<Drawn>): boolean {
  const numbers = lines
    .toSorted((one, other) => one.y - other.y)
    .map(({ words }) => Number(words[0].text.replace(/[^\d.-]/g, "")));
  const steps = numbers.slice(1).map((number, index) => (numbers[index] ?? 0) - number);
  const [first = 0] = steps;
  return steps.length > 3 && first > 0 && steps.every((step) => Math.abs(step / first - 1) < 0.001);
}

function hasTableBeside(paragraph: Run<Drawn>, lines: readonly Drawn[]): boolean {
  const [extent, ys] = [extentOf(paragraph), paragraph.map(({ y }) => y)];
  const [top, bottom] = [Math.min(...ys), Math.max(...ys)];
  const beside = lines.filter(
    (line) => line.y > top - line.size && line.y < bottom + line.size && !overlaps(line, extent),
  );
  return (
    rowsOf(
      beside.flatMap(({ words }) => words),
      [],
    ).filter(isRecord).length > 1
  );
}
