import { sentenceSpans } from "../../evidence/passages.ts";
import { sameMeasure, yearOf, type Figure } from "../figures/figure.ts";
import { textOf, type ParsedText } from "../text/parsed-text.ts";
import type { Row } from "./find-cells.ts";
import { labelOf } from "./labels.ts";

/** What stands between the items of a list. */
const LIST_GAP = /^\)?,? ?(?:and )?(?:fiscal (?:year )?)?\(?$/i;
/** What stands between an amount and its year. */
const YEAR_GAP = /^\)? (?:\p{L}+ )?(?:in|for|at|as of|during)(?: the)?(?: (?:fiscal|year|end of|year ended))* $/iu;

/**
 * Sentences that give one thing for several years, as rows with a column for each year: "$5 million in 2024, against $4
 * million in 2023", and "In 2024 and 2023 it was $5 million and $4 million".
 */
export function seriesInProse(source: ParsedText): Row[] {
  const figures = source.figures
    .filter((figure) => figure.form === "digits" && (figure.kind === "amount" || yearOf(figure)))
    .toSorted((a, b) => a.start - b.start);
  let next = 0;
  return sentenceSpans(source.text).flatMap(({ end }) => {
    const first = next;
    while ((figures[next]?.start ?? Infinity) < end) next += 1;
    return seriesIn(figures.slice(first, next), source);
  });
}

function seriesIn(figures: readonly Figure[], source: ParsedText): Row[] {
  const gap = (a: Figure, b: Figure): string => source.text.slice(a.end, b.start);
  const lists: Figure[][] = [];
  for (const figure of figures) {
    const last = lists.at(-1)?.at(-1);
    const isAlike = last && Boolean(yearOf(last)) === Boolean(yearOf(figure)) && sameMeasure(last, figure);
    if (last && isAlike && LIST_GAP.test(gap(last, figure))) lists.at(-1)?.push(figure);
    else lists.push([figure]);
  }
  const isYears = (list: readonly Figure[]): boolean => list.some(yearOf);

  const [years, ...moreYears] = lists.filter((list) => list.length > 1 && isYears(list));
  if (years) {
    const parallel = moreYears.length > 0 ? [] : lists.filter((list) => list.length === years.length && !isYears(list));
    return parallel.map((list) =>
      rowOf(
        list.map((figure, at) => [figure, years[at] ?? figure]),
        source,
      ),
    );
  }
  const dated = figures.flatMap((figure, at): [Figure, Figure][] => {
    const year = figures[at + 1];
    return year && yearOf(year) && !yearOf(figure) && YEAR_GAP.test(gap(figure, year)) ? [[figure, year]] : [];
  });
  return dated.length > 1 ? [rowOf(dated, source)] : [];
}

function rowOf(pairs: readonly [amount: Figure, year: Figure][], source: ParsedText): Row {
  const row: Row = { labels: [], cells: [], table: [], isTabular: false };
  row.cells = pairs.map(([figure, year]) => ({ figure, row, column: labelOf(textOf(source, year)) }));
  return row;
}
