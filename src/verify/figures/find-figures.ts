import { isContentWord, type Language } from "../text/words.ts";
import { clockAt } from "./clock-times.ts";
import { scaledBy, withUnits, type Figure, type Quantity } from "./figure.ts";
import { numeralAt, type Numeral } from "./numerals.ts";
import { shareAcrossRange } from "./ranges.ts";
import type { Token } from "../text/tokens.ts";
import { hedgeAfter, hedgeBefore, PERCENT_UNIT, unitAfter, unitBefore, YEAR_UNIT, type Unit } from "./units.ts";

/** Single letters are scales for certain only next to a currency. */
const SCALE_LETTERS = new Map(Object.entries({ k: 1e3, m: 1e6, mm: 1e6, b: 1e9, t: 1e12 }));
const ORDINAL_ENDING = /^(?:st|nd|rd|th)$/;

/** The figures of a text, in order. `taken` holds the tokens that belong to dates. */
export function findFigures(tokens: readonly Token[], language: Language, taken: ReadonlySet<number>): Figure[] {
  const figures: Figure[] = [];
  for (let at = 0; at < tokens.length;) {
    const hedge = hedgeBefore(tokens, at);
    const first = hedge?.next ?? at;
    const figure = taken.has(first) ? undefined : (clockAt(tokens, first) ?? figureAt(tokens, first, language));
    if (!figure) {
      at += 1;
      continue;
    }
    figure.hedge = hedge?.meanings[0] ?? hedgeAfter(tokens, figure.next)?.meanings[0];
    if (hedge) figure.hedgeStart = tokens[at]?.start;
    const previous = figures.at(-1);
    if (previous?.next === first - 1) shareAcrossRange(previous, figure, tokens[first - 1]?.text ?? "");
    figures.push(...(figure.readings.length === 0 ? listItems(figure) : [figure]));
    at = figure.next;
  }
  return figures;
}

