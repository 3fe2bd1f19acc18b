import { COMMON_LANGUAGES, monthNames } from "../../evidence/months.ts";
import type { TextSpan, Token } from "../text/tokens.ts";

/** A day, or as much of one as was written. */
export interface Day {
  year?: number;
  month: number;
  day?: number;
}

export interface WrittenDate extends TextSpan {
  /** "3/4/2024" has two readings. */
  readings: Day[];
  /** Token indexes: the date's first, and the one after its last. */
  first: number;
  next: number;
}

const VIETNAMESE_MONTHS = "một|hai|ba|tư|năm|sáu|bảy|tám|chín|mười|mười một|mười hai".split("|");

// The patterns read the tokens joined by single spaces, with each month's name as "@" and its number.
const DAY = String.raw`(?:3[01]|[12]\d|0?[1-9])`;
const TH = String.raw`(?: (?:st|nd|rd|th|er|°))?`;
const MONTH_NUMBER = String.raw`(?<month>1[0-2]|0?[1-9])`;
const MONTH = String.raw`@(?<month>\d+)`;
const YEAR = String.raw`(?<year>(?:1\d|2[01])\d\d)`;
const THEN_YEAR = String.raw`(?:(?: \.)?(?: (?:,|of|de|del|-))? ${YEAR})`;
const TO = String.raw`(?:-|to|and|&|bis|und|au|al)`;
const NO_UNIT = String.raw`(?! (?:%|:|percent|million|billion))`;

const PATTERNS = [
  String.raw`${YEAR}(?: [-/.] |\.)${MONTH_NUMBER}(?: [-/.] |\.)(?<day>${DAY})`,
  String.raw`(?<day>${DAY})(?: [-/] |\.| \. )(?<either>${DAY})(?: [-/] |\.| \. )${YEAR}`,
  String.raw`(?<day>${DAY}) / (?<either>${DAY}) / (?<year>\d\d)`,
  String.raw`(?<day>${DAY}) - ${MONTH} - (?<year>\d\d)(?! (?:- )?@)`,
  String.raw`(?:${YEAR} [年년] )?${MONTH_NUMBER} [月월](?: (?<day>${DAY}) [日일号])?`,
  String.raw`(?:(?<day>${DAY}) )?tháng (?<month>1[0-2]|0?[1-9]|${VIETNAMESE_MONTHS.toReversed()
    .join("|")
    .replace("năm", String.raw`năm(?! \d)`)})(?: (?:năm|/|,|-) ${YEAR})?`,
  String.raw`(?<=ngày )(?<day>${DAY}) [/-] ${MONTH_NUMBER}`,
  String.raw`(?:(?<from>${DAY})${TH}(?: \.)? ${TO} )?(?<day>${DAY})${TH}(?: (?:\.|of|de|-))? ${MONTH}(?! ${DAY}${TH} , \d{4})${THEN_YEAR}?`,
  String.raw`${MONTH}(?: \.| the)? (?:(?<from>${DAY})${TH} ${TO} (?=${DAY} (?!@)))?(?<day>${DAY})${TH}${NO_UNIT}${THEN_YEAR}?`,
  String.raw`${MONTH}(?= ${TO} @)`,
  String.raw`${MONTH}${THEN_YEAR}`,
  String.raw`(?<month>1[0-2]|0[1-9]) / ${YEAR}`,
  // A month's name alone needs a preposition, because it may be a person's.
  String.raw`(?<=(?:^| )(?:in|since|until|by|from|to|and|of|last|next|this|early|late|mid -|im|seit|bis|ab|en|em|в) )${MONTH}`,
].map((pattern) => new RegExp(`(?<=^| )${pattern}(?= |$)`, "g"));

/** The dates of a text that name a month at least. A year alone is a figure. */
export function findDates(tokens: readonly Token[]): WrittenDate[] {
  const words = tokens.map(patternWord);
  const tokenAt = new Map<number, number>();
  let offset = 0;
  for (const [index, word] of words.entries()) {
    tokenAt.set(offset, index);
    offset += word.length + 1;
  }

  const dates: WrittenDate[] = [];
  let line = words.join(" ");
  for (const pattern of PATTERNS) {
    line = line.replace(pattern, (whole: string, ...rest: unknown[]) => {
      const [index, , groups] = rest.slice(-3) as [number, string, Record<string, string | undefined>];
      const first = tokenAt.get(index) ?? 0;
      const next = first + whole.split(" ").length;
      const span = { first, next, start: tokens[first]?.start ?? 0, end: tokens[next - 1]?.end ?? 0 };
      const found = [groups.from ? readingsOf({ ...groups, day: groups.from }, whole) : [], readingsOf(groups, whole)];
      dates.push(...found.filter((readings) => readings.length > 0).map((readings) => ({ ...span, readings })));
      // Blanked, so that a looser pattern does not read it again.
      return "_".repeat(whole.length);
    });
  }
  return dates.toSorted((a, b) => a.start - b.start);
}

/** The months that a text names, in a date or alone. */
export function monthsNamed(tokens: readonly Token[]): Set<number> {
  return new Set(tokens.map(patternWord).flatMap((word) => (/^@\d/.test(word) ? Number(word.slice(1)) : [])));
}

let months: ReadonlyMap<string, number> | undefined;

/** Only English and German short names are known. Those of other languages spell English words: "set", "out", "ago". */
function knownMonths(): ReadonlyMap<string, number> {
  months ??= new Map([
    ...COMMON_LANGUAGES.flatMap((language) => [...monthNames(language, "long")]),
    ...["en", "de"].flatMap((language) => [...monthNames(language, "short")]),
  ]);
  return months;
}

function patternWord(token: Token): string {
  const month = knownMonths().get(token.text);
  const verb = !token.capitalised && /^(?:may|march|mar)$/.test(token.text);
  if (month && !verb) return `@${month}`;
  return token.text.replaceAll(" ", "") || "_";
}

function readingsOf(groups: Record<string, string | undefined>, written: string): Day[] {
  const year = groups.year ? fullYear(groups.year) : undefined;
  const day = groups.day ? Number(groups.day) : undefined;
  if (!groups.either) {
    return [{ year, month: Number(groups.month) || VIETNAMESE_MONTHS.indexOf(groups.month ?? "") + 1, day }];
  }
  const dayFirst = { year, month: Number(groups.either), day };
  const monthFirst = { year, month: day ?? 0, day: dayFirst.month };
  // With dots, the day comes first everywhere that it can.
  const orders = written.includes(".") && dayFirst.month <= 12 ? [dayFirst] : [dayFirst, monthFirst];
  return orders.filter(({ month }) => month <= 12);
}

/** POSIX's rule for two-digit years. */
function fullYear(written: string): number {
  const year = Number(written);
  return written.length === 4 ? year : year + (year < 69 ? 2000 : 1900);
}
