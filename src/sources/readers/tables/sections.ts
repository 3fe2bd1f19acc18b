import { isFigure } from "./cells.ts";
import { filled, firstColumn, type Row } from "./table.ts";

const TOTAL = /^(grand |sub-?)?totals?\b|^(summe|gesamt|insgesamt)|^(合計|合计|总计|итого|всего|tổng)/i;
/** A longer line is a note. */
const MAX_SECTION_CHARS = 100;

/**
 * The section that each row of a body stands in: "Sweden", alone in its row, holds for the rows under it. A record whose
 * other cells are empty looks the same, so something must show that the table has sections.
 */
export function sectionsOf(body: readonly Row[], running: string | undefined): (string | undefined)[] {
  const names = body.map((row) => {
    const [name = "", ...rest] = filled(row);
    return rest.length > 0 || isFigure(name) || name.length > MAX_SECTION_CHARS || name.endsWith(".") ? "" : name;
  });
  if (!running && !names.some(Boolean)) return [];
  const counts = new Map<string, number>();
  for (const row of body) counts.set(labelOf(row), (counts.get(labelOf(row)) ?? 0) + 1);
  const recurs = (row: Row): boolean => (counts.get(labelOf(row)) ?? 0) > 1;
  // The table opens with one of several names, or the rows under them start with the same label.
  const openers = body.flatMap((row, index) => (names[index - 1] && !names[index] ? labelOf(row) : []));
  const startAlike = openers.length > 1 && new Set(openers).size === 1;
  const hasSections = Boolean(running) || startAlike || (Boolean(names[0]) && names.filter(Boolean).length > 1);
  // Two names in a row are two levels, when the table does it more than once.
  const hasLevels = names.filter((name, index) => name && names[index + 1]).length > 1;

  let [outer, section] = ["", running];
  return body.map((row, index) => {
    const [name, next] = [names[index]?.replace(/:$/, ""), body[index + 1]];
    if (name) {
      if (next && firstColumn(row) > firstColumn(next) && !row.spans?.length) return undefined;
      const isMarked = row.heading || labelOf(row).endsWith(":") || Boolean(row.spans?.length);
      const leads =
        next && (firstColumn(next) > firstColumn(row) || (recurs(next) && (index === 0 || startsOver(body, next))));
      if (hasLevels && names[index + 1]) outer = name;
      else section = isMarked || hasSections || leads ? [outer, name].filter(Boolean).join(", ") : undefined;
      return undefined;
    }
    if (names[index - 1]) return section;
    if (row.afterGap) section = undefined;
    if (!section || !sumsUp(labelOf(row), section)) return section;
    // A total ends its section. It may be the whole table's, unless other sections have one too.
    const own = recurs(row) ? section : undefined;
    [outer, section] = [own ? outer : "", undefined];
    return own;
  });
}

/** "Total", or "Net cash used in financing activities" under "Cash flows from financing activities". */
function sumsUp(label: string, section: string): boolean {
  return TOTAL.test(label) || (/^net\b/i.test(label) && label.endsWith(section.split(" ").slice(-2).join(" ")));
}

/** Whether a row has the label that the table began with. */
function startsOver([first]: readonly Row[], row: Row): boolean {
  return first !== undefined && labelOf(first) === labelOf(row);
}

function labelOf(row: Row): string {
  return row.cells.find(Boolean) ?? "";
}

/** Joins a label that wraps: its first line stands alone, and the next goes on in lower case beside the figures. */
export function unwrapLabels(body: readonly Row[]): Row[] {
  const rows: Row[] = [];
  for (const row of body) {
    const [above, column] = [rows.at(-1), firstColumn(row)];
    const start = above?.cells[column] ?? "";
    const wraps =
      above &&
      !above.heading &&
      !row.afterGap &&
      /^\p{Ll}/u.test(labelOf(row)) &&
      /^\p{Lu}.* .*[\p{L},]$/u.test(start) &&
      filled(above).length === 1;
    if (wraps) rows[rows.length - 1] = { ...row, cells: row.cells.with(column, `${start} ${labelOf(row)}`) };
    else rows.push(row);
  }
  return rows;
}
