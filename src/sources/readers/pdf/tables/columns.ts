import { extentOf, fromLeft, gapBetween, leastBy, middleOf, overlaps, runsOf, type Extent } from "../geometry.ts";
import { isValue, phraseOf, type Line } from "../lines.ts";
import type { Word } from "../words.ts";

// Distances, as multiples of the font's size.
/** Wider than a space. */
const TIGHT_GAP = 0.38;
const ALIGNED = 0.15;

/** From the left. The fullest rows come first, so that a cell that spans columns cannot join them. */
export function columnsOf(records: readonly Line[], known: readonly Extent[] = []): Extent[] {
  const columns = known.map(({ left, right }) => ({ left, right }));
  for (const { cells } of records.toSorted((one, other) => other.cells.length - one.cells.length)) {
    for (const cell of cells) {
      const [column, second] = columns.filter((each) => overlaps(each, cell));
      if (!column) columns.push({ left: cell.left, right: cell.right });
      else if (!second) Object.assign(column, extentOf([column, cell]));
    }
  }
  return columns.sort(fromLeft);
}

/**
 * Joins neighbours that are one column set unevenly, such as a centred dash beside figures set to the right. No row has
 * a cell in both, and they have no two headings.
 */
export function withoutStrays(columns: readonly Extent[], lines: readonly Line[]): Extent[] {
  const areApart = (one: Extent, other: Extent): boolean =>
    lines.some(({ cells }) => {
      const [own, others] = [one, other].map((column) =>
        cells.filter((cell) => columnsAt(cell, columns).some((index) => overlaps(columns[index] ?? cell, column))),
      );
      return own?.some((cell) => !others?.includes(cell)) && others?.some((cell) => !own?.includes(cell));
    });
  const size = lines[0]?.size ?? 0;
  return runsOf(
    columns,
    (_, column, run) => gapBetween(extentOf(run), column) < 2 * size && !areApart(extentOf(run), column),
  ).map(extentOf);
}

/** The columns that a cell reaches into, or else the nearest. */
export function columnsAt(cell: Extent, columns: readonly Extent[]): number[] {
  const reached = [...columns.keys()].filter((index) => overlaps(cell, columns[index] ?? cell));
  if (reached.length > 0) return reached;
  return [leastBy([...columns.entries()], ([, column]) => gapBetween(cell, column))?.[0] ?? 0];
}

/** Parts cells that are set so tightly that they read as one phrase. */
export function partedAt(columns: readonly Extent[], line: Line): Line {
  const cells = line.cells.flatMap((cell) => {
    const reached = columns.filter((column) => overlaps(column, cell));
    if (reached.length < 2) return [cell];
    const words = cell.words.toSorted(fromLeft);
    const cuts = reached.slice(1).map((column, index) => cutBetween(reached[index] ?? column, column, words));
    return runsOf(words, (_, word) => !cuts.includes(word)).map(phraseOf);
  });
  return { ...line, cells };
}

/** The word that starts the second column's cell, if spacing or alignment shows one. */
function cutBetween(one: Extent, other: Extent, words: readonly Word[]): Word | undefined {
  const cuts = words.flatMap((word, index) => {
    const last = words[index - 1];
    if (!last || word.left < one.right - word.size || last.right > other.left + word.size) return [];
    if (word.left < middleOf(one) || last.right > middleOf(other)) return [];
    const gap = gapBetween(last, word) / word.size;
    const endsAt = (column: Extent): boolean =>
      words.some(({ right }) => Math.abs(right - column.right) < word.size * ALIGNED);
    const isAligned = Math.abs(last.right - one.right) < word.size * ALIGNED && endsAt(other);
    const areValues = isValue(last.text) && isValue(word.text) && !overlaps(last, other) && !overlaps(word, one);
    return gap > TIGHT_GAP || isAligned || areValues ? { word, gap } : [];
  });
  return leastBy(cuts, ({ gap }) => -gap)?.word;
}
