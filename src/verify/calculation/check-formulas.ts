import { clip } from "../../support/text.ts";
import { yearOf, type Figure, type Quantity } from "../figures/figure.ts";
import { isSmallCount } from "../figures/other-wording.ts";
import { roundsTo } from "../figures/rounding.ts";
import { statedFigures } from "../figures/stated-figures.ts";
import { doubt, problem, type Objection } from "../objection.ts";
import type { ParsedText } from "../text/parsed-text.ts";
import { divides, evaluate, operandsOf, operationsOf, parseArithmetic, type Expression } from "./arithmetic.ts";
import { inOtherColumns } from "./derivations.ts";
import { CONSTANTS, Inputs } from "./inputs.ts";
import { scaleOf, statementsOf, statementsWithOwnScale, type Meanings } from "./results.ts";

/** A row of a table has a formula for each cell at most. */
const MAX_FORMULAS = 12;
/** A sentence states the outer steps of a formula at most. */
const MAX_STATED_PARTS = 16;
/** A whole number up to this may be counted from the text, or be common knowledge: the six working days of a week. */
const LARGEST_COUNTED_INPUT = 12;

export interface Calculation {
  hasFormulas: boolean;
  objections: Objection[];
  /** The claim's figures that state what a formula, or a part of one, gives. They need no source of their own. */
  results: Set<Figure>;
  /** Those that a formula would give from another column of the same rows. */
  likeResults: Set<Figure>;
  /** The small counts that the claim itself brings as inputs: "480 hours, at 40 hours a week". */
  supposed: Set<Figure>;
}

interface Formula {
  shown: string;
  expression: Expression;
}

/** Works out each of a claim's formulas from the cited figures. `years` may be used as well, such as the present one. */
export function checkFormulas(
  written: readonly string[],
  claim: ParsedText,
  sources: readonly ParsedText[],
  uncited: readonly ParsedText[],
  years: ReadonlySet<number>,
): Calculation {
  const { formulas, objections } = parseFormulas(written);
  const [results, likeResults] = [new Set<Figure>(), new Set<Figure>()];
  const operands = formulas.flatMap(({ expression }) => operandsOf(expression));
  const supposed = new Set(
    claim.figures.filter((figure) => isSmallCount(figure) && operands.includes(figure.readings[0]?.value ?? NaN)),
  );
  const calculation = { hasFormulas: formulas.length > 0, objections, results, likeResults, supposed };
  if (formulas.length === 0) return calculation;

  const cited: Quantity[] = [...quantitiesIn(sources), ...[...years].map((value) => ({ value, scale: 1, step: 1 }))];
  const given = [...cited, ...quantitiesIn(uncited)];
  const [citedInputs, givenInputs] = [new Inputs(cited), new Inputs(given)];
  const earlier: Quantity[] = [];
  const earlierResult = (operand: number): Quantity | undefined =>
    earlier.find(({ value, scale }) => isRounded(operand, value / scale));
  const meanings: Meanings = {
    inputOf: (operand) => givenInputs.for(operand) ?? earlierResult(operand),
    hasInFull: (operand) => givenInputs.hasInFull(operand),
    currencies: new Set(given.flatMap(({ unit }) => (unit?.money ? unit.measure : []))),
  };

  for (const formula of inOrderOfUse(formulas)) {
    const { expression } = formula;
    const isCited = (operand: number): boolean => Boolean(citedInputs.for(operand) ?? earlierResult(operand));
    objections.push(...checkInputs(formula, claim, isCited, meanings));

    const whole = statementsOf(expression, "whole", claim.figures, meanings);
    const rescaled = whole.length > 0 ? [] : statementsWithOwnScale(expression, claim.figures, meanings);
    const parts = operationsOf(expression)
      .slice(0, MAX_STATED_PARTS)
      .flatMap((part) => statementsOf(part, "part", claim.figures, meanings));
    for (const figure of [...whole, ...rescaled, ...parts]) results.add(figure);
    for (const other of inOtherColumns(expression, sources)) {
      for (const figure of statementsOf(other, "whole", claim.figures, meanings)) likeResults.add(figure);
    }

    const result = evaluate(expression);
    const isStep = formulas.some((other) => other !== formula && uses(other, result));
    if (whole.length === 0 && !isStep) {
      // "More than doubled" states a result in words, which only the checker can read.
      const isSure = rescaled.length === 0 && hasOwnAmount(claim, formulas);
      const value = result.toLocaleString("en", { maximumSignificantDigits: 6 });
      const text = `The formula ${formula.shown} gives ${value}, which the sentence does not state in the scale and unit of its inputs.`;
      objections.push({ text, isSure });
    }
    const scale = divides(expression) ? 1 : scaleOf(expression, meanings);
    earlier.push({ value: Math.abs(result) * scale, scale, step: 0 });
  }
  return calculation;
}

