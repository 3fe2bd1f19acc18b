import { lettersOf, locateWords } from "../text/letters.ts";
import { textOf, type ParsedText } from "../text/parsed-text.ts";
import { tokenize } from "../text/tokens.ts";
import { isContentWord } from "../text/words.ts";
import type { FigureIndex } from "./figure-index.ts";
import { unitsOf, yearOf, type Figure } from "./figure.ts";
import { LARGEST_CASUAL_COUNT } from "./stated-figures.ts";

/** Languages write numbers up to this one in words, and code knows the words of only some. */
const LARGEST_IN_WORDS = 100;
const SUPPOSING = /^(?:would|suppose|assuming|würden?|wären?|angenommen)$/;
/** Words after which a number names a thing, even in lower case. */
const NUMBERED =
  /^(?:form|rule|section|article|chapter|clause|option|step|stage|phase|tier|level|version|release|§|#)$/;
/** In "a 1040 tax return" the number is no year. */
const EARLIEST_LIKELY_YEAR = 1500;
const YEAR_BEFORE = /\b(?:a year (?:ago|earlier)|(?:prior|previous) year|year before|vorjahr)/i;
/** About a sentence. */
const YEAR_BEFORE_CHARS = 200;

/** Whether a name with a number is in a source with other punctuation: "10-K" in "ACME_10K.pdf". */
export function isSpelledIn(figure: Figure, claim: ParsedText, sources: readonly ParsedText[]): boolean {
  if (figure.written.includes(".")) return false;
  const { joined } = lettersOf(tokenize(textOf(claim, figure)));
  return sources.some(({ letters }) => locateWords(joined, letters));
}

/** Whether a source could hold the figure in a wording that code does not read, so that its absence proves nothing. */
export function mayBeWordedOtherwise(figure: Figure, claim: ParsedText, sources: readonly ParsedText[]): boolean {
  if (figure.kind === "label" || namesAThing(figure, claim)) return true;
  if (figure.kind !== "amount") return false;
  const value = figure.readings[0]?.value ?? 0;
  // "Two years" may be a count of what the source lists.
  if (figure.form === "words" && value <= LARGEST_CASUAL_COUNT) return true;
  // Prices and shares are written in digits.
  if (unitsOf(figure).some(({ money, measure }) => money || measure === "percent")) return false;
  return (
    value <= LARGEST_IN_WORDS &&
    Number.isInteger(value * 2) &&
    sources.some(({ language }) => (language ?? "en") !== "en")
  );
}

/** Whether the number picks out a thing and measures nothing: "Rule 19", "401(k)", "the 3.30 incident", "the 19th century". */
function namesAThing(figure: Figure, { tokens, language }: ParsedText): boolean {
  const [before, after] = [tokens[figure.first - 1], tokens[figure.next]];
  if (after?.text.startsWith("centur")) return true;
  if (figure.hedge || figure.readings.some(({ unit, scale }) => unit || scale > 1)) return false;
  if (NUMBERED.test(before?.text ?? "") || (after?.text === "(" && after.glued)) return true;
  if (figure.kind === "decade" || (yearOf(figure) ?? 0) >= EARLIEST_LIKELY_YEAR) return false;
  if (language !== "de" && figure.first > 1 && isContentWord(before) && before.capitalised) return true;
  // "The 300 workers" counts them.
  return (
    /^(?:the|an?)$/.test(before?.text ?? "") &&
    isContentWord(after) &&
    !after.text.endsWith("s") &&
    !after.glued &&
    figure.next === figure.first + 1
  );
}

/** Whether the writer supposes a small number for the sake of argument: "a team of 6 would…". */
export function isSupposed(figure: Figure, { tokens }: ParsedText, inference: boolean): boolean {
  return isSmallCount(figure) && (inference || tokens.some(({ text }) => SUPPOSING.test(text)));
}

export function isSmallCount({ kind, readings }: Figure): boolean {
  return (
    kind === "amount" &&
    readings.every(({ value, unit }) => Number.isInteger(value) && value <= LARGEST_IN_WORDS && !unit?.money)
  );
}

/** Whether the figure is a bound that one of the claim's worked-out results keeps to: "39% and 35%, both over 20%". */
export function boundsAResult({ hedge, readings: [bound] }: Figure, results: ReadonlySet<Figure>): boolean {
  if (!bound || (hedge !== "over" && hedge !== "under")) return false;
  return [...results].some(({ readings }) =>
    readings.some(
      ({ value, unit }) => unit === bound.unit && (hedge === "over" ? value > bound.value : value < bound.value),
    ),
  );
}

/** Whether a year is the one before a cited year, in a text that speaks of "a year ago" or the like. */
export function isYearBefore(figure: Figure, index: FigureIndex): boolean {
  const year = yearOf(figure);
  if (!year) return false;
  const next = { ...figure, readings: [{ value: year + 1, scale: 1, step: 0 }] };
  return index.near(next).some(({ source, cited }) => {
    const following = source.text.slice(cited.end, cited.end + YEAR_BEFORE_CHARS);
    return yearOf(cited) && YEAR_BEFORE.test(following);
  });
}
