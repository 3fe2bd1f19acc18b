import { scaledBy, unitsOf, withUnits, type Figure } from "./figure.ts";

const RANGE_WORD = /^(?:-|~|〜|to|and|or|through|bis|und|đến|tới|và|à|et|a|y|至|到|до)$/;

/** In "$4–5 million" and "2019–20", each end takes what only the other spells out. */
export function shareAcrossRange(low: Figure, high: Figure, link: string): void {
  const [from, to] = [low.readings[0], high.readings[0]];
  if (!from || !to || !(RANGE_WORD.test(link) || (link === "/" && low.kind === "year"))) return;
  if (low.kind === "year" && high.start === low.end + 1 && /^\d\d$/.test(high.written) && !to.unit && to.scale === 1) {
    high.readings = [{ ...to, value: from.value + ((to.value - (from.value % 100) + 100) % 100) }];
    high.kind = "year";
  }
  if (high.kind !== "amount" || low.kind === "label" || (low.kind === "year" && to.value / to.scale < from.value))
    return;
  if (from.unit?.money && !to.unit) high.readings.push(...withUnits([to], unitsOf(low)));
  // "Chapter 3 and 5 miles" is no range, so only a dash or "to" rules out the bare number.
  const certain = (link === "-" || link === "to") && low.kind === "amount";
  if (from.scale === 1 && to.scale > 1) {
    const scaled = low.readings.map((reading) => scaledBy(reading, to.scale));
    // "From $900 to $1.2 million" may mean just $900.
    low.readings = certain && from.value < to.value / to.scale && link === "-" ? scaled : [...low.readings, ...scaled];
  }
  if (!from.unit && to.unit) {
    const measured = withUnits(low.readings, unitsOf(high));
    low.readings = certain ? measured : [...low.readings, ...measured];
  }
  low.noun ??= high.noun;
}
