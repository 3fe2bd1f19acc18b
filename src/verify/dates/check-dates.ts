import { yearOf } from "../figures/figure.ts";
import { doubt, problem, type Objection } from "../objection.ts";
import { textOf, type ParsedText } from "../text/parsed-text.ts";
import { dayOf, type Calendar } from "./calendar.ts";
import { monthsNamed, type Day, type WrittenDate } from "./find-dates.ts";

/** One reading of a date in a source, with the words that it is written in. */
interface CitedDay extends Day {
  written: string;
}

/** Objects to each date of a claim that neither a source nor the calendar bears out. */
export function* checkDates(
  claim: ParsedText,
  sources: readonly ParsedText[],
  uncited: readonly ParsedText[],
  calendar: Calendar,
): Generator<Objection> {
  if (claim.dates.length === 0) return;
  const [cited, elsewhere] = [daysIn(sources), daysIn(uncited)];
  const months = new Set(sources.flatMap(({ tokens }) => [...monthsNamed(tokens)]));
  const years = new Set([...calendar.years, ...sources.flatMap(({ figures }) => figures.map(yearOf))]);

  for (const date of claim.dates) {
    const fitting = <T extends Day>(days: readonly T[]): T[] =>
      days.filter((actual) => date.readings.some((stated) => fits(stated, actual)));
    const { year, month = 0, day } = date.readings[0] ?? {};
    if (fitting(calendar.days).length > 0 || (!year && !day && months.has(month))) continue;
    const like = fitting(cited);
    if (like.some((actual) => year === undefined || actual.year === year)) continue;

    const stated = textOf(claim, date);
    const sameDay = cited.find(
      (other) => day !== undefined && other.month === month && other.day === day && other.year,
    );
    if (like.length > 0 && !sameDay) {
      if (years.has(year)) continue;
      const isKnown = uncited.some(({ figures }) => figures.some((figure) => yearOf(figure) === year));
      yield (isKnown ? doubt : problem)(`The cited text does not give the year of "${stated}".`);
      continue;
    }
    const nearest =
      sameDay ?? cited.find((other) => other.month === month) ?? cited.find((other) => other.year === year);
    const mayHold =
      fitting(elsewhere).length > 0 || startsPeriod(date, cited) || (cited.length === 0 && datesTheSource(date, claim));
    yield (mayHold ? doubt : problem)(
      `The date "${stated}" is not in the cited text${nearest ? `, which has "${nearest.written}"` : ""}.`,
    );
  }
}

/** The dates in a source that agree with the claim's as far as both go. News seldom repeats the year. */
export function datesLike(date: WrittenDate, source: ParsedText): WrittenDate[] {
  return source.dates.filter((cited) =>
    date.readings.some((stated) => cited.readings.some((actual) => fits(stated, actual))),
  );
}

function fits(stated: Day, actual: Day): boolean {
  if (stated.month !== actual.month || (stated.day !== undefined && stated.day !== actual.day)) return false;
  return stated.year === undefined || actual.year === undefined || stated.year === actual.year;
}

/** The days that some texts name, each once. */
function daysIn(texts: readonly ParsedText[]): CitedDay[] {
  const days = new Map<string, CitedDay>();
  for (const text of texts) {
    for (const date of text.dates) {
      for (const reading of date.readings) {
        const key = `${reading.year}-${reading.month}-${reading.day}`;
        if (!days.has(key)) days.set(key, { ...reading, written: textOf(text, date) });
      }
    }
  }
  return [...days.values()];
}

/** Whether the claim gives the date as a document's own, which an excerpt seldom shows: "the report of May 2024". */
function datesTheSource({ first }: WrittenDate, { tokens }: ParsedText): boolean {
  const before = tokens.slice(Math.max(0, first - 5), first).map(({ text }) => text);
  return /(?:\bdated|, (?:published|filed) (?:on|in)|(?:report|filing|\d - [kqf]) (?:of|from))$/.test(before.join(" "));
}

/** Whether the date follows a cited last day of a month: after a year that ends on 31 May, the next starts in June. */
function startsPeriod({ readings }: WrittenDate, cited: readonly Day[]): boolean {
  return cited.some(({ year, month, day }) => {
    if (!year || !day || day < 28) return false;
    const next = dayOf(Date.UTC(year, month - 1, day + 1));
    return next.day === 1 && readings.some((stated) => fits(stated, next));
  });
}
