import { oneLine } from "../content.ts";
import { isClosingSign, isFigure, isNoValue, isOpeningSign, isScaleNote, isYear } from "./cells.ts";
import { filled, spread, widthAt, type Row } from "./table.ts";

export interface Field {
  column: number;
  name: string;
  value: string;
}

/** The name of each column, from the top heading down: "2025" above "Q1" gives "2025 Q1". */
export function columnNames(headings: readonly Row[], labels: number): string[] {
  const levels = headings.map((row) =>
    spread(row).map((cell, column) => (givesScale(row, cell, column, labels) ? "" : cell)),
  );
  for (let level = levels.length - 2; level >= 0; level--) {
    const lower = stacked(levels.slice(level + 1));
    const starts = lower.map((_, column) => headings.slice(level + 1).some((row) => row.cells[column]));
    fillGroups(levels[level] ?? [], lower, starts);
  }
  return stacked(levels);
}

/** The cells among the headings that give the whole table's scale, and so name no column. */
export function scaleNotes(headings: readonly Row[], labels: number): string[] {
  return [
    ...new Set(headings.flatMap((row) => row.cells.filter((cell, column) => givesScale(row, cell, column, labels)))),
  ];
}

function givesScale(row: Row, cell: string, column: number, labels: number): boolean {
  return isScaleNote(cell) && (column <= labels || (filled(row).length === 1 && Boolean(row.spans?.length)));
}

function stacked(levels: readonly (readonly string[])[]): string[] {
  const width = levels.reduce((widest, cells) => Math.max(widest, cells.length), 0);
  return Array.from({ length: width }, (_, column) => {
    const lines = [...new Set(levels.map((cells) => cells[column]))].filter(Boolean).join("\n");
    return oneLine(lines.replace(/(?<=\p{Ll})-\n(?=\p{Ll})/gu, "")).replace(/:$/, "");
  });
}

/**
 * Gives a group's heading to all of its columns where the format has no spans. The groups show in the names beneath,
 * which repeat: "Q1, Q2, Q1, Q2". Each run of them must have exactly one heading above it.
 */
function fillGroups(upper: string[], lower: readonly string[], starts: readonly boolean[]): void {
  const groups: number[][] = [];
  const own = lower.flatMap((name, column) => (name && starts[column] ? column : []));
  for (const column of own) {
    const isSame = (other: number): boolean => other !== column && lower[other] === lower[column];
    if (!own.some(isSame)) continue;
    const group = groups.at(-1);
    if (group && !group.some(isSame)) group.push(column);
    else groups.push([column]);
  }
  const names = groups.map((group) => [...new Set(upper.slice(group[0], (group.at(-1) ?? 0) + 1).filter(Boolean))]);
  if (names.some(({ length }) => length !== 1)) return;
  for (const [index, group] of groups.entries()) for (const column of group) upper[column] = names[index]?.[0] ?? "";
}

/** A row's values with their columns' names. A sign in a cell of its own joins its figure. */
export function fieldsOf(row: Row, columns: readonly string[]): Field[] {
  const fields: Field[] = [];
  for (const [column, value] of row.cells.entries()) {
    if (!value) continue;
    const name = nameOver(row, column, columns, fields.length === 0);
    const last = fields.at(-1);
    // Under a heading of its own, a sign is a value: "Currency: $; Price: 12".
    if (last && (!name || !last.name || name === last.name) && belongTogether(last.value, value)) {
      last.value += value;
      last.name ||= name;
    } else {
      fields.push({ column, name, value });
    }
  }
  return fields;
}

/** A value that spans columns holds for each of them. A label that does is only wide. */
function nameOver(row: Row, column: number, columns: readonly string[], isLabel: boolean): string {
  const width = widthAt(row, column);
  if (width === 1 || isLabel) return columns[column] ?? "";
  return [...new Set(columns.slice(column, column + width).filter(Boolean))].join(" / ");
}

function belongTogether(left: string, right: string): boolean {
  if (isOpeningSign(left)) return isFigure(right) || isYear(right) || isOpeningSign(right) || /^[-–—]+$/.test(right);
  return isClosingSign(right) && (/\d\)?$/.test(left) || isNoValue(left));
}
