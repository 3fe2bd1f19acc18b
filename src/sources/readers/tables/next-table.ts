import { isFigure, isNoValue, isScaleNote, isYear, looksLikeHeader } from "./cells.ts";
import { contents, labelColumn, MAX_HEADING_ROWS, SEARCH_ROWS } from "./headings.ts";
import { filled, firstColumn, spread, type Row, type Table } from "./table.ts";

interface Current {
  columnCount: number;
  /** Whether a row is one of the table's own headings, printed again. */
  repeats(row: Row): boolean;
}

/** Where the table whose body begins at `start` ends: at the title or the headings of the next, or with the rows. */
export function endOfBody(rows: readonly Row[], start: number, current: Current, mode: Table["headings"]): number {
  const labels = labelColumn(rows.slice(start, start + SEARCH_ROWS));
  const isGroups = (row: Row | undefined): boolean =>
    row !== undefined &&
    looksLikeHeader(row.cells) &&
    (firstColumn(row) > labels || isScaleNote(row.cells[labels] ?? ""));
  for (let index = start + 1; index < rows.length; index++) {
    const row = rows[index];
    if (!row || (mode === "marked" && !row.heading)) continue;
    if (!current.repeats(row) && !startsTable(rows, index, current.columnCount)) continue;
    let top = index;
    while (top > start + 1 && !rows[top]?.afterGap && isGroups(rows[top - 1])) top -= 1;
    if (rows.slice(top, index + 1).every((each) => current.repeats(each))) continue;
    // Lone cells above the headings are their title, back to the first gap. Beyond it they are the last table's notes.
    for (let above = rows[top - 1]; above && top > start + 1 && filled(above).length === 1; above = rows[top - 1]) {
      if (rows[top]?.afterGap && (top < index || !above.afterGap)) break;
      top -= 1;
    }
    return top;
  }
  return rows.length;
}

/** Whether a further table starts at a row: it has names where the rows around it have figures. */
function startsTable(rows: readonly Row[], index: number, columnCount: number): boolean {
  const [above, row] = [rows[index - 1], rows[index]];
  if (!above || !row || !looksLikeHeader(row.cells) || index === rows.length - 1) return false;
  // Most rows of a long table of words end here, before the rows around them are looked at.
  if (!row.heading && !row.afterGap && !above.afterGap && filled(above).length > 1 && !above.cells.some(isFigure))
    return false;
  const names = filled(row);
  if (names.length < 2) return false;
  const after = rows.slice(index + 1, index + MAX_HEADING_ROWS);
  if (row.heading && !above.heading) return after.some((each) => !each.heading);
  if (names.some((name) => isNoValue(name) && name !== "%")) return false;

  const before = rows.slice(Math.max(0, index - SEARCH_ROWS), index);
  const labels = labelColumn([...before, row]);
  // A column's name does not recur among its values.
  const recurs = [...before.filter((each) => !each.heading), ...after.slice(0, 1)].some((other) =>
    row.cells.some((cell, column) => cell && cell === other.cells[column] && !looksLikeHeader(other.cells)),
  );
  const years = names.filter(isYear).map((name) => Number.parseInt(name));
  const isSeries = years.length > 1 && years.every((year) => years.some((other) => Math.abs(year - other) === 1));
  if (recurs || (years.length > 0 && row.cells[labels] && !isSeries)) return false;

  const below = after.find((each) => !looksLikeHeader(each.cells));
  const isSetOff = row.afterGap || filled(above).length === 1 || (above.afterGap && looksLikeHeader(above.cells));
  if (!below) return row.afterGap === true && names.length > columnCount;
  const spanned = spread(row);
  const isNamed = (each: Row): boolean[] =>
    each.cells.flatMap((cell, column) => (column > labels && isFigure(cell) ? Boolean(spanned[column]) : []));
  if (isSetOff && isNamed(below).includes(true) && spanned.filter(Boolean).length >= contents(below).length - 1)
    return true;
  // With nothing to set it off, it takes two columns of figures that both turn into different names.
  const turns = (each: Row): boolean => isNamed(each).length > 1 && !isNamed(each).includes(false);
  return new Set(names).size === names.length && turns(above) && turns(below);
}
