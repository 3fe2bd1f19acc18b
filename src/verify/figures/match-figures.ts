import { stem } from "../../evidence/stem.ts";
import { directionProblem } from "./direction.ts";
import { sameNumber, unitsOf, type Figure, type Quantity } from "./find-figures.ts";
import { isCell, textOf, type ParsedText } from "../text/parsed-text.ts";
import { roundsTo, nearlyEqual } from "./rounding.ts";
import { figureInItsPlace, wordsAround, type CitedFigure } from "./context-words.ts";
import { unitAfter, YEAR_UNIT, type Unit } from "./units.ts";

/** Terms whose digits claim nothing, and which a source may well spell otherwise. */
const TERM = /^(?:co2e?|h2o|no2|so2|o2|covid-19|cov-2|[234]d|[bp]2[bcp])\b/i;
/** The text up to two characters after a writer's own numbering: "1. ", "Step 3: " or a citation's "[3]". */
const NUMBERING = /^[\s*•-]*(?:\d\d?[.)]|step \d\d?[.):]) $|\[\d\d?\].?$/i;
/** How many tokens after a number may still say what it counts: "2 consecutive calendar years". */
const NOUN_REACH = 4;
/** Writers count the items of their own lists ("three reasons"), and no source need state that. */
const LARGEST_CASUAL_COUNT = 12;
/** Below this, numbers are common enough in any page to match by chance. */
const SMALL_NUMBER = 20;
/** A phrase on either side in the claim, and a clause in the source, since a claim rewords it. */
const CLAIM_CONTEXT_TOKENS = 5;
const SOURCE_CONTEXT_TOKENS = 10;
/** Two counts contradict each other only if they share all their words this near. */
const COUNT_CONTEXT_TOKENS = 4;
/** A converted figure is rounded twice, but should still be close. */
const MAX_CONVERSION_ERROR = 0.03;

/** The figures that a claim must answer for. "One of the two sides" is how people talk, not a measurement. */
export function statedFigures(claim: ParsedText): Figure[] {
  return claim.figures.filter((figure) => {
    if (figure.form === "digits") {
      const upTo = claim.text.slice(0, figure.end + 2);
      return !TERM.test(upTo.slice(figure.start)) && !NUMBERING.test(upTo);
    }
    const [reading] = figure.readings;
    if (figure.form === "implied" || !reading) return false;
    // "One day" need be no length of time, and in other languages "one" is the article.
    if (reading.value <= 1 && (claim.language !== "en" || reading.unit?.measure === "time")) return false;
    // Chinese and Vietnamese number words also spell ordinary words, which often stand before "year" or "day".
    if (claim.language !== "en" && reading.unit?.measure === "time") return claim.language === "de";
    return Boolean(reading.unit) || reading.value > LARGEST_CASUAL_COUNT;
  });
}

/** The figures in a source that bear out one of the claim's. */
export function supportersOf(figure: Figure, claim: ParsedText, source: ParsedText): Figure[] {
  const agreeing = source.figures.filter((cited) => agrees(figure, cited, claim, source));
  const exact = agreeing.filter((cited) => sameNumber(figure, cited));
  return exact.length > 0 ? exact : agreeing;
}

/** What is wrong with a figure, or nothing if a source bears it out. */
export function figureProblem(figure: Figure, claim: ParsedText, sources: readonly ParsedText[]): string | undefined {
  const agreeing = sources.flatMap((source) =>
    source.figures.filter((cited) => agrees(figure, cited, claim, source)).map((cited) => ({ source, cited })),
  );
  if (agreeing.some(({ source, cited }) => sharesContext(figure, cited, claim, source))) {
    const rival = figureInItsPlace(figure, claim, agreeing, rivalsOf(figure, sources));
    return rivalProblem(figure, claim, rival) ?? directionProblem(figure, claim, agreeing);
  }
  if (agreeing.length > 0)
    return `The cited text has the number of "${inContext(claim, figure)}" only about something else.`;
  const nearest = nearestFigure(figure, sources);
  return `The figure "${inContext(claim, figure)}" is not in the cited text${nearest ? `, which has "${nearest}"` : ""}.`;
}

