import { isFigure, isNoValue, isYear, looksLikeHeader } from "./cells.ts";
import { labelColumn, SEARCH_ROWS } from "./headings.ts";
import { filled, widthAt, type Row } from "./table.ts";

/** Each cut looks at every row again, and no page is laid out with more tables across. */
const MAX_ACROSS = 20;

/** Parts the tables that stand beside each other, from left to right. Rows with only one table come back as they are. */
export function sideBySide(rows: readonly Row[], room = MAX_ACROSS): (readonly Row[])[] {
  const cut = room > 1 ? (cutAtEmptyColumn(rows) ?? cutAtRepeat(rows)) : undefined;
  if (cut === undefined) return [rows];
  return [columnsOf(rows, 0, cut), ...sideBySide(columnsOf(rows, cut, Infinity), room - 1)];
}

/** A column that is empty from top to bottom may only be spacing. It parts two tables when the right one stands alone. */
function cutAtEmptyColumn(rows: readonly Row[]): number | undefined {
  const used = new Set<number>();
  for (const row of rows) {
    // A title may be merged across both tables.
    const isTitle = filled(row).length === 1;
    row.cells.forEach((cell, column) => {
      for (let step = 0; cell && step < (isTitle ? 1 : widthAt(row, column)); step++) used.add(column + step);
    });
  }
  const starts = [...used].toSorted((a, b) => a - b).filter((column, index) => index > 0 && !used.has(column - 1));
  return starts.slice(0, MAX_ACROSS).find((cut, index) => {
    const first = rows.findIndex((row) => row.cells.slice(cut).some(Boolean));
    const top = rows.slice(first, first + SEARCH_ROWS);
    const [left, right] = [columnsOf(top, 0, cut), columnsOf(top, cut, starts[index + 1] ?? Infinity)];
    const isTable = (side: readonly Row[]): boolean => side.filter((row) => filled(row).length > 1).length > 1;
    if (!isTable(right) || !(isTable(left) || isTable(columnsOf(rows.slice(0, first), 0, cut)))) return false;
    const names = top.find((row) => row.cells.slice(cut).filter(Boolean).length > 1)?.cells ?? [];
    // Its headings stand beside the other table's figures.
    const startsLater = looksLikeHeader(names.slice(cut)) && !looksLikeHeader(names.slice(0, cut));
    const sameNames = names[labelColumn(left)] === names[cut] && Boolean(names[cut]);
    return startsLater || sameNames || (hasOwnLabels(left) && hasOwnLabels(right));
  });
}

/** A long list is printed in several runs across the page, each under the same headings: "Town, Staff, Town, Staff". */
function cutAtRepeat(rows: readonly Row[]): number | undefined {
  const [names = [], below = []] = rows
    .slice(0, SEARCH_ROWS)
    .flatMap((row) => (filled(row).length > 1 ? [row.cells] : []));
  const cut = names.indexOf(names[0] ?? "", 1);
  const repeats =
    cut > 1 && names.length % cut === 0 && names.every((name, column) => name && name === names[column % cut]);
  return repeats && looksLikeHeader(names) && !looksLikeHeader(below) ? cut : undefined;
}

/** Whether the first column names the rows, each differently, and figures follow. */
function hasOwnLabels(rows: readonly Row[]): boolean {
  const data = rows.filter((row) => !looksLikeHeader(filled(row).slice(1)));
  const labels = data.map((row) => filled(row)[0] ?? "");
  const areNames = labels.every((label) => !isFigure(label) && !isNoValue(label));
  return labels.length > 0 && areNames && (new Set(labels).size === labels.length || labels.every(isYear));
}

/** A row that is empty in these columns becomes the gap above the next. */
function columnsOf(rows: readonly Row[], from: number, to: number): Row[] {
  let wasEmpty = false;
  return rows.flatMap((row) => {
    const cells = row.cells.slice(from, to);
    const afterGap = row.afterGap === true || wasEmpty;
    wasEmpty = !cells.some(Boolean);
    const spans = row.spans?.filter(({ column }) => column >= from && column < to);
    return wasEmpty
      ? []
      : { ...row, cells, afterGap, spans: spans?.map((span) => ({ ...span, column: span.column - from })) };
  });
}