function figureAt(tokens: readonly Token[], first: number, language: Language): Figure | undefined {
  const prefix = unitBefore(tokens, first);
  // In "a $5 fee" the article is not the A of "A$5".
  if (prefix && prefix.next > first + 1 && tokens[first]?.text.length === 1 && !tokens[first + 1]?.glued)
    return undefined;
  // Accountants write a loss as "$(12.4)".
  const at = prefix ? prefix.next + Number(tokens[prefix.next]?.text === "(" && tokens[prefix.next]?.glued) : first;
  const numeral = numeralAt(tokens, at, language);
  if (!numeral) return undefined;
  const written = tokens[at]?.text ?? "";
  const digits = numeral.form === "digits";
  const plainYear = !prefix && numeral.next === at + 1 && /^(?:1\d|2[01])\d\d$/.test(written);

  const formEnd = digits && !prefix && !plainYear ? formNameEnd(tokens, numeral.next) : undefined;
  const inName = digits && !prefix && isInsideName(tokens, at);
  const label = inName || formEnd !== undefined;
  const decadeEnd = digits && !prefix && !label ? decadeEndAt(tokens, at) : undefined;
  const ordinal = digits && tokens[numeral.next]?.glued && ORDINAL_ENDING.test(tokens[numeral.next]?.text ?? "");
  const { readings, next }: { readings: Quantity[]; next: number } =
    label || decadeEnd || ordinal
      ? { readings: numeral.amounts, next: formEnd ?? decadeEnd ?? numeral.next + Number(Boolean(ordinal)) }
      : measure(tokens, numeral, prefix?.meanings, plainYear);
  const bare = readings.every((reading) => !reading.unit);
  if (numeral.form === "implied" && bare && /^an?$/.test(written) && next === at + 1) return undefined;

  const kind = label ? "label" : decadeEnd ? "decade" : plainYear && next === at + 1 ? "year" : "amount";
  const noun = tokens[tokens[next]?.text === "-" && tokens[next]?.glued ? next + 1 : next];
  const sign = tokens[first - 1];
  const nameStart = inName ? tokens[at - (sign?.text === "-" ? 2 : 1)]?.start : undefined;
  return {
    readings: [
      ...readings,
      ...otherReadings(readings, written, tokens[at - 1], noun, outOfAt(tokens, first, next, language)),
    ],
    form: numeral.form,
    kind,
    written,
    negative:
      sign?.text === "-" && tokens[first]?.glued && (!sign.glued || /[(|:]/.test(tokens[first - 2]?.text ?? "")),
    noun: bare && kind === "amount" && isContentWord(noun) && !noun.startsLine ? noun.text : undefined,
    first,
    next,
    start: nameStart ?? tokens[first]?.start ?? 0,
    end: tokens[next - 1]?.end ?? 0,
  };
}

/** Reads the scale letter and the unit after a number. */
function measure(
  tokens: readonly Token[],
  numeral: Numeral,
  currencies: Unit[] | undefined,
  plainYear: boolean,
): { readings: Quantity[]; next: number } {
  const letter = numeral.form === "digits" ? SCALE_LETTERS.get(tokens[numeral.next]?.text ?? "") : undefined;
  const scaled = numeral.amounts.map((amount) => scaledBy(amount, letter ?? 1));
  if (currencies) {
    const named = unitAt(tokens, numeral.next + (letter ? 1 : 0));
    const narrowed = currencies.filter((currency) => named?.units.includes(currency));
    if (named && narrowed.length > 0) return { readings: withUnits(scaled, narrowed), next: named.next };
    // "$5 millones de pesos"
    if (named && /^pesos?$/.test(tokens[named.next - 1]?.text ?? ""))
      return { readings: withUnits(scaled, named.units), next: named.next };
    return { readings: withUnits(scaled, currencies), next: numeral.next + (letter ? 1 : 0) };
  }
  const afterLetter = letter ? unitAt(tokens, numeral.next + 1) : undefined;
  if (afterLetter?.units[0]?.money) return { readings: withUnits(scaled, afterLetter.units), next: afterLetter.next };

  const suffix = isOrdinaryWord(tokens, numeral, plainYear) ? undefined : unitAt(tokens, numeral.next);
  // "2024年" and "the 2024 year" name a year, not a length of time.
  const measured =
    suffix && !(plainYear && suffix.units[0]?.measure === "time" && !tokens[numeral.next]?.text.endsWith("s"));
  const readings = measured ? withUnits(numeral.amounts, suffix.units) : numeral.amounts;
  if (letter && tokens[numeral.next]?.glued && tokens[numeral.next]?.text !== "mm") {
    return { readings: [...scaled, ...(measured ? readings : [])], next: measured ? suffix.next : numeral.next + 1 };
  }
  return { readings, next: measured ? suffix.next : numeral.next };
}

/** Whether what follows a number is only spelled like a unit: "in 2023 won", "nel 2023 ha aperto", "quý 3 năm 2024". */
function isOrdinaryWord(tokens: readonly Token[], { amounts, form, next }: Numeral, plainYear: boolean): boolean {
  const [word = "", after = ""] = [tokens[next]?.text, tokens[next + 1]?.text];
  if (word === "won") return amounts[0]?.scale === 1;
  if (word === "ha") return plainYear;
  // "12.5p", but not "1080p", "3 p.m." or "45 p. 12".
  if (word === "p")
    return !tokens[next]?.glued || (amounts[0]?.value ?? 0) >= 200 || (after === "." && tokens[next + 2]?.text === "m");
  if (word === "ms") return Boolean(tokens[next]?.capitalised);
  if (word === "năm") return /^\d{4}$/.test(after);
  // "a C grade", "5 T-shirts", "50 L'Oréal shops"
  return /^[cfhlt]$/.test(word) && (form !== "digits" || plainYear || /^['-]$/.test(after));
}

function unitAt(tokens: readonly Token[], at: number): { units: Unit[]; next: number } | undefined {
  const token = tokens[at];
  if (!token || token.startsLine) return undefined;
  // "a 5-year plan", "4 millions de dollars", "4 milliards d'euros"
  const skipped = (token.text === "-" && token.glued) || /^d[ei]$/.test(token.text) ? 1 : token.text === "d" ? 2 : 0;
  const phrase = unitAfter(tokens, at + skipped);
  if (!phrase) return undefined;
  // In "in 2020 $5 million", the symbol opens the next figure.
  const following = tokens[phrase.next];
  const opensNext =
    following?.kind === "digits" &&
    !token.glued &&
    (following.glued || token.afterTab || /^\d{4}$/.test(tokens[at - 1]?.text ?? ""));
  return opensNext && unitBefore(tokens, at + skipped) ? undefined : { units: phrase.meanings, next: phrase.next };
}

function otherReadings(
  readings: Quantity[],
  written: string,
  before?: Token,
  after?: Token,
  outOf?: number,
): Quantity[] {
  const [reading] = readings;
  if (!reading || reading.unit) return [];
  // "FY24"
  if (before?.text === "fy" && /^\d\d$/.test(written)) return [{ ...reading, value: 2000 + reading.value }];
  if (/^(?:anniversary|birthday)$/.test(after?.text ?? "")) return [{ ...reading, unit: YEAR_UNIT }];
  // "One in five" is 20%.
  if (outOf && Number.isInteger(reading.value) && reading.value < outOf)
    return [{ value: (reading.value / outOf) * 100, scale: 1, step: 0.01, unit: PERCENT_UNIT }];
  // "Half" is 50%.
  if (reading.value < 1 && !written.startsWith("0"))
    return [{ value: reading.value * 100, scale: 1, step: 1, unit: PERCENT_UNIT }];
  return [];
}

/** The five of "in five", "in every five" or "out of 5". "Number one in five markets" and "two in five years" are no shares. */
function outOfAt(tokens: readonly Token[], first: number, at: number, language: Language): number | undefined {
  const lead = tokens[first - (tokens[first - 1]?.text === "." ? 2 : 1)]?.text ?? "";
  if (/^(?:number|no|#|ranked|top)$/.test(lead)) return undefined;
  const [word, second] = [tokens[at]?.text, tokens[at + 1]?.text];
  const from = word === "in" ? at + (second === "every" ? 2 : 1) : word === "out" && second === "of" ? at + 2 : 0;
  const whole = from > 0 ? numeralAt(tokens, from, language) : undefined;
  const value =
    !whole || whole.form === "implied" || unitAfter(tokens, whole.next) ? undefined : whole.amounts[0]?.value;
  return value !== undefined && (value <= 10 || value === 20 || value === 100) ? value : undefined;
}

function isInsideName(tokens: readonly Token[], at: number): boolean {
  if (!tokens[at]?.glued) return false;
  const before = tokens[at - 1];
  if (before?.text !== "-") return /^[a-z]+$/.test(before?.text ?? "") && before?.text !== "x";
  const name = tokens[at - 2];
  return Boolean(before.glued && name?.capitalised && !/^(?:mid|late|early|pre|post)$/.test(name.text));
}

/** The token after a form's name such as "10-K" or "1099-MISC". In "5-MW" the capitals are a unit. */
function formNameEnd(tokens: readonly Token[], at: number): number | undefined {
  const [dash, letters] = [tokens[at], tokens[at + 1]];
  const isJoined = dash?.text === "-" && dash.glued && letters?.glued && letters.capitalised;
  return isJoined && letters.text.length <= 4 && (letters.text === "f" || !unitAfter(tokens, at + 1))
    ? at + 2
    : undefined;
}

function decadeEndAt(tokens: readonly Token[], at: number): number | undefined {
  if (!/^(?:[12]\d)?\d0$/.test(tokens[at]?.text ?? "")) return undefined;
  const ending = tokens[at + 1]?.text === "'" ? at + 2 : at + 1;
  return tokens[ending]?.glued && /^(?:s|er|ern)$/.test(tokens[ending].text) ? ending + 1 : undefined;
}

/** "1,2,3" is three figures. A version such as "1.2.3" has no value and is compared as written. */
function listItems(figure: Figure): Figure[] {
  if (figure.written.includes(".")) return [{ ...figure, kind: "label" }];
  return figure.written
    .split(/[,']/)
    .map((written) => ({ ...figure, written, readings: [{ value: Number(written), scale: 1, step: 1 }] }));
}
