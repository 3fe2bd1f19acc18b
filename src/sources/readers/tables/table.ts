import { checkLength, oneLine } from "../content.ts";

/** "Region: North; Revenue: 1,200", which still means something in a passage that holds no other row. */
export function rowText(cells: readonly string[], columns: readonly string[]): string {
  const fields = cells.flatMap((cell, index) => {
    const column = columns[index];
    if (!cell) return [];
    return column && (column !== cell || isFigure(cell)) ? `${column.replace(/:$/, "")}: ${cell}` : cell;
  });
  return fields.join("; ");
}

/** Column names from stacked header rows: "2025" above "Q1" gives "2025 Q1". */
export function columnNames(headers: readonly (readonly string[])[]): string[] {
  const width = headers.reduce((widest, row) => Math.max(widest, row.length), 0);
  return Array.from({ length: width }, (_, index) => oneLine([...new Set(headers.map((row) => row[index]))].join(" ")));
}

/** One line for each row under the headers. */
export function tableText(headers: readonly (readonly string[])[], rows: readonly (readonly string[])[]): string {
  const columns = columnNames(headers);
  if (rows.length === 0) return rowText(columns, []);
  let text = "";
  for (const row of rows) {
    const line = rowText(row, columns);
    if (line) text += `${line}\n`;
    checkLength(text.length);
  }
  return text.trimEnd();
}

/** An amount, a share or a date, as opposed to a name. A year could be either, and counts as a name. */
export function isFigure(cell: string): boolean {
  return /\d/.test(cell) && /^([A-Z]{3} )?\P{L}+([A-Z]{3})?$/u.test(cell) && !/^(19|20)\d\d$/.test(cell);
}

/** What stands in a cell in place of a value. */
export function isNoValue(cell: string): boolean {
  return /^(n\/?a|null|none|nan|tb[cd]|unknown|#.*|\W+)$/i.test(cell);
}

/** A header holds names, or a series of dates or ranges, or numbers its months or weeks from 1. */
export function looksLikeHeader(cells: readonly string[]): boolean {
  const figures = cells.filter(isFigure);
  const isPeriod = (cell: string): boolean => /^\d+([-–/]\d+){1,2}$|^\d\d?\.\d\d?\.\d{4}$/.test(cell);
  const countsUp = figures.length > 3 && figures.every((cell, index) => Number(cell) === index + 1);
  return figures.length === 0 || countsUp || (figures.length > 1 && figures.every(isPeriod));
}
