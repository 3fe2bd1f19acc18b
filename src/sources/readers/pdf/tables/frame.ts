import type { Rules } from "../drawings.ts";
import { extentOf, overlaps, type Extent } from "../geometry.ts";
import { isValue, type Line, type Phrase } from "../lines.ts";

/** Where a table's records stand. */
export interface Frame extends Extent {
  columns: Extent[];
  /** The first column of figures. */
  values: Extent;
  /** The columns left of it. */
  labels: Extent;
  rules: Rules;
}

const MAX_COLUMNS = 60;

/** There is none unless most cells of some column after the first are values. */
export function frameOf(columns: Extent[], records: readonly Line[], rules: Rules): Frame | undefined {
  if (columns.length > MAX_COLUMNS) return undefined;
  const cells = records.flatMap((record) => record.cells.slice(1));
  const first = columns.findIndex((column, index) => {
    const own = cells.filter((cell) => overlaps(cell, column));
    return index > 0 && own.filter(({ text }) => isValue(text)).length > own.length / 2;
  });
  const values = columns[first];
  return values && { ...extentOf(columns), columns, values, labels: extentOf(columns.slice(0, first)), rules };
}

/** Whether a rule runs between two lines, somewhere within `at`. */
export function isRuled(above: Phrase, below: Phrase, at: Extent, rules: Rules): boolean {
  return rules.across.some(
    (rule) => rule.bottom > above.y && rule.top < below.y - below.size / 2 && overlaps(rule, at),
  );
}

/** Whether a rule parts two lines both among the labels and among the figures, as one under a total does not. */
export function isRuledAcross(above: Phrase, below: Phrase, { labels, values, rules }: Frame): boolean {
  return isRuled(above, below, labels, rules) && isRuled(above, below, values, rules);
}

/** From one baseline to the next, as a multiple of the font's size. */
export function dropTo(line: Phrase, above: Phrase): number {
  return (line.y - above.y) / Math.max(line.size, above.size);
}
