import type { Quantity } from "../figures/figure.ts";

export const THOUSANDS = [1e3, 1e6, 1e9, 1e12];
/** Percentages, halves, the calendar and the clock. */
export const CONSTANTS = new Set([1, 2, 4, 7, 12, 24, 52, 60, 100, 360, 365, 3600, ...THOUSANDS]);

/** Quantities, by each number that a formula may write for them: 4.2 billion as 4.2, 4200 or in full, and 5% as 5, 0.05, 1.05 or 0.95. */
export class Inputs {
  /** In order of preference: without the scale, in full, and in any other form. */
  readonly #forms = [new Map<string, Quantity>(), new Map<string, Quantity>(), new Map<string, Quantity>()] as const;

  constructor(quantities: readonly Quantity[]) {
    const [unscaled, inFull, other] = this.#forms;
    for (const quantity of quantities.toReversed()) {
      const { value, scale, unit } = quantity;
      if (scale > 1) unscaled.set(keyOf(value / scale), quantity);
      inFull.set(keyOf(value), quantity);
      if (unit?.measure === "percent") {
        for (const share of [value, 100 + value, 100 - value]) other.set(keyOf(share / 100), quantity);
      } else if (scale > 1 || value >= 1e6) {
        for (const size of THOUSANDS) other.set(keyOf(value / size), quantity);
      }
    }
  }

  for(operand: number): Quantity | undefined {
    return this.#forms.map((form) => form.get(keyOf(operand))).find(Boolean);
  }

  /** Whether some quantity is this number as it stands, with no scale left out. */
  hasInFull(operand: number): boolean {
    return this.#forms[1].has(keyOf(operand));
  }
}

/** Twelve digits, so that the error of floating point does not part equal numbers. */
function keyOf(value: number): string {
  return value.toPrecision(12);
}
