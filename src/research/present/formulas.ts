import { evaluate, operandsOf, parseArithmetic } from "../../verify/calculation/arithmetic.ts";
import type { Claim } from "../schema/brief.ts";

const RESULT = new Intl.NumberFormat("en", { maximumFractionDigits: 4, useGrouping: false });

export function formulasOf({ formula }: Claim): string[] {
  return formula?.split(";") ?? [];
}

/** Each formula with the result that code gets for it: "48 - 40 = 8". */
export function workedOut(claim: Claim): string {
  return formulasOf(claim)
    .map((formula) => {
      const expression = /[=≈]/.test(formula) ? undefined : parseArithmetic(formula);
      const result = expression === undefined ? Number.NaN : evaluate(expression);
      return Number.isFinite(result) ? `${formula.trim()} = ${RESULT.format(result)}` : formula.trim();
    })
    .join("; ");
}

/** The numbers that go into a claim's formulas. */
export function inputsOf(claim: Claim): number[] {
  return formulasOf(claim).flatMap((formula) =>
    operandsOf(parseArithmetic(formula) ?? Number.NaN).filter(Number.isFinite),
  );
}
