import { canCompact, columnsLine, compactRows } from "./compact-rows.ts";
import type { Passage } from "./document.ts";
import type { Ledger } from "./ledger.ts";
import { headingsOf, type Table } from "./outline.ts";

/** With fewer passages of a table, as in a citation, each row keeps its columns' names. */
const COMPACT_FROM_PASSAGES = 3;

/**
 * One source's passages as a model reads them: in the document's order, one to a line after its id, with a line for the
 * headings wherever they change. Unless the whole document is shown, tables are compacted to leave room for more of it.
 */
export function layOut(ledger: Ledger, passages: readonly Passage[]): string[] {
  const found = [...new Set(passages.map(({ id }) => id))].flatMap((id) => ledger.locate(id) ?? []);
  const shownOf = new Map<Table | null, number>();
  for (const { place } of found) shownOf.set(place.table, (shownOf.get(place.table) ?? 0) + 1);

  const lines: string[] = [];
  let last: { path: string; locator: string | null; compacted: Table | null } = {
    path: "",
    locator: null,
    compacted: null,
  };
  for (const { entry, at, place } of found.toSorted((a, b) => a.at - b.at)) {
    const { table, locator } = place;
    const { title } = entry.index;
    const headings = headingsOf(title, { ...place, likelyHeading: "" });
    const path = headings.join(" > ");
    if (path !== last.path) lines.push(`Under: ${oneLine(path || title)}`);

    const isLong = (shownOf.get(table) ?? 0) >= COMPACT_FROM_PASSAGES && found.length < entry.passages.length;
    const compacted = isLong && holdsSeveralRows(ledger, entry.passages[at]) && canCompact(table) ? table : null;
    if (compacted && compacted !== last.compacted) lines.push(oneLine(columnsLine(compacted)));

    const isNewPlace = locator !== null && locator !== last.locator && ![title, ...headings].includes(locator);
    const text = compacted ? compactRows(place.text, compacted) : place.text;
    lines.push(`[${entry.passages[at]?.id}] ${isNewPlace ? `(${locator}) ` : ""}${oneLine(text)}`);
    last = { path, locator, compacted };
  }
  return lines;
}

/** The passages of each source, in the order in which the sources first appear. */
export function bySource(passages: readonly Passage[]): Map<string, Passage[]> {
  const groups = new Map<string, Passage[]>();
  for (const passage of passages) {
    if (!groups.get(passage.sourceId)?.push(passage)) groups.set(passage.sourceId, [passage]);
  }
  return groups;
}

/** Source by source, and within each as they stand there. */
export function inReadingOrder(ledger: Ledger, passages: readonly Passage[]): Passage[] {
  const placeOf = ({ id }: Passage): number => ledger.locate(id)?.at ?? 0;
  return [...bySource(passages).values()].flatMap((group) => group.toSorted((a, b) => placeOf(a) - placeOf(b)));
}

/** The room that passages take when they are laid out. */
export function shownChars(ledger: Ledger, passages: readonly Passage[]): number {
  const lines = [...bySource(passages).values()].flatMap((group) => layOut(ledger, group));
  return lines.reduce((sum, line) => sum + line.length + 1, 0);
}

/** The first of the passages, each once: as many as fit in `maxChars` by their own length or as they are laid out. */
export function firstThatFit(ledger: Ledger, given: Iterable<Passage>, maxChars: number): Passage[] {
  const passages = [...new Set(given)];
  const fits = (first: readonly Passage[]): boolean =>
    first.reduce((sum, { text }) => sum + text.length, 0) <= maxChars || shownChars(ledger, first) <= maxChars;
  if (fits(passages)) return passages;
  let [fitting, tooMany] = [0, passages.length];
  while (tooMany - fitting > 1) {
    const middle = Math.floor((fitting + tooMany) / 2);
    if (fits(passages.slice(0, middle))) fitting = middle;
    else tooMany = middle;
  }
  return passages.slice(0, fitting);
}

/** A row that is picked out of a long sheet stands alone. */
function holdsSeveralRows(ledger: Ledger, passage: Passage | undefined): boolean {
  return passage !== undefined && ledger.unitOf(passage.id).length > 1;
}

function oneLine(text: string): string {
  return text.replace(/\s*\n\s*/g, " / ");
}
