import { detectLanguage } from "../../evidence/language.ts";
import { findDates, type WrittenDate } from "../dates/find-dates.ts";
import { scaledBy, type Figure } from "../figures/figure.ts";
import { findFigures } from "../figures/find-figures.ts";
import { columnUnitReadings } from "../figures/column-units.ts";
import { lettersOf, type Letters } from "./letters.ts";
import { numberWords } from "../figures/number-words.ts";
import { tokenize, type TextSpan, type Token } from "./tokens.ts";
import { unitAfter } from "../figures/units.ts";
import { markStopWords, type Language } from "./words.ts";

/** The longest claim that is checked: several times the longest real sentence. */
export const MAX_CLAIM_CHARS = 3000;

/** A claim or a source, parsed once for all the checks. */
export interface ParsedText {
  text: string;
  tokens: Token[];
  language: Language;
  dates: WrittenDate[];
  figures: Figure[];
  letters: Letters;
  /** The measures named anywhere, such as in a table's heading. */
  measures: Set<string>;
}

export function parseText(text: string): ParsedText {
  const language = detectLanguage(text);
  const tokens = markStopWords(tokenize(text), text, language);
  const dates = findDates(tokens);
  const taken = new Set(dates.flatMap(({ first, next }) => Array.from({ length: next - first }, (_, n) => first + n)));
  const figures = findFigures(tokens, language, taken);
  for (const figure of figures) {
    const fromColumn = columnUnitReadings(tokens, figure, language);
    figure.readings.push(...fromColumn);
    if (fromColumn.some(({ unit }) => unit)) figure.unitFromColumn = true;
  }
  const measures = new Set(
    tokens.flatMap((_, at) => unitAfter(tokens, at)?.meanings.map((unit) => unit.measure) ?? []),
  );
  return { text, tokens, language, dates, figures, letters: lettersOf(tokens), measures };
}

/** Short sources are cached, because a brief's sentences cite the same few dozen passages over and over. */
const CACHE = { texts: 128, chars: 3000 };
const cache = new Map<string, ParsedText>();

/** Callers share the result, and must not change it. */
export function parseSource(text: string): ParsedText {
  const parsed = cache.get(text) ?? parseAsSource(text);
  if (cache.size >= CACHE.texts) cache.clear();
  if (text.length <= CACHE.chars) cache.set(text, parsed);
  return parsed;
}

/** Parses a text, adds the years of its dates as figures, and gives its cells the scale that a heading states. */
function parseAsSource(text: string): ParsedText {
  const source = parseText(text);
  source.figures = source.figures.flatMap((figure) => [figure, ...cellsOf(figure, source)]);
  const [cellScales, proseScales] = [headingScales(source, "cells"), headingScales(source, "prose")];
  for (const figure of source.figures) {
    if (figure.form !== "digits" || figure.noun) continue;
    const unscaled = figure.readings.filter(({ scale, unit }) => scale === 1 && (!unit || unit.money));
    const scales = isCell(source, figure) ? cellScales : proseScales;
    figure.readings.push(...scales.flatMap((scale) => unscaled.map((reading) => scaledBy(reading, scale))));
  }
  const years = source.dates.flatMap(({ readings, ...place }): Figure[] => {
    const value = readings[0]?.year;
    if (value === undefined) return [];
    return [
      { ...place, readings: [{ value, scale: 1, step: 1 }], form: "digits", kind: "year", written: String(value) },
    ];
  });
  return { ...source, figures: [...source.figures, ...years] };
}

/** The parts of a figure such as "380 450", which may be two numbers in a table that has lost its columns. */
function cellsOf({ first, next }: Figure, { text, tokens, language }: ParsedText): Figure[] {
  const cells = tokens.slice(first, next);
  const spaced =
    cells.length > 1 && cells.every(({ kind, start }, n) => kind === "digits" && (n === 0 || text[start - 1] === " "));
  const inProse = tokens[next]?.kind === "word" && !tokens[next].startsLine;
  if (!spaced || inProse || (language ?? "en") !== "en") return [];
  return cells.flatMap((cell, n) =>
    findFigures([cell], language, new Set()).map((figure) => ({ ...figure, first: first + n, next: first + n + 1 })),
  );
}

/** The scales that follow no number, and so head a table: "in millions", "(€bn)", "$m", "(百万円)". */
function headingScales({ tokens, language }: ParsedText, of: "cells" | "prose"): number[] {
  const scales = new Set<number>();
  for (const [at, token] of tokens.entries()) {
    if (!/^(?:in|en|[(,:]|\p{Sc}|usd|eur|gbp|chf)$/u.test(token.text)) continue;
    const following = tokens[at + 1]?.text ?? "";
    const phrase = numberWords(language)(tokens, at + 1);
    const scale = phrase?.meanings[0];
    // "It results in millions losing cover" does not make millions of the "$40" in the next sentence.
    if (of === "prose" && token.text === "in" && tokens[at - 1]?.text !== "(" && runsOn(tokens, at + 2)) continue;
    if (following === "thousands" || following === "000" || (following === "'" && tokens[at + 2]?.text === "000"))
      scales.add(1e3);
    else if (following === "m" && tokens[at + 2]?.text !== "&" && /\p{Sc}|usd|eur|gbp|chf/u.test(token.text))
      scales.add(1e6);
    else if (following === "百" && tokens[at + 2]?.text === "万") scales.add(1e6);
    else if (scale?.role === "scale" && scale.value >= 1e3 && !(token.text === "," && following.endsWith("s"))) {
      scales.add(scale.value);
    }
  }
  return [...scales];
}

/** Whether a word other than a unit follows on the line, with or without "of". */
function runsOn(tokens: readonly Token[], at: number): boolean {
  const next = tokens[at]?.text === "of" ? at + 1 : at;
  const token = tokens[next];
  return token?.kind === "word" && !token.startsLine && !token.capitalised && !unitAfter(tokens, next);
}

/** Whether a figure stands as in a table or a list of values, with no word next to it on its line. */
export function isCell({ tokens }: ParsedText, { first, next }: Figure): boolean {
  const [before, after] = [tokens[first - 1], tokens[next]];
  return (
    !after ||
    after.startsLine ||
    after.text === "|" ||
    after.kind === "digits" ||
    before?.kind === "digits" ||
    before?.text === ":"
  );
}

export function textOf(parsed: ParsedText, { start, end }: TextSpan): string {
  return parsed.text.slice(start, end).replace(/\s+/g, " ");
}
