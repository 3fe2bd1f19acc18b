import { indexTerms, searchTerms } from "../../evidence/index-terms.ts";
import { amountOf } from "../../evidence/sheets/amounts.ts";
import type { SheetQuery } from "../../evidence/sheets/query.ts";
import { cellsOf, eachRow, type Sheet } from "../../evidence/sheets/sheet.ts";

const ASKS = {
  highest: /\b(highest|largest|biggest|greatest|maximum|max|most|top)\b/gi,
  lowest: /\b(lowest|smallest|minimum|min|least|fewest)\b/gi,
  average: /\b(average|mean)\b/gi,
  median: /\bmedian\b/gi,
  sum: /\b(total|sum|altogether|overall|combined)\b/gi,
  count: /\b(how many|number of|count)\b/gi,
  distinct: /\b(different|distinct|unique)\b/gi,
};
const SUPERLATIVE = /\b(best|worst|(?!interest|request|forest|harvest|[a-z]*test\b)[a-z]{3,}est|latest)\b/i;
/** The only words that a query may pass over. Any other may be a condition, as "not", "today" and the "A" of a grade are. */
const FILLER =
  /\b(what|which|who|is|are|was|were|has|have|had|the|of|in|for|by|per|each|every|there|all|this|these|please)\b|['’]s\b/gi;
const FOR_EACH = /\b(by|per|each|every)\b/i;
const GROUPS = /\b(by|per|each|every|which|what|who)\b/i;
const ABOUT_THE_SHEET = indexTerms(
  "row entry record line item sheet spreadsheet table file data attached value column across",
);
const MOST_VALUES = 5000;
const MAX_VALUE_CHARS = 60;
const RESULTS = { ranked: 3, grouped: 12 };

interface Column {
  name: string;
  terms: string[];
  isNumeric: boolean;
  /** Its distinct values, up to a limit. */
  values: Set<string>;
}

/** Whether the answer may depend on every row of a table. */
export function asksOverRows(question: string): boolean {
  return SUPERLATIVE.test(question) || Object.values(ASKS).some((words) => question.search(words) >= 0);
}

/**
 * The querier's work without a model. It gives nothing unless every word of the question is an aggregate, a column or a
 * cell's value, since a condition that was left out would give a wrong figure. It gives two queries for two readings.
 */
export async function queriesInCode(question: string, sheet: Sheet): Promise<SheetQuery[]> {
  if (!asksOverRows(question)) return [];
  const columns = await columnsOf(sheet);
  let rest = ` ${question.replace(/[?.!]+\s*$/, "")} `;

  const where: SheetQuery["where"] = [];
  const values = columns.flatMap((column) => [...column.values].map((value) => ({ column, value })));
  for (const { column, value } of values.toSorted((a, b) => b.value.length - a.value.length)) {
    const without = withoutPhrase(rest, value);
    if (without === null || searchTerms(value).length === 0 || asksOverRows(value)) continue;
    const isAmbiguous = columns.some((other) => other !== column && other.values.has(value));
    if (isAmbiguous || where.some((filter) => filter.column === column.name)) return [];
    where.push({ column: column.name, is: "=", value });
    rest = without;
  }

  const asks = (kind: keyof typeof ASKS): boolean => rest.search(ASKS[kind]) >= 0;
  const terms = indexTerms(rest);
  const inFull = columns.filter(
    (column) => column.terms.length > 0 && column.terms.every((term) => terms.includes(term)),
  );
  const named = inFull.filter(
    (column) =>
      !where.some((filter) => filter.column === column.name) && !inFull.some((other) => isPartOf(column, other)),
  );
  const known = [...ABOUT_THE_SHEET, ...inFull.flatMap((column) => column.terms)];
  // "How many orders?" counts the rows of orders.csv. In any other question, a word of the file's name may be a condition.
  if (asks("count")) known.push(...indexTerms(sheet.document.url).filter((term) => !/\d/.test(term)));
  const left = [...Object.values(ASKS), FILLER].reduce((text, words) => text.replace(words, " "), rest);
  const isKnown = (word: string): boolean =>
    inFull.some(({ name }) => name.toLowerCase().split(/\s+/).includes(word.toLowerCase())) ||
    indexTerms(word).some((term) => known.includes(term));
  if (!(left.match(/[\p{L}\p{N}]+|[<>%]/gu) ?? []).every(isKnown)) return [];

  const [measure, ...moreMeasures] = named.filter(({ isNumeric }) => isNumeric);
  const [label, ...moreLabels] = named.filter(({ isNumeric }) => !isNumeric);
  if (moreMeasures.length + moreLabels.length > 0 || (asks("highest") && asks("lowest"))) return [];
  const isRanked = asks("highest") || asks("lowest");
  const query = (aggregate: SheetQuery["aggregate"], column?: Column, group?: Column): SheetQuery => ({
    where,
    groupBy: group ? [{ column: group.name, first: null }] : [],
    aggregate,
    column: column?.name ?? null,
    times: null,
    order: asks("lowest") ? "ascending" : "descending",
    limit: isRanked && !FOR_EACH.test(rest) ? RESULTS.ranked : RESULTS.grouped,
  });

  const group = GROUPS.test(rest) ? label : undefined;
  const hasOwnRows = label !== undefined && label.values.size >= Math.min(MOST_VALUES, sheet.rows.length);
  if (!measure) {
    if (group && (asks("count") || /\b(most|fewest)\b/i.test(rest))) return [query("count", undefined, group)];
    if (!asks("count") || isRanked) return [];
    return [label ? query("distinct", label) : query("count")];
  }
  if (asks("distinct")) return asks("count") && !label ? [query("distinct", measure)] : [];
  if (label && !group) return [];
  const aggregate = (["average", "median", "sum"] as const).find(asks) ?? (asks("count") ? "sum" : null);
  if (aggregate) return isRanked && !group ? [] : [query(aggregate, measure, group)];
  if (!isRanked) return [];
  if (group && FOR_EACH.test(rest)) return [query(asks("lowest") ? "min" : "max", measure, group)];
  // "Which region has the highest sales?" may mean the region's total or a single row.
  return group && !hasOwnRows ? [query("sum", measure, group), query("none", measure)] : [query("none", measure)];
}

async function columnsOf({ columns: names, rows }: Sheet): Promise<Column[]> {
  const values = names.map(() => new Set<string>());
  await eachRow(rows, (row) => {
    for (const [at, cell] of cellsOf(row, names).entries()) {
      const seen = values[at];
      if (seen && cell && cell.length <= MAX_VALUE_CHARS && seen.size < MOST_VALUES) seen.add(cell);
    }
  });
  return names.map((name, at) => {
    const cells = [...(values[at] ?? [])];
    const isNumeric =
      !/\b(id|year|number|no|code)\b/i.test(name) &&
      cells.filter((cell) => amountOf(cell, false) !== null).length > cells.length / 2;
    // A unit in brackets is seldom part of a question, and an amount in a question is no filter.
    return { name, terms: indexTerms(name.replace(/\(.*\)/, "")), isNumeric, values: new Set(isNumeric ? [] : cells) };
  });
}

/** "Price" is part of "Unit price". */
function isPartOf(column: Column, other: Column): boolean {
  return other.terms.length > column.terms.length && column.terms.every((term) => other.terms.includes(term));
}

/** Null unless the text holds the phrase as whole words. The text begins and ends with a space. */
function withoutPhrase(text: string, phrase: string): string | null {
  const at = text.toLowerCase().indexOf(phrase.toLowerCase());
  const end = at + phrase.length;
  if (at < 0 || /[\p{L}\p{N}]/u.test(`${text[at - 1]}${text[end]}`)) return null;
  return `${text.slice(0, at)} ${text.slice(end)}`;
}