function parseFormulas(written: readonly string[]): { formulas: Formula[]; objections: Objection[] } {
  const given = written.map((formula) => formula.trim()).filter(Boolean);
  if (given.length > MAX_FORMULAS)
    return { formulas: [], objections: [problem(`The claim has more than ${MAX_FORMULAS} formulas: split it.`)] };
  const formulas: Formula[] = [];
  const objections: Objection[] = [];
  for (const formula of given) {
    const [shown, expression] = [`"${clip(formula, 80)}"`, parseArithmetic(formula)];
    if (expression === undefined)
      objections.push(
        problem(`The formula ${shown} is not plain arithmetic: use only numbers, + - * / ^ and brackets.`),
      );
    else if (!Number.isFinite(evaluate(expression)))
      objections.push(problem(`The formula ${shown} has no finite result.`));
    else formulas.push({ shown, expression });
  }
  return { formulas, objections };
}

/** Puts a formula before those that use its result. Of two that use each other's, the first is left without its input. */
function inOrderOfUse(formulas: readonly Formula[]): Formula[] {
  const [waiting, ordered] = [[...formulas], [] as Formula[]];
  while (waiting.length > 0) {
    const ready = waiting.findIndex(
      (one) => !waiting.some((other) => other !== one && uses(one, evaluate(other.expression))),
    );
    ordered.push(...waiting.splice(Math.max(0, ready), 1));
  }
  return ordered;
}

function uses({ expression }: Formula, result: number): boolean {
  return operandsOf(expression).some((operand) => !CONSTANTS.has(operand) && isRounded(operand, Math.abs(result)));
}

/** Whether an operand is a result, rounded to as many decimals as the operand has. */
function isRounded(operand: number, result: number): boolean {
  const step = 10 ** -(String(operand).split(".")[1]?.length ?? 0);
  return roundsTo(result, { value: operand, scale: Infinity, step });
}

/** Whether the claim states an amount that is no operand of its formulas, and so can only be meant as a result. */
function hasOwnAmount(claim: ParsedText, formulas: readonly Formula[]): boolean {
  const operands = formulas.flatMap(({ expression }) => operandsOf(expression));
  return statedFigures(claim).some(({ kind, readings }) => {
    const forms = new Inputs(readings);
    return kind === "amount" && !operands.some((operand) => forms.for(operand));
  });
}

/** Each operand must be a cited figure, another formula's result or a constant, and one at least must be no constant. */
function checkInputs(
  { shown, expression }: Formula,
  claim: ParsedText,
  isCited: (operand: number) => boolean,
  meanings: Meanings,
): Objection[] {
  const operands = operandsOf(expression);
  // An average divides by the number of its terms, and a yearly rate takes the root of the number of years.
  const implied = [operands.length - 1, ...(/\^|\*\*/.test(shown) ? yearsBetween(claim) : [])];
  const objections = [...new Set(operands)]
    .filter((operand) => !isCited(operand) && !CONSTANTS.has(operand) && !implied.includes(operand))
    .map((operand) => {
      const mayHold =
        meanings.inputOf(operand) ||
        claim.figures.some((figure) => isSmallCount(figure) && figure.readings[0]?.value === operand) ||
        (Number.isInteger(operand) && operand <= LARGEST_COUNTED_INPUT);
      return (mayHold ? doubt : problem)(`The formula uses ${operand}, which is not in the cited text.`);
    });
  const isGrounded = operands.some((operand) => meanings.inputOf(operand));
  if (isGrounded || objections.some(({ isSure }) => isSure)) return objections;
  return [problem(`The formula ${shown} uses no figure from the cited text.`)];
}

function quantitiesIn(texts: readonly ParsedText[]): Quantity[] {
  return texts.flatMap(({ figures }) => figures.flatMap(({ readings }) => readings));
}

function yearsBetween(claim: ParsedText): number[] {
  const years = claim.figures.flatMap((figure) => yearOf(figure) ?? []);
  return [Math.max(...years) - Math.min(...years)];
}
