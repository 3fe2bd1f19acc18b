import type { Figure, Quantity } from "../figures/figure.ts";
import { roundsTo } from "../figures/rounding.ts";
import { divides, evaluate, operandsOf, type Expression } from "./arithmetic.ts";
import { CONSTANTS, THOUSANDS } from "./inputs.ts";

/** What the operands of a formula stand for. */
export interface Meanings {
  inputOf(operand: number): Quantity | undefined;
  /** Whether the sources have the operand as it stands, with no scale left out. */
  hasInFull(operand: number): boolean;
  /** Those that the sources use. */
  currencies: ReadonlySet<string>;
}

/**
 * The figures that state what an expression gives, honestly rounded, in the scale and unit of its inputs. A part of a
 * formula is a share only if it divides or starts from shares: the 48 - 40 of a growth rate is not 8%.
 */
export function statementsOf(
  expression: Expression,
  role: "whole" | "part",
  figures: readonly Figure[],
  meanings: Meanings,
): Figure[] {
  const operands = operandsOf(expression);
  const result = evaluate(expression);
  // "4.2 - 3.1" over figures in billions gives 1.1 billion, not 1.1 million.
  const inFull = evaluate(expression, (operand) => {
    const input = meanings.inputOf(operand);
    return input && (input.scale > 1 || input.value >= 1e6) && operand !== 100 ? input.value : operand;
  });
  const scale = scaleOf(expression, meanings);
  const isRescaled = operands.some((operand) => THOUSANDS.includes(operand));
  // 15% of $200 million is not $30.
  const needsScale =
    scale > 1 && !isRescaled && operands.some((each) => !CONSTANTS.has(each) && !meanings.hasInFull(each));
  const mayBeShare =
    role === "whole" || divides(expression) || operands.some((each) => isShare(meanings.inputOf(each)));

  const valuesFor = (stated: Quantity): number[] => {
    const { unit } = stated;
    if (unit?.money && meanings.currencies.size > 0 && !meanings.currencies.has(unit.measure)) return [];
    if (isShare(stated) && !mayBeShare) return [];
    return [
      inFull,
      ...(unit?.money && needsScale ? [] : [result]),
      // The 2 of an average may have been taken for a cited "2" in millions, which spoils `inFull`.
      ...(stated.scale > 1 ? [result * scale] : []),
      ...(isRescaled ? [result * stated.scale] : []),
      ...(isShare(stated) && !operands.includes(100) ? [result * 100] : []),
      // A difference may be stated in basis points or in cents.
      ...(unit && unit.size < 1 && (unit.measure === "points" || (unit.money && scale === 1))
        ? [result / unit.size]
        : []),
    ];
  };
  return figures.filter(({ readings, hedge }) =>
    readings.some((stated) => valuesFor(stated).some((value) => roundsTo(Math.abs(value), stated, hedge))),
  );
}

/** The figures that have the result's digits, with a scale that no input has. It may be in a heading that is not cited. */
export function statementsWithOwnScale(
  expression: Expression,
  figures: readonly Figure[],
  meanings: Meanings,
): Figure[] {
  if (scaleOf(expression, meanings) > 1) return [];
  const result = Math.abs(evaluate(expression));
  return figures.filter(({ readings, hedge }) =>
    readings.some(
      (stated) => stated.scale > 1 && [1e3, 1e6, 1e9].some((scale) => roundsTo(result * scale, stated, hedge)),
    ),
  );
}

/** The scale that the operands leave out: a billion for "4.2 - 3.1" over figures in billions. */
export function scaleOf(expression: Expression, meanings: Meanings): number {
  const inputs = operandsOf(expression).flatMap((operand) =>
    CONSTANTS.has(operand) ? [] : (meanings.inputOf(operand) ?? []),
  );
  return inputs.find(({ scale }) => scale > 1)?.scale ?? 1;
}

function isShare(quantity: Quantity | undefined): boolean {
  return /^(?:percent|points)$/.test(quantity?.unit?.measure ?? "");
}