/** A small count in words needs no source, but must not contradict one: "nine people died" against "four people died". */
export function countProblem(figure: Figure, claim: ParsedText, sources: readonly ParsedText[]): string | undefined {
  const { form, noun, readings } = figure;
  if (form !== "words" || !noun || (claim.language ?? "en") !== "en" || (readings[0]?.value ?? 0) <= 1)
    return undefined;
  // "The two companies" counts what has been named.
  if (/^(?:the|these|those)$/.test(claim.tokens[figure.first - 1]?.text ?? "")) return undefined;
  if (sources.some((source) => source.figures.some((cited) => sameNumber(figure, cited)))) return undefined;
  const counts = rivalsOf(figure, sources).filter(({ cited }) => stem(cited.noun ?? "") === stem(noun));
  // Several counts may add up to the claim's, and a hedged one may be a bound on it.
  const [rival] = counts;
  if (!rival || counts.length > 1 || rival.cited.hedge || figure.hedge) return undefined;
  const theirs = wordsAround(rival.source, rival.cited, COUNT_CONTEXT_TOKENS + 1).flat();
  const isSameCount = wordsAround(claim, figure, COUNT_CONTEXT_TOKENS)
    .flat()
    .every((word) => theirs.includes(word));
  return isSameCount ? rivalProblem(figure, claim, figureInItsPlace(figure, claim, [], counts)) : undefined;
}

function rivalProblem(figure: Figure, claim: ParsedText, rival: string | undefined): string | undefined {
  return rival && `Where the claim has "${textOf(claim, figure)}", the cited text has "${rival}".`;
}

/** The cited figures of the same sort. */
function rivalsOf(figure: Figure, sources: readonly ParsedText[]): CitedFigure[] {
  const alike = (cited: Figure): boolean =>
    cited.kind === figure.kind &&
    cited.form !== "implied" &&
    unitsOf(cited)[0]?.measure === unitsOf(figure)[0]?.measure;
  return sources.flatMap((source) => source.figures.filter(alike).map((cited) => ({ source, cited })));
}

function agrees(figure: Figure, cited: Figure, claim: ParsedText, source: ParsedText): boolean {
  if (figure.readings.length === 0) return figure.written === cited.written;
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
  // A page is full of small numbers, so one of them is close to anything: it has to count the same thing.
  const comparable =
    stated.value >= (figure.hedge ? 100 : 1000) || !cited.noun || stem(cited.noun) === stem(figure.noun ?? "");
  const rounded = figure.hedge !== undefined || stated.value >= 1000 || actual.step < stated.step;
  return comparable && rounded && roundsTo(actual.value, stated, figure.hedge);
}

/** "More than 500" against "nearly 500". Before a span of time, "over" may mean "during". */
function opposed(figure: Figure, cited: Figure): boolean {
  const hedges = [figure.hedge, cited.hedge];
  return (
    hedges.includes("over") &&
    hedges.includes("under") &&
    sameNumber(figure, cited) &&
    figure.readings[0]?.unit?.measure !== "time"
  );
}

/** A number without a unit, as in a table cell or an age, supports a unit that nothing in the source contradicts. */
function leavesUnitOpen(figure: Figure, cited: Figure, source: ParsedText): boolean {
  if (cited.kind !== "amount" && !(cited.kind === "year" && unitFollows(source, cited))) return false;
  if (unitsOf(cited).length > 0 && (cited.readings[0]?.scale ?? 1) === 1) return false;
  const measures = unitsOf(figure).map((unit) => unit.measure);
  if (cited.noun && /^points?$/.test(cited.noun)) return measures.includes("points");
  if (cited.form === "implied") return false;
  const following = unitFollows(source, cited);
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

/** Any page has a 2 or a 3 somewhere, so a small bare number must stand near a word that is near it in the claim. */
function sharesContext(figure: Figure, cited: Figure, claim: ParsedText, source: ParsedText): boolean {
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

/** The cited figure that the writer most likely had in mind: the same digits, or else the closest of its kind. */
function nearestFigure(figure: Figure, sources: readonly ParsedText[]): string | undefined {
  const [stated] = figure.readings;
  if (!stated) return undefined;
  let best: { distance: number; text: () => string } | undefined;
  for (const source of sources) {
    for (const cited of source.figures) {
      const [actual] = cited.readings;
      if (!actual || cited.form === "implied" || cited.kind !== figure.kind) continue;
      const measured = Boolean(actual.unit ?? stated.unit) || actual.scale !== stated.scale;
      const sameDigits =
        nearlyEqual(actual.value / actual.scale, stated.value / stated.scale) ||
        nearlyEqual(actual.value, stated.value);
      const alike =
        actual.unit?.measure === stated.unit?.measure && (Boolean(stated.unit) || cited.noun === figure.noun);
      if (!sameDigits && !alike) continue;
      const distance = sameDigits ? (measured && !actual.unit ? 0 : -1) : Math.abs(actual.value - stated.value);
      if (!best || distance < best.distance) best = { distance, text: () => inContext(source, cited) };
    }
  }
  return best?.text();
}

/** The figure with the words around it that change its meaning. */
function inContext(parsed: ParsedText, figure: Figure): string {
  const noun =
    figure.noun && parsed.language === "en"
      ? parsed.tokens[figure.next + (parsed.tokens[figure.next]?.text === "-" ? 1 : 0)]
      : undefined;
  return textOf(parsed, { start: figure.hedgeStart ?? figure.start, end: noun?.end ?? figure.end });
}
