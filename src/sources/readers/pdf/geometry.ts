/** Lengths are in points. `x` runs along the text and `y` down the page, however the page is turned. */
export interface Extent {
  left: number;
  right: number;
}

export interface Box extends Extent {
  top: number;
  bottom: number;
}

/** Quarter turns of the text against the page, anticlockwise. */
export type Turn = 0 | 1 | 2 | 3;

/** A rectangle in PDF's own coordinates, as text of the given turn sees it. */
export function turned(turn: Turn, x0: number, y0: number, x1: number, y1: number): Box {
  if (turn === 0) return { left: x0, right: x1, top: -y1, bottom: -y0 };
  if (turn === 1) return { left: y0, right: y1, top: x0, bottom: x1 };
  if (turn === 2) return { left: -x1, right: -x0, top: y0, bottom: y1 };
  return { left: -y1, right: -y0, top: -x1, bottom: -x0 };
}

export function overlaps(one: Extent, other: Extent): boolean {
  return one.left < other.right && other.left < one.right;
}

/** Negative where they overlap. */
export function gapBetween(one: Extent, other: Extent): number {
  return Math.max(one.left - other.right, other.left - one.right);
}

export function middleOf({ left, right }: Extent): number {
  return (left + right) / 2;
}

export function extentOf(all: readonly Extent[]): Extent {
  return {
    left: all.reduce((least, { left }) => Math.min(least, left), Infinity),
    right: all.reduce((most, { right }) => Math.max(most, right), -Infinity),
  };
}

export function fromLeft(one: Extent, other: Extent): number {
  return one.left - other.left;
}

/** Splits a list wherever an item does not belong with the run before it. */
export function runsOf<T>(items: readonly T[], belongs: (last: T, item: T, run: Run<T>) => boolean): Run<T>[] {
  const runs: Run<T>[] = [];
  for (const item of items) {
    const run = runs.at(-1);
    if (run && belongs(lastOf(run), item, run)) run.push(item);
    else runs.push([item]);
  }
  return runs;
}

export type Run<T> = [T, ...T[]];

export function lastOf<T>(run: Readonly<Run<T>>): T {
  return run[run.length - 1] ?? run[0];
}

export function leastBy<T>(items: readonly T[], measure: (item: T) => number): T | undefined {
  return items.reduce<T | undefined>(
    (best, item) => (best === undefined || measure(item) < measure(best) ? item : best),
    undefined,
  );
}
