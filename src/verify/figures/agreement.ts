import { stem } from "../../evidence/stem.ts";
import { isCell, type ParsedText } from "../text/parsed-text.ts";
import { wordsAround } from "./context-words.ts";
import { sameNumber, unitsOf, type Figure, type Quantity } from "./figure.ts";
import { nearlyEqual, roundsTo } from "./rounding.ts";
import { unitAfter, YEAR_UNIT, type Unit } from "./units.ts";

/** How many tokens after a number may still say what it counts: "2 consecutive calendar years". */
const NOUN_REACH = 4;
/** Below this, numbers are common enough in any page to match by chance. */
const SMALL_NUMBER = 20;
/** How far shared words are looked for: a phrase in the claim, and a clause in the source, since a claim rewords it. */
const CLAIM_CONTEXT_TOKENS = 5;
const SOURCE_CONTEXT_TOKENS = 10;
/** The share by which a figure may be off after a conversion of units, which rounds it twice. */
const MAX_CONVERSION_ERROR = 0.03;

/** The figures in a source that bear out one of the claim's. */
export function supportersOf(figure: Figure, claim: ParsedText, source: ParsedText): Figure[] {
  const agreeing = source.figures.filter((cited) => agrees(figure, cited, claim, source));
  const exact = agreeing.filter((cited) => sameNumber(figure, cited));
  return exact.length > 0 ? exact : agreeing;
}

/** Whether a cited figure is the same quantity as the claim's, allowing for rounding, conversion and a unit left unsaid. */
export function agrees(figure: Figure, cited: Figure, claim: ParsedText, source: ParsedText): boolean {
  if (figure.readings.length === 0 || cited.readings.length === 0) return isSameVersion(figure, cited);
  if (figure.kind === "decade") return inDecade(figure, cited);
  if (cited.kind === "decade") return false;
  // "Q3" is not "3%", and "H100" is not "A100".
  if (figure.kind === "label" && unitsOf(cited).some(({ measure }) => measure !== "time")) return false;
  if (figure.kind === "label" && cited.kind === "label" && initial(claim, figure) !== initial(source, cited))
    return false;
  return figure.readings.some((stated) =>
    cited.readings.some((actual) => {
      if (stated.unit && actual.unit) return measuresAgree(figure, stated, cited, actual);
      if (figure.unitFromColumn && unitsOf(cited).length > 0) return false;
      if (!valuesAgree(figure, stated, cited, actual)) return false;
      if (stated.unit) return leavesUnitOpen(figure, cited, source);
      // "47 people" is not "47%". In another language the noun may be a unit that is not listed.
      return !(
        actual.unit && (figure.kind === "year" ? actual.unit.money : figure.noun && countsThings(figure, claim, actual))
      );
    }),
  );
}

/** "0.11" is true of "0.11.2", and "0.11.0" of "0.11". */
function isSameVersion(figure: Figure, cited: Figure): boolean {
  if (unitsOf(figure).length > 0) return false;
  return `${cited.written}.`.startsWith(`${figure.written}.`) || figure.written === `${cited.written}.0`;
}

function initial({ text }: ParsedText, { start }: Figure): string {
  return text.charAt(start).toLowerCase();
}

function countsThings(figure: Figure, claim: ParsedText, actual: Quantity): boolean {
  if (claim.language !== "en" || unitFollows(claim, figure)) return false;
  return actual.unit?.measure === "percent" || Boolean(actual.unit?.money);
}

function measuresAgree(figure: Figure, stated: Quantity, cited: Figure, actual: Quantity): boolean {
  if (!stated.unit || stated.unit.measure !== actual.unit?.measure) return false;
  const value =
    ((actual.value - (actual.unit.zero ?? 0)) * actual.unit.size) / stated.unit.size + (stated.unit.zero ?? 0);
  if (stated.unit.size !== actual.unit.size) {
    if (Math.abs(value - stated.value) > value * MAX_CONVERSION_ERROR) return false;
    if (cited.form === "implied" && !nearlyEqual(value, stated.value)) return false;
  }
  return !opposed(figure, cited) && roundsTo(value, stated, figure.hedge);
}

function valuesAgree(figure: Figure, stated: Quantity, cited: Figure, actual: Quantity): boolean {
  if (nearlyEqual(stated.value, actual.value)) return !opposed(figure, cited);
  if (figure.kind === "label" || cited.kind !== "amount" || (figure.kind === "year" && !figure.hedge)) return false;
  // A small rounded number must count the same thing, because any page has one that is close.
  const comparable =
    stated.value >= (figure.hedge ? 100 : 1000) || !cited.noun || stem(cited.noun) === stem(figure.noun ?? "");
  const rounded = figure.hedge !== undefined || stated.value >= 1000 || actual.step < stated.step;
  return comparable && rounded && roundsTo(actual.value, stated, figure.hedge);
}

