import { FootnoteError } from "../../support/errors.ts";
import { amountOf, showsDecimalComma } from "./amounts.ts";
import { cellsOf, eachRow, type Sheet, type SheetRow } from "./sheet.ts";

export const COMPARISONS = ["=", "!=", "<", "<=", ">", ">=", "contains", "starts with"] as const;
export const AGGREGATES = ["none", "count", "sum", "average", "median", "min", "max", "distinct"] as const;

/** A question over all of a sheet's rows. It is data and not a program, so it can only read, in one pass. */
export interface SheetQuery {
  where: { column: string; is: (typeof COMPARISONS)[number]; value: string }[];
  /** `first` keeps that many leading characters, which turns ISO dates into months or years. */
  groupBy: { column: string; first: number | null }[];
  /** With `none`, the result is the rows themselves, ordered by `column`. */
  aggregate: (typeof AGGREGATES)[number];
  column: string | null;
  /** A second column, by which the first is multiplied in each row. */
  times: string | null;
  order: "descending" | "ascending";
  limit: number;
}

export interface Group {
  labels: string[];
  /** Null for a row that is listed without being ordered. */
  value: number | string | null;
  rows: SheetRow[];
}

export interface QueryResult {
  /** In order, and at most the query's limit. */
  groups: Group[];
  allGroups: number;
  matched: number;
  /** Matching rows that were left out because the column holds no number there. */
  skipped: number;
  units: string[];
}

const MOST_GROUPS = 50;
const collator = new Intl.Collator("en", { numeric: true });

/** Rejects with a `FootnoteError` for a column that the sheet does not have. */
export async function runQuery(sheet: Sheet, query: SheetQuery, signal: AbortSignal): Promise<QueryResult> {
  const { aggregate, order, limit } = query;
  const placeOf = (name: string): number => {
    const place = sheet.columns.findIndex((column) => column.toLowerCase() === name.trim().toLowerCase());
    if (place < 0) throw new FootnoteError("unusable", `there is no column "${name}"`);
    return place;
  };
  const filters = query.where.map((filter) => ({ ...filter, place: placeOf(filter.column) }));
  const keys = query.groupBy.map((key) => ({ ...key, place: placeOf(key.column) }));
  const measured = [query.column, query.column && query.times].flatMap((name) => (name ? [placeOf(name)] : []));

  const commas = new Set<number>();
  const grid: { row: SheetRow; cells: string[] }[] = [];
  const used = [...measured, ...filters.map(({ place }) => place)];
  await eachRow(
    sheet.rows,
    (row) => {
      const cells = cellsOf(row, sheet.columns);
      for (const place of used) if (showsDecimalComma(cells[place] ?? "")) commas.add(place);
      if (!isTotal(cells)) grid.push({ row, cells });
    },
    signal,
  );

  const tally = { matched: 0, skipped: 0 };
  const units = new Set<string>();
  const buckets = new Map<string | SheetRow, { labels: string[]; values: (number | string)[]; rows: SheetRow[] }>();
  await eachRow(
    grid,
    ({ row, cells }) => {
      if (!filters.every(({ place, is, value }) => holds(cells[place] ?? "", is, value, commas.has(place)))) return;
      tally.matched += 1;
      const amounts = measured.map((place) => amountOf(cells[place] ?? "", commas.has(place)));
      const isNumber = amounts.length > 0 && amounts.every((amount) => amount !== null);
      const text = cells[measured[0] ?? -1] ?? "";
      if (
        ["sum", "average", "median"].includes(aggregate)
          ? !isNumber
          : measured.length > 0 && aggregate !== "count" && !text
      ) {
        tally.skipped += 1;
        return;
      }
      for (const amount of amounts) if (amount?.unit) units.add(amount.unit);
      const labels = keys.map(({ place, first }) => (cells[place] ?? "").slice(0, first || undefined));
      const key = aggregate === "none" ? row : labels.join("\n").toLowerCase();
      const bucket = buckets.get(key) ?? { labels, values: [], rows: [] };
      buckets.set(key, bucket);
      bucket.values.push(isNumber ? amounts.reduce((product, amount) => product * (amount?.value ?? 1), 1) : text);
      bucket.rows.push(row);
    },
    signal,
  );

  // The best few are kept as they come, since sorting every row of a large sheet would hold the event loop.
  const most = Math.min(MOST_GROUPS, Math.max(1, limit));
  const groups: Group[] = [];
  await eachRow(
    [...buckets.values()],
    ({ labels, values, rows }) => {
      const value = measured.length === 0 && aggregate === "none" ? null : reduced(aggregate, values);
      const place = groups.findLastIndex((other) => !precedes(value, other.value, order)) + 1;
      if (place < most) groups.splice(place, 0, { labels, value, rows });
      groups.length = Math.min(groups.length, most);
    },
    signal,
  );
  return { groups, allGroups: buckets.size, ...tally, units: [...units] };
}

/** A sheet's own row of totals would be counted twice, and would be the highest of all. */
function isTotal(cells: readonly string[]): boolean {
  return /^(grand |sub-?)?(totals?|sum|summe|gesamt|totale|totaal|итого|合计|合計|总计):?$/iu.test(
    cells.find(Boolean) ?? "",
  );
}

function holds(cell: string, is: SheetQuery["where"][number]["is"], wanted: string, decimalComma: boolean): boolean {
  const [have, want] = [cell.toLowerCase(), wanted.trim().toLowerCase()];
  if (is === "contains") return have.includes(want);
  if (is === "starts with") return have.startsWith(want);
  const [amount, bound] = [amountOf(cell, decimalComma), amountOf(wanted, showsDecimalComma(wanted))];
  const difference = amount && bound ? amount.value - bound.value : Number(have > want) - Number(have < want);
  if (is === "=" || is === "!=") return (difference === 0) === (is === "=");
  if (!cell || (bound && !amount)) return false;
  return { "<": difference < 0, "<=": difference <= 0, ">": difference > 0, ">=": difference >= 0 }[is];
}

function reduced(aggregate: SheetQuery["aggregate"], values: readonly (number | string)[]): number | string {
  if (aggregate === "count") return values.length;
  if (aggregate === "distinct") return new Set(values.map((value) => String(value).toLowerCase())).size;
  if (aggregate === "none" || aggregate === "max" || aggregate === "min") {
    return values.reduce((best, value) =>
      precedes(value, best, aggregate === "min" ? "ascending" : "descending") ? value : best,
    );
  }
  const numbers = Float64Array.from(values, Number);
  if (aggregate === "median") {
    numbers.sort();
    return ((numbers[Math.floor((numbers.length - 1) / 2)] ?? 0) + (numbers[Math.floor(numbers.length / 2)] ?? 0)) / 2;
  }
  return numbers.reduce((sum, number) => sum + number, 0) / (aggregate === "average" ? numbers.length : 1);
}

/** In either order, numbers come before texts such as "n/a". */
function precedes(one: Group["value"], other: Group["value"], order: SheetQuery["order"]): boolean {
  if (one === null || other === null) return false;
  if (typeof one !== typeof other) return typeof one === "number";
  const difference = typeof one === "number" ? one - Number(other) : collator.compare(one, String(other));
  return order === "ascending" ? difference < 0 : difference > 0;
}
