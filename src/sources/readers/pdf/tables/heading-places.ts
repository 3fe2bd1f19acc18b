import { extentOf, fromLeft, gapBetween, leastBy, middleOf, overlaps, runsOf, type Extent } from "../geometry.ts";
import type { Line, Phrase } from "../lines.ts";
import { isRuled, type Frame } from "./frame.ts";

/** The numbers of the columns under a heading. */
export type Place = number[];

/** What the lines beneath tell about a line of headings. */
export interface Beneath {
  /** Whether a column has a heading further down. */
  isNamed: (column: number) => boolean;
  /** Whether a cell's text goes on in the heading under it. */
  goesOn: (cell: Phrase, place: Place) => boolean;
  isOwnLevel: (cell: Phrase) => boolean;
}

// Distances, as multiples of the font's size.
const CENTRED = 1.5;
/** From a baseline to the rule that underlines it. */
const UNDERLINE = 1.6;

/**
 * The columns that each of a line's cells surely names. `reach` has the columns as far as their headings further down
 * extend them.
 */
export function placesOf(line: Line, reach: readonly Extent[], frame: Frame, beneath: Beneath): Place[] {
  const ordered = placesByOrder(line, reach);
  if (ordered) return ordered;
  const own = placesByOverlap(line, reach, beneath);
  const ruled = line.cells.map((cell, index) => {
    const place = own[index] ?? [];
    const wider = beneath.goesOn(cell, place) ? [] : ruledColumns(cell, frame);
    const isFree = own.every((other) => (other === place ? contains(wider, other) : !shares(wider, other)));
    const isNearer = offCentre(cell, wider, reach) < offCentre(cell, place, reach) + cell.size;
    const isUnderlined = isRuled(cell, { ...cell, y: cell.y + 2 * cell.size }, cell, frame.rules);
    return wider.length > 0 && isFree && (isNearer || isUnderlined) ? wider : place;
  });
  return spreadEvenly(line, ruled, reach, beneath);
}

/** A centred heading may miss the values beneath it. With one for each column, or all but the labels', order decides. */
export function placesByOrder({ cells }: Line, columns: readonly Extent[]): Place[] | undefined {
  const spare = columns.length - cells.length;
  const liesBetween = ({ left, right }: Extent, column: number): boolean =>
    left >= (columns[column - 1]?.right ?? -Infinity) && right <= (columns[column + 1]?.left ?? Infinity);
  const isOrdered = (spare === 0 || spare === 1) && cells.every((cell, index) => liesBetween(cell, index + spare));
  return isOrdered ? cells.map((_, index) => [index + spare]) : undefined;
}

/** A column that two headings reach goes to the one that covers more of it. */
function placesByOverlap({ cells, size }: Line, columns: readonly Extent[], { isNamed }: Beneath): Place[] {
  const entries = [...columns.entries()];
  const owners = columns.map((column) =>
    leastBy(
      cells.filter((cell) => overlaps(cell, column)),
      (cell) => gapBetween(cell, column),
    ),
  );
  return cells.map((cell) => {
    const own = entries.filter(([index]) => owners[index] === cell);
    // A heading that is set to its column's edge and is wider than it may brush the next one.
    const flush = own.find(
      ([, { left, right }]) => Math.min(Math.abs(left - cell.left), Math.abs(right - cell.right)) < size / 4,
    );
    if (flush && own.every((each) => each === flush || -gapBetween(cell, each[1]) < size / 2)) return [flush[0]];
    if (own.length > 0) return own.map(([index]) => index);

    const sides = [
      entries.findLast(([, { right }]) => right <= cell.left),
      entries.find(([, { left }]) => left >= cell.right),
    ];
    const free = sides.flatMap((side) => (side && !owners[side[0]] ? [side] : []));
    const both = extentOf(free.map(([, column]) => column));
    const isMidway = free.length === 2 && Math.abs(middleOf(both) - middleOf(cell)) < (both.right - both.left) / 6;
    if (isMidway && free.every(([index]) => isNamed(index) && index > 0)) return free.map(([index]) => index);
    const nearest = leastBy(
      free.filter(([index]) => index > 0 || free.length === 1),
      ([, column]) => gapBetween(cell, column),
    );
    if (nearest) owners[nearest[0]] = cell;
    return nearest ? [nearest[0]] : [];
  });
}

/** The columns between the upright rules on either side of a heading, or else over the short rule that underlines it. */
function ruledColumns(cell: Phrase, { columns, rules, ...table }: Frame): Place {
  const within = ({ left, right }: Extent): Place =>
    columns.flatMap((column, index) => (middleOf(column) > left && middleOf(column) < right ? index : []));
  const y = cell.y - cell.size / 3;
  const walls = rules.down.filter(({ top, bottom }) => top < y && bottom > y).map(middleOf);
  const left = Math.max(...walls.filter((x) => x < cell.left + 1));
  const right = Math.min(...walls.filter((x) => x > cell.right - 1));
  if (left > table.left || right < table.right) {
    return within({ left, right }).filter((index) => index > 0 || overlaps(cell, columns[0] ?? cell));
  }
  const under = rules.across.filter(({ top }) => top > cell.y - 1 && top < cell.y + UNDERLINE * cell.size);
  const nearest = leastBy(
    under.filter((rule) => overlaps(rule, cell)),
    ({ top }) => top,
  );
  const pieces = under.filter(({ top }) => nearest && Math.abs(top - nearest.top) < 1).sort(fromLeft);
  const joined = runsOf(pieces, (_, piece, run) => gapBetween(extentOf(run), piece) < 1).map(extentOf);
  const rule = joined.find((each) => Math.abs(middleOf(each) - middleOf(cell)) < CENTRED * cell.size);
  return rule && !within(rule).includes(0) ? within(rule) : [];
}

/** Spreads each group's heading evenly to both sides, over the columns that no other heading of its line may want. */
function spreadEvenly({ cells }: Line, start: readonly Place[], columns: readonly Extent[], beneath: Beneath): Place[] {
  let places = [...start];
  for (let width = 1; width < columns.length; width++) {
    const taken = places.flat();
    const wishes = places.map((own, index) => {
      const cell = cells[index];
      const sides = [(own[0] ?? 0) - 1, (own.at(-1) ?? 0) + 1];
      const wider = [...own, ...sides].sort((a, b) => a - b);
      const isFree = own.length === width && sides.every((column) => column > 0 && !taken.includes(column));
      if (!cell || !isFree || !wider.every(beneath.isNamed) || beneath.goesOn(cell, own)) return own;
      return beneath.isOwnLevel(cell) && offCentre(cell, wider, columns) < CENTRED * cell.size ? wider : own;
    });
    places = places.map((own, index) => {
      const wish = wishes[index] ?? own;
      return wishes.some((other) => other !== wish && shares(other, wish)) ? own : wish;
    });
  }
  return places;
}

function offCentre(cell: Phrase, place: Place, columns: readonly Extent[]): number {
  return Math.abs(middleOf(cell) - middleOf(extentOf(place.flatMap((index) => columns[index] ?? []))));
}

function contains(place: Place, other: Place): boolean {
  return other.every((column) => place.includes(column));
}

function shares(place: Place, other: Place): boolean {
  return other.some((column) => place.includes(column));
}