/** Whether the hedges contradict each other: "more than 500" against "nearly 500". Before a span of time, "over" may mean "during". */
function opposed(figure: Figure, cited: Figure): boolean {
  const hedges = [figure.hedge, cited.hedge];
  return (
    hedges.includes("over") &&
    hedges.includes("under") &&
    sameNumber(figure, cited) &&
    figure.readings[0]?.unit?.measure !== "time"
  );
}

/** Whether a cited number without a unit, as in a table cell or an age, may have the claim's: nothing contradicts it. */
function leavesUnitOpen(figure: Figure, cited: Figure, source: ParsedText): boolean {
  if (cited.kind !== "amount" && !(cited.kind === "year" && unitFollows(source, cited))) return false;
  if (unitsOf(cited).length > 0 && (cited.readings[0]?.scale ?? 1) === 1) return false;
  const measures = unitsOf(figure).map((unit) => unit.measure);
  if (cited.noun && /^points?$/.test(cited.noun)) return measures.includes("points");
  if (cited.form === "implied") return false;
  const following = unitFollows(source, cited);
  // A hedge may part a number from its unit: "15 or more days".
  if (cited.hedge && unitsOf(figure).some((unit) => following?.includes(unit))) return true;
  if (cited.noun && source.language === "en") return unitsOf(figure).some((unit) => following?.includes(unit));
  if (hasOtherUnit(figure, source)) return false;
  const named = measures.some((measure) => source.measures.has(measure));
  if (unitsOf(figure).some((unit) => unit.money || unit.measure === "percent" || unit.measure === "points")) {
    return named || Boolean(cited.noun);
  }
  if (source.language !== "en" || isCell(source, cited)) return true;
  // "The number of days with rain is 56."
  const before = Array.from({ length: SOURCE_CONTEXT_TOKENS }, (_, n) => unitAfter(source.tokens, cited.first - 1 - n));
  return unitsOf(figure).some((unit) => unit === YEAR_UNIT || before.some((phrase) => phrase?.meanings.includes(unit)));
}

/** Whether a small bare number has a word near it in both texts. Any page has a 2 or a 3 somewhere. */
export function sharesContext(figure: Figure, cited: Figure, claim: ParsedText, source: ParsedText): boolean {
  const small = figure.readings.every(({ value, unit }) => !unit && value < SMALL_NUMBER && Number.isInteger(value));
  if (
    !small ||
    figure.kind !== "amount" ||
    claim.language !== "en" ||
    source.language !== "en" ||
    isCell(source, cited)
  )
    return true;
  const wanted = wordsAround(claim, figure, CLAIM_CONTEXT_TOKENS).flat();
  return (
    wanted.length === 0 ||
    wordsAround(source, cited, SOURCE_CONTEXT_TOKENS)
      .flat()
      .some((word) => wanted.includes(word))
  );
}

const otherUnits = new WeakMap<ParsedText, Set<number>>();

/** Whether the source writes the same number with a unit of its own. */
function hasOtherUnit(figure: Figure, source: ParsedText): boolean {
  const measured =
    otherUnits.get(source) ??
    new Set(
      source.figures.flatMap(({ form, readings }) =>
        readings.flatMap(({ unit, value }) => (unit && form !== "implied" ? value : [])),
      ),
    );
  otherUnits.set(source, measured);
  return figure.readings.some(({ value }) => measured.has(value));
}

function unitFollows({ tokens }: ParsedText, figure: Figure): Unit[] | undefined {
  for (let at = figure.next; at < figure.next + NOUN_REACH; at += 1) {
    const phrase = unitAfter(tokens, at);
    if (phrase) return phrase.meanings;
    if (tokens[at]?.kind !== "word" && tokens[at]?.text !== "-") break;
  }
  return undefined;
}

function inDecade(decade: Figure, cited: Figure): boolean {
  const from = Number(decade.written);
  const value = cited.readings[0]?.value ?? NaN;
  if (cited.kind === "decade") return from === value || ((from < 100 || value < 100) && from % 100 === value % 100);
  if (from < 100) return Math.floor((value % 100) / 10) * 10 === from;
  return cited.kind === "year" && value >= from && value < from + (from % 100 === 0 && from < 2000 ? 100 : 10);
}
