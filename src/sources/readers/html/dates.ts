import { COMMON_LANGUAGES, monthNames } from "../../../evidence/months.ts";
import { DAY_MS } from "../../../support/time.ts";

/** Before the web, a date beside a text is more likely its subject than its day of publication. */
const FIRST_YEAR = 1991;

const YEAR = String.raw`(?<year>(?:19|20)\d\d)`;
const DAY = String.raw`(?<day>\d{1,2})(?:st|nd|rd|th|ST|ND|RD|TH|er|[.º°])?`;
/** The alphabets from Latin to Greek Extended. `\p{L}` takes longer to compile than a page takes to read. */
const LETTER = String.raw`[A-Za-z\u00C0-\u1FFF]`;
const NAME = String.raw`(?<name>${LETTER}{3,14})\.?`;
const PATTERNS = [
  String.raw`${YEAR}(?:[-/]|\. ?| ?[年년] ?)(?<month>\d{1,2})(?:[-/]|\. ?| ?[月월] ?)(?<day>\d{1,2})`,
  String.raw`(?<day>\d{1,2})\. ?(?<month>\d{1,2})\. ?${YEAR}`,
  String.raw`(?<![\d.])(?<day>\d\d)\.(?<month>\d\d)\.(?<year>[0-3]\d)(?!\.\d)`,
  String.raw`(?<first>\d{1,2})[-/](?<second>\d{1,2})[-/]${YEAR}`,
  String.raw`${DAY}[ /-]?(?:de |DE |of )?${NAME},?[ /-](?:del? |DE )?${YEAR}`,
  String.raw`(?<!${LETTER})${NAME} ${DAY}(?:, ?| )${YEAR}`,
  String.raw`${YEAR}\.? ${NAME} ${DAY}`,
  String.raw`(?<day>\d{1,2}) tháng (?<month>\d{1,2}),? (?:năm )?${YEAR}`,
].map((pattern) => new RegExp(String.raw`(?<!\d)${pattern}(?!\d)`, "g"));

export interface FoundDay {
  /** `YYYY-MM-DD`. */
  day: string;
  index: number;
  length: number;
}

/** The days that a short text names, in order and as written: a time zone never moves one. */
export function findDays(text: string, language = ""): FoundDay[] {
  if (!/(19|20)\d\d|\d\d\.\d\d\.\d\d/.test(text)) return [];
  const found = PATTERNS.flatMap((pattern) =>
    [...text.matchAll(pattern)].flatMap((match) => {
      const day = dayOfMatch(match.groups ?? {}, language);
      return day ? [{ day, index: match.index, length: match[0].length }] : [];
    }),
  );
  return found.toSorted((a, b) => a.index - b.index);
}

/** The day in a field that is meant to hold one, where 20240131 and Unix times also occur. */
export function dayOfField(value: string | null | undefined, language = ""): string | null {
  const text = value?.trim().slice(0, 100) ?? "";
  const compact = /^((?:19|20)\d\d)(\d\d)(\d\d)/.exec(text);
  if (compact) return calendarDay(Number(compact[1]), Number(compact[2]), Number(compact[3]));
  const unix = /^1\d{9}(\d{3})?$/.test(text) ? new Date(Number(text.slice(0, 10)) * 1000).toISOString() : null;
  // As in "Tue Mar 05 09:30:00 CET 2024".
  return findDays(unix ?? text.replace(/ \d\d:\d\d:\d\d( \S+)?(?= \d{4}$)/, ""), language)[0]?.day ?? null;
}

export function dayOfAddress(url: string | undefined): string | null {
  // The date in a file's name is as often the day on which someone saved it.
  if (!url || url.startsWith("file:")) return null;
  const path = url.replace(/^https?:\/\/[^/]*|[?#].*/g, "");
  const match =
    /(?<!\d)((?:19|20)\d\d)([/_-])(\d\d?|[a-z]{3})\2(\d\d?)(?=[/_.-]|$)/i.exec(path) ??
    /[/_-](20\d\d)()(\d\d)(\d\d)(?=[/_.-]|$)/.exec(path);
  if (!match) return null;
  const [, year, , month = "", day] = match;
  return calendarDay(Number(year), Number(month) || monthOf(month, "en"), Number(day));
}

function dayOfMatch(groups: Partial<Record<string, string>>, language: string): string | null {
  const year = Number(groups.year?.padStart(4, "20"));
  if (!groups.first) {
    return calendarDay(year, groups.name ? monthOf(groups.name, language) : Number(groups.month), Number(groups.day));
  }
  const [first, second] = [Number(groups.first), Number(groups.second)];
  // 01/02/2024 is January in the United States and February elsewhere: with no language to tell, it is no date.
  if (first <= 12 && second <= 12 && first !== second && /^(en)?$/i.test(language)) return null;
  const monthFirst = second > 12 || (first <= 12 && /^en-US$/i.test(language));
  return monthFirst ? calendarDay(year, first, second) : calendarDay(year, second, first);
}

function calendarDay(year: number, month: number, day: number): string | null {
  const date = new Date(Date.UTC(year, month - 1, day));
  const exists = date.getUTCMonth() === month - 1 && date.getUTCDate() === day;
  return exists && year >= FIRST_YEAR && date.getTime() < Date.now() + DAY_MS ? date.toISOString().slice(0, 10) : null;
}

/** 1 to 12, or 0 for another word. */
function monthOf(word: string, language: string): number {
  const own = /^[a-z]{2,3}\b/.exec(language.toLowerCase()) ?? [];
  const name = word.toLowerCase();
  for (const each of [...own, ...COMMON_LANGUAGES]) {
    const month = monthNames(each, "long").get(name) ?? monthNames(each, "short").get(name);
    if (month) return month;
  }
  return 0;
}

export function daysApart(one: string, other: string): number {
  return Math.abs(Date.parse(one) - Date.parse(other)) / DAY_MS;
}
