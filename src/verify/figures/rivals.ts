import { stem } from "../../evidence/stem.ts";
import { textOf, type ParsedText } from "../text/parsed-text.ts";
import { CONTEXT_TOKENS, wordsAround } from "./context-words.ts";
import type { CitedFigure, FigureIndex } from "./figure-index.ts";
import { sameMeasure, sameNumber, unitsOf, type Figure } from "./figure.ts";

/** How many more of the claim's words another figure must have around it than the claim's own figure has. */
const CLEAR_LEAD = 2;

/**
 * The cited figure that stands where the claim has put another. A long source holds most small numbers and nearby years
 * somewhere, so finding the claim's is not enough when the same words plainly surround a different one.
 */
export function figureInItsPlace(
  figure: Figure,
  claim: ParsedText,
  agreeing: readonly CitedFigure[],
  index: FigureIndex,
): CitedFigure | undefined {
  const [before, after] = wordsAround(claim, figure, CONTEXT_TOKENS);
  if (before.length + after.length < CLEAR_LEAD) return undefined;
  // A paraphrase moves words about, so the claim's own figure is given twice the reach, on either side.
  const near = new Set(agreeing.flatMap(({ source, cited }) => wordsAround(source, cited, 2 * CONTEXT_TOKENS).flat()));
  const own = [...before, ...after].filter((word) => near.has(word));
  if (own.length + CLEAR_LEAD > before.length + after.length) return undefined;
  return index.beside([...before, ...after]).find(({ source, cited }) => {
    if (!isSameSort(figure, cited)) return false;
    const [theirsBefore, theirsAfter] = wordsAround(source, cited, CONTEXT_TOKENS);
    const shared = [
      ...before.filter((word) => theirsBefore.includes(word)),
      ...after.filter((word) => theirsAfter.includes(word)),
    ];
    // One word that only the claim's figure has may be the one that matters: "in Berlin", not "in Paris".
    const leads = shared.length >= own.length + CLEAR_LEAD && own.every((word) => shared.includes(word));
    return leads && !isStated(cited, claim);
  });
}

/**
 * For a figure that the sources lack, a different one that plainly says the same thing: it counts the same noun, has
 * the same unit beside the same word, or is a sibling of the same name ("GPT-4" for "GPT-5", "A100" for "H100").
 */
export function similarFigure(figure: Figure, claim: ParsedText, index: FigureIndex): CitedFigure | undefined {
  const isRival = ({ cited }: CitedFigure): boolean => isSameSort(figure, cited) && !isStated(cited, claim);
  const words = wordsAround(claim, figure, CONTEXT_TOKENS).flat();
  if (figure.kind === "label") {
    const family = nameWithoutNumber(claim, figure);
    const subject = words.filter((word) => word !== stem(family));
    return index.labels().find((rival) => {
      const { source, cited } = rival;
      const isSibling =
        nameWithoutNumber(source, cited) === family ? isRival(rival) : family.length === 1 && sameNumber(figure, cited);
      return (
        isSibling &&
        wordsAround(source, cited, 2 * CONTEXT_TOKENS)
          .flat()
          .some((word) => subject.includes(word))
      );
    });
  }
  if (figure.noun) return index.counting(figure.noun).find(isRival);
  const [unit] = unitsOf(figure);
  return index.beside(words).find((rival) => unit && unitsOf(rival.cited).includes(unit) && isRival(rival));
}

/** The count that contradicts a small one in words, which otherwise needs no source: "four people died" against "nine". */
export function countInItsPlace(figure: Figure, claim: ParsedText, index: FigureIndex): CitedFigure | undefined {
  const { form, noun, readings } = figure;
  if (form !== "words" || !noun || (claim.language ?? "en") !== "en" || (readings[0]?.value ?? 0) <= 1)
    return undefined;
  // "The two companies" counts what has been named.
  if (/^(?:the|these|those)$/.test(claim.tokens[figure.first - 1]?.text ?? "")) return undefined;
  if (index.near(figure).some(({ cited }) => sameNumber(figure, cited))) return undefined;
  const counts = index.counting(noun).filter(({ cited }) => isSameSort(figure, cited));
  // Several counts may add up to the claim's, and a hedged one may be a bound on it.
  const [rival] = counts;
  if (!rival || counts.length > 1 || rival.cited.hedge || figure.hedge || isStated(rival.cited, claim))
    return undefined;
  const theirs = wordsAround(rival.source, rival.cited, CONTEXT_TOKENS + 1).flat();
  const ours = wordsAround(claim, figure, CONTEXT_TOKENS).flat();
  return ours.length >= CLEAR_LEAD && ours.every((word) => theirs.includes(word)) ? rival : undefined;
}

function isSameSort(figure: Figure, cited: Figure): boolean {
  return cited.kind === figure.kind && cited.form !== "implied" && sameMeasure(figure, cited);
}

const statedValues = new WeakMap<ParsedText, Set<number>>();

/** A cited figure that the claim also states has its own place there, and contradicts none of the others. */
function isStated(cited: Figure, claim: ParsedText): boolean {
  const values =
    statedValues.get(claim) ?? new Set(claim.figures.flatMap(({ readings }) => readings.map(({ value }) => value)));
  statedValues.set(claim, values);
  return cited.readings.some(({ value }) => values.has(value));
}

function nameWithoutNumber(parsed: ParsedText, figure: Figure): string {
  return textOf(parsed, figure).toLowerCase().replace(/\P{L}/gu, "");
}
