import type { Rules } from "../drawings.ts";
import { extentOf, middleOf, runsOf, type Box } from "../geometry.ts";

/** Rules that cross and so box cells. */
export interface Grid extends Box {
  xs: number[];
  ys: number[];
  /** Each with the first of the columns and rows that it covers, in reading order. */
  boxes: GridBox[];
}

export interface GridBox extends Box {
  column: number;
  row: number;
  columns: number;
  rows: number;
}

/** A rule along one axis: where it lies, and from where to where it runs. */
interface Segment {
  at: number;
  from: number;
  to: number;
}

/** In points. Rules this close are one, so a double rule makes no cell. */
const SNAP = 3;
/** More is a map or a drawing. */
const MAX_SEGMENTS = 600;

export function gridsOf(rules: Rules): Grid[] {
  if (rules.down.length === 0) return [];
  const across = joined(rules.across.map((box) => ({ at: (box.top + box.bottom) / 2, from: box.left, to: box.right })));
  const down = joined(rules.down.map((box) => ({ at: middleOf(box), from: box.top, to: box.bottom })));
  if (across.length + down.length > MAX_SEGMENTS) return [];
  const [freeAcross, freeDown] = [new Set(across), new Set(down)];
  const grids: Grid[] = [];
  for (const seed of freeDown) {
    const own = { across: new Set<Segment>(), down: new Set([seed]) };
    freeDown.delete(seed);
    for (const wall of own.down) {
      for (const floor of takeCrossing(freeAcross, wall)) {
        own.across.add(floor);
        for (const next of takeCrossing(freeDown, floor)) own.down.add(next);
      }
    }
    if (own.across.size > 1) grids.push(gridOf([...own.across], [...own.down]));
  }
  return grids.filter(({ xs, ys }) => xs.length > 2 && ys.length > 2);
}

/** Programs draw a table's rules cell by cell. */
function joined(segments: readonly Segment[]): Segment[] {
  const lines = runsOf(
    segments.toSorted((one, other) => one.at - other.at),
    (_, each, [first]) => each.at - first.at < SNAP,
  );
  return lines.flatMap((line) => {
    const whole: Segment[] = [];
    for (const { from, to } of line.toSorted((one, other) => one.from - other.from)) {
      const last = whole.at(-1);
      if (last && from < last.to + SNAP) last.to = Math.max(last.to, to);
      else whole.push({ at: line[0].at, from, to });
    }
    return whole;
  });
}

function takeCrossing(free: Set<Segment>, other: Segment): Segment[] {
  const crossing = [...free].filter((each) => covers(each, other.at, SNAP) && covers(other, each.at, SNAP));
  for (const each of crossing) free.delete(each);
  return crossing;
}

function covers({ from, to }: Segment, place: number, slack = 0): boolean {
  return place > from - slack && place < to + slack;
}

function gridOf(across: readonly Segment[], down: readonly Segment[]): Grid {
  const [xs, ys] = [placesOf(down, across), placesOf(across, down)];
  const middle = (places: readonly number[], index: number): number =>
    ((places[index] ?? 0) + (places[index + 1] ?? 0)) / 2;
  const [walls, floors] = [
    xs.map((x) => down.filter(({ at }) => at === x)),
    ys.map((y) => across.filter(({ at }) => at === y)),
  ];
  const hasWall = (column: number, row: number): boolean =>
    column === xs.length - 1 || Boolean(walls[column]?.some((wall) => covers(wall, middle(ys, row))));
  const hasFloor = (column: number, row: number): boolean =>
    row === ys.length - 1 || Boolean(floors[row]?.some((floor) => covers(floor, middle(xs, column))));

  const boxes: GridBox[] = [];
  /** For each column, the first row in which it is free. */
  const freeFrom = xs.map(() => 0);
  for (const [row, top] of ys.slice(0, -1).entries()) {
    for (const [column, left] of xs.slice(0, -1).entries()) {
      if ((freeFrom[column] ?? 0) > row) continue;
      let [end, last] = [column + 1, row + 1];
      while (!hasWall(end, row) && (freeFrom[end] ?? 0) <= row) end += 1;
      const own = [...xs.keys()].slice(column, end);
      const isOpen = (next: number): boolean =>
        own.every((each) => !hasFloor(each, next) && (each === column || !hasWall(each, next)));
      while (isOpen(last)) last += 1;
      freeFrom.fill(last, column, end);
      boxes.push({
        column,
        row,
        columns: end - column,
        rows: last - row,
        left,
        right: xs[end] ?? left,
        top,
        bottom: ys[last] ?? top,
      });
    }
  }
  return { xs, ys, boxes, left: xs[0] ?? 0, right: xs.at(-1) ?? 0, top: ys[0] ?? 0, bottom: ys.at(-1) ?? 0 };
}

/** Where the rules lie, and where the crossing ones end, since many a table has no outer border. */
function placesOf(segments: readonly Segment[], crossing: readonly Segment[]): number[] {
  const places = [...new Set(segments.map(({ at }) => at))].sort((a, b) => a - b);
  const { left, right } = extentOf(crossing.map(({ from, to }) => ({ left: from, right: to })));
  const isNew = (end: number): boolean => places.every((place) => Math.abs(place - end) > 2 * SNAP);
  return [...[left].filter(isNew), ...places, ...[right].filter(isNew)];
}
