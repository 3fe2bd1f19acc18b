import type { Rules } from "../drawings.ts";
import type { Extent } from "../geometry.ts";
import { isRightToLeft, rowsOf } from "../lines.ts";
import type { Word } from "../words.ts";
import { alignedTables } from "./aligned.ts";
import { boxedTable } from "./boxed.ts";
import type { FoundTable } from "./found-table.ts";
import { gridsOf } from "./grids.ts";
import { panesOf } from "./panes.ts";

/**
 * A PDF marks neither tables nor empty cells. They are told from the rules that box them, or else from figures that
 * line up. `open` has the columns of a table that may run on from the page before.
 */
export function findTables(words: readonly Word[], drawn: Rules, open: readonly Extent[] | undefined): FoundTable[] {
  const isMirrored = isRightToLeft(words);
  const mirror = <T extends Extent>(all: readonly T[]): T[] =>
    all.map((each) => (isMirrored ? { ...each, left: -each.right, right: -each.left } : each));
  const rules = { across: mirror(drawn.across), down: mirror(drawn.down) };
  const free = new Set(mirror(words));
  const boxed = gridsOf(rules).flatMap((grid) => {
    const table = boxedTable(grid, [...free], open);
    for (const word of table?.words ?? []) free.delete(word);
    return table ?? [];
  });
  return [...boxed, ...panesOf([...free]).flatMap((pane) => alignedTables(rowsOf(pane, rules.down), rules, open))];
}
