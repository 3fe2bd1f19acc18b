import { clip } from "../../support/text.ts";
import { evaluate, operandsOf, parseArithmetic } from "./arithmetic.ts";
import type { Figure, Quantity } from "../figures/find-figures.ts";
import type { ParsedText } from "../text/parsed-text.ts";
import { roundsTo, nearlyEqual } from "../figures/rounding.ts";

const THOUSANDS = [1e3, 1e6, 1e9, 1e12];
/** Percentages, halves, the calendar and the clock. */
const CONSTANTS = new Set([1, 2, 4, 7, 12, 24, 52, 60, 100, 365, 3600, ...THOUSANDS]);

export interface Calculation {
  problems: string[];
  /** The claim's figures that state the result, and so need no source of their own. */
  results: Figure[];
}

/** Recomputes a claim's formula from the cited figures. `years` may be used as well, such as the present one. */
export function checkCalculation(
  formula: string,
  claim: ParsedText,
  sources: readonly ParsedText[],
  years: ReadonlySet<number>,
): Calculation {
  const shown = `"${clip(formula, 80)}"`;
  const fail = (problem: string): Calculation => ({ problems: [problem], results: [] });
  const expression = parseArithmetic(formula);
  if (expression === undefined)
    return fail(`The formula ${shown} is not plain arithmetic: use only numbers, + - * / ^ and brackets.`);
  const result = evaluate(expression);
  if (!Number.isFinite(result)) return fail(`The formula ${shown} has no finite result.`);

  const figures = sources.flatMap((source) => source.figures);
  const cited: Quantity[] = [
    ...figures.flatMap(({ readings }) => readings),
    ...[...years].map((value) => ({ value, scale: 1, step: 1 })),
  ];
  const operands = operandsOf(expression);
  const inputs = new Map(operands.map((operand) => [operand, inputFor(operand, cited)]));
  const used = [...inputs.values()].filter((input) => input !== undefined);
  const periods = formula.includes("^") || formula.includes("**") ? yearsBetween(claim) : [];
  // An average divides by the number of its terms.
  const uncited = [...inputs.keys()].filter(
    (operand) =>
      !inputs.get(operand) && !CONSTANTS.has(operand) && operand !== operands.length - 1 && !periods.includes(operand),
  );
  const problems = uncited.map((operand) => `The formula uses ${operand}, which is not in the cited text.`);
  if (used.length === 0 && problems.length === 0)
    problems.push(`The formula ${shown} uses no figure from the cited text.`);

  // "4.2 - 3.1" over figures in billions gives 1.1 billion, not 1.1 million.
  const inFull = evaluate(expression, (operand) => {
    const input = inputs.get(operand);
    return input && (input.scale > 1 || input.value >= 1e6) && operand !== 100 ? input.value : operand;
  });
  const rescaled = operands.some((operand) => THOUSANDS.includes(operand));
  // Nor is 15% of $200 million $30.
  const onlyScaled = operands.some(
    (operand) =>
      (inputs.get(operand)?.scale ?? 1) > 1 &&
      !CONSTANTS.has(operand) &&
      !cited.some(({ value }) => nearlyEqual(value, operand)),
  );
  const currencies = new Set(cited.flatMap(({ unit }) => (unit?.money ? unit.measure : [])));
  const results = claim.figures.filter((figure) =>
    figure.readings.some((stated) => {
      if (stated.unit?.money && currencies.size > 0 && !currencies.has(stated.unit.measure)) return false;
      const candidates = stated.unit?.money && onlyScaled && !rescaled ? [inFull] : [result, inFull];
      if (rescaled) candidates.push(result * stated.scale);
      if (/^(?:percent|points)$/.test(stated.unit?.measure ?? "") && !operands.includes(100))
        candidates.push(result * 100);
      return candidates.some((value) => roundsTo(Math.abs(value), stated, figure.hedge));
    }),
  );
  if (results.length === 0) {
    const value = result.toLocaleString("en", { maximumSignificantDigits: 6 });
    problems.push(
      `The formula ${shown} gives ${value}, which the sentence does not state in the scale and unit of its inputs.`,
    );
  }
  return { problems, results };
}

/** A formula may write 4.2 billion as 4.2, 4200 or in full, and 5% as 5, 0.05, 1.05 or 0.95. */
function inputFor(operand: number, cited: readonly Quantity[]): Quantity | undefined {
  const scaled = cited.find(({ value, scale }) => scale > 1 && nearlyEqual(value / scale, operand));
  return (
    scaled ??
    cited.find(({ value }) => nearlyEqual(value, operand)) ??
    cited.find(({ value, scale, unit }) => {
      if (unit?.measure === "percent")
        return [value, 100 + value, 100 - value].some((share) => nearlyEqual(share / 100, operand));
      return (scale > 1 || value >= 1e6) && THOUSANDS.some((size) => nearlyEqual(value / size, operand));
    })
  );
}

/** A yearly growth rate takes the root of the number of years between the two that the sentence names. */
function yearsBetween(claim: ParsedText): number[] {
  const years = claim.figures.flatMap(({ kind, readings }) => (kind === "year" ? (readings[0]?.value ?? []) : []));
  return [Math.max(...years) - Math.min(...years)];
}
