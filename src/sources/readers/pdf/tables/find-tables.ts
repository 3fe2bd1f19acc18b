import type { Rules } from "../drawings.ts";
import type { Extent, Turn } from "../geometry.ts";
import { rowsOf } from "../lines.ts";
import { isRightToLeft } from "../right-to-left.ts";
import type { Word } from "../words.ts";
import { alignedTables } from "./aligned.ts";
import { boxedTable } from "./boxed.ts";
import type { FoundTable } from "./found-table.ts";
import { gridsOf } from "./grids.ts";
import { panesOf } from "./panes.ts";
import { isRecord } from "./records.ts";
import { turnedHeadings } from "./turned-headings.ts";

/**
 * A PDF marks neither tables nor empty cells. They are told from the rules that box them, or else from figures that
 * line up. `open` has the columns of a table that may run on from the page before.
 */
export function findTables(
  words: readonly Word[],
  turn: Turn,
  drawn: Rules,
  open: readonly Extent[] | undefined,
): FoundTable[] {
  const turned = turnedHeadings(words, turn);
  // A right-to-left table is read in a mirror, so that its labels come first.
  const isMirrored = isRightToLeft(words);
  const mirror = <T extends Extent>(all: T[]): T[] =>
    isMirrored ? all.map((each) => ({ ...each, left: -each.right, right: -each.left })) : all;
  const rules = { across: mirror(drawn.across), down: mirror(drawn.down) };
  const free = new Set(mirror([...words.filter((word) => word.turn === turn), ...turned.keys()]));

  const boxed = gridsOf(rules).flatMap((grid) => {
    const table = boxedTable(grid, [...free], open);
    for (const word of table?.words ?? []) free.delete(word);
    return table ?? [];
  });
  const lines = rowsOf([...free], rules.down);
  const panes = lines.some(isRecord) ? panesOf([...free]) : [];
  const aligned = panes.flatMap((pane) =>
    alignedTables(panes.length === 1 ? lines : rowsOf(pane, rules.down), rules, open),
  );
  const wordsFor = new Map([...turned].map(([{ index }, own]) => [index, own]));
  return [...boxed, ...aligned].map((table) => ({
    ...table,
    turnedWords: table.words.flatMap(({ index }) => wordsFor.get(index) ?? []),
  }));
}
