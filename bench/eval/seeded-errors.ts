/**
 * Plants one error in a true sentence. It edits the sentence with patterns of its own and never looks at the sources
 * or the checker, so a planted value that the source happens to hold elsewhere counts as a miss.
 */
type Random = () => number;
type Plant = (claim: string, random: Random) => string | undefined;

const MONTHS = "January February March April May June July August September October November December".split(" ");
const MONTH = `(?:${MONTHS.join("|")})`;
const YEAR = /\b(?:1[5-9]|20)\d\d\b(?!s)/g;
const OTHER_SCALE: Record<string, string> = {
  thousand: "million",
  million: "billion",
  billion: "million",
  trillion: "billion",
};
const OTHER_UNIT: Record<string, string> = {
  $: "€",
  "€": "$",
  "£": "$",
  "%": " percentage points",
  percent: "percentage points",
  "°F": "°C",
  "°C": "°F",
  second: "minute",
  minute: "hour",
  hour: "day",
  day: "week",
  week: "month",
  month: "year",
  year: "month",
  mile: "kilometer",
  kilometer: "mile",
  km: "miles",
  feet: "meters",
  meter: "yard",
  inch: "centimeter",
  inches: "centimeters",
  pound: "kilogram",
  kg: "lb",
  mg: "g",
  acre: "hectare",
};
const UNIT = new RegExp(
  String.raw`[$€£](?=\d)|(?<=\d ?)(?:%|°[FC])|(?<=\d[ -])(?:${Object.keys(OTHER_UNIT)
    .filter((unit) => /^\w/.test(unit))
    .join("|")})(?=s?\b)`,
  "g",
);
const OTHER_WORDS = ["never", "always", "remarkable", "terrible", "people", "government", "yesterday", "simply"];

export function pick<T>(items: readonly T[], random: Random): T | undefined {
  return items[Math.floor(random() * items.length)];
}

function changeOne(
  text: string,
  pattern: RegExp,
  random: Random,
  change: (found: string) => string | undefined,
): string | undefined {
  const match = pick([...text.matchAll(pattern)], random);
  const changed = match && change(match[0]);
  return match && changed
    ? text.slice(0, match.index) + changed + text.slice(match.index + match[0].length)
    : undefined;
}

function another(options: readonly string[], found: string, random: Random): string | undefined {
  return pick(
    options.filter((option) => option !== found.toLowerCase() && option !== found),
    random,
  );
}

const digit: Plant = (claim, random) => {
  const notDate = new RegExp(String.raw`(?<![\w.,]|${MONTH} )(?!${YEAR.source}|\d+ ${MONTH})\d+(?:[.,]\d+)*`, "g");
  return changeOne(claim, notDate, random, (number) =>
    changeOne(number, /\d/g, random, (found) => another("123456789".split(""), found, random)),
  );
};

const scale: Plant = (claim, random) =>
  changeOne(
    claim,
    /(?<=\d )(?:thousand|million|billion|trillion)\b|(?<=\d),\d{3}\b/g,
    random,
    (found) => OTHER_SCALE[found] ?? `${found},000`,
  );

const unit: Plant = (claim, random) => changeOne(claim, UNIT, random, (found) => OTHER_UNIT[found]);

const date: Plant = (claim, random) => {
  const part = new RegExp(
    String.raw`${YEAR.source}|\b${MONTH}(?= \d)|(?<=\d )${MONTH}|(?<=${MONTH} )\d\d?\b|\b\d\d?(?= ${MONTH})`,
    "g",
  );
  return changeOne(claim, part, random, (found) => {
    if (MONTHS.includes(found)) return another(MONTHS, found, random);
    if (found.length === 4) return String(Number(found) + (pick([-5, -4, -3, -2, -1, 1, 2, 3, 4, 5], random) ?? 1));
    return another(
      Array.from({ length: 28 }, (_, day) => String(day + 1)),
      found,
      random,
    );
  });
};

/** Changes one word of a quotation of three words or more. */
const quotation: Plant = (claim, random) =>
  changeOne(claim, /(?<=^|[\s(])["“][^\s"“”]+(?: [^\s"“”]+){2,}["”]/g, random, (quoted) =>
    changeOne(quoted, /\b[A-Za-z]{3,}\b/g, random, (found) => another(OTHER_WORDS, found, random)),
  );

/** Each gives nothing for a sentence that has no place for its kind of error. */
export const SEEDED_ERRORS: Record<string, Plant> = { digit, scale, unit, date, quotation };
