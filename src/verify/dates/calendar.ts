import { DAY_MS } from "../../support/time.ts";
import type { ParsedText } from "../text/parsed-text.ts";
import { lexicon } from "../text/tokens.ts";
import type { Day } from "./find-dates.ts";

/** How many of a source's first dates may be its dateline. A page may show the day of the visit, or of an update, before the day that it was written. */
const DATELINES = 2;

/** The days and years that a claim may name although no source spells them out. */
export interface Calendar {
  days: Day[];
  years: Set<number>;
}

type Reference = { days: number } | { months: number } | { years: number } | { weekday: number };

const WEEKDAYS =
  "sunday|sonntag monday|montag tuesday|dienstag wednesday|mittwoch thursday|donnerstag friday|freitag saturday|samstag";
const referenceAt = lexicon<Reference>([
  [{ days: -1 }, "yesterday|last night|gestern|hôm qua|ayer|昨天|昨日"],
  [{ days: 1 }, "tomorrow|ngày mai|demain|明天|明日"],
  [{ months: -1 }, "last month|vormonat|tháng trước|上个月|先月"],
  [{ months: 1 }, "next month|nächsten monat|tháng sau|下个月|来月"],
  [{ years: -1 }, "last year|a year earlier|a year ago|previous year|prior year|vorjahr|vergangenen jahr|letztes jahr"],
  [{ years: -1 }, "năm ngoái|année dernière|año pasado|去年|昨年"],
  [{ years: 1 }, "next year|nächstes jahr|nächsten jahr|kommenden jahr|năm sau|année prochaine|próximo año|明年|来年"],
  ...WEEKDAYS.split(" ").map((names, weekday) => [{ weekday }, names] as const),
]);

/** Resolves "yesterday", "on Tuesday" and "last year" against the known days and each source's own dateline. */
export function calendarOf(sources: readonly ParsedText[], knownDays: readonly string[]): Calendar {
  const known = knownDays.map((day) => Date.parse(day.slice(0, 10))).filter((time) => !Number.isNaN(time));
  const days = known.map(dayOf);
  const years = new Set(days.flatMap(({ year }) => year ?? []));
  for (const { tokens, dates } of sources) {
    const references = new Set(tokens.flatMap((_, at) => referenceAt(tokens, at)?.meanings ?? []));
    const fullDates = dates.flatMap(({ readings }) => readings).filter(({ year, day }) => year && day);
    const datelines = fullDates.slice(0, DATELINES).map(({ year = 0, month, day }) => Date.UTC(year, month - 1, day));
    for (const anchor of [...known, ...datelines]) {
      const { year = 0, month } = dayOf(anchor);
      for (const reference of references) {
        if ("years" in reference) years.add(year + reference.years);
        else if ("days" in reference) days.push(dayOf(anchor + reference.days * DAY_MS));
        else if ("months" in reference)
          days.push({ ...dayOf(Date.UTC(year, month - 1 + reference.months)), day: undefined });
        else {
          const back = (new Date(anchor).getUTCDay() - reference.weekday + 7) % 7;
          days.push(dayOf(anchor - back * DAY_MS));
          if (back > 0) days.push(dayOf(anchor + (7 - back) * DAY_MS));
        }
      }
    }
  }
  return { days, years };
}

export function dayOf(time: number): Day {
  const date = new Date(time);
  return { year: date.getUTCFullYear(), month: date.getUTCMonth() + 1, day: date.getUTCDate() };
}
