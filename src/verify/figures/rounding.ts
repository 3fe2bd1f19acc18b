import type { Amount } from "./numerals.ts";
import type { Hedge } from "./units.ts";

/** Rounding may move a figure by this share at most: 3.4 may become 3, but 1.4 may not become 1. */
const MAX_ROUNDING = 0.15;
/** A bound may lie this share from its figure at most: "over 100" is fair for 120, and misleading for 190. */
const MAX_BOUND_GAP = 0.25;

export function nearlyEqual(a: number, b: number): boolean {
  return Math.abs(a - b) <= Math.abs(a) * 1e-12;
}

/** Whether a writer who knew `actual` could honestly have written `stated`. */
export function roundsTo(actual: number, stated: Amount, hedge?: Hedge): boolean {
  if (nearlyEqual(actual, stated.value)) return true;
  const gap = Math.abs(actual - stated.value);
  if (gap > stated.value * MAX_BOUND_GAP) return false;
  const round = roundStep(stated);
  if (hedge === "over") return actual > stated.value && gap < round;
  if (hedge === "under") return actual < stated.value && gap < round;
  // Without a hedge, zeros count as rounding only in a figure such as 1,800. A plain 50 or 2,000 says just that.
  const step =
    hedge === "about"
      ? round
      : stated.value >= 1000 * stated.step && stated.step >= stated.scale
        ? zerosStep(stated, 10)
        : stated.step;
  return gap <= (step / 2) * (1 + 1e-9) && gap <= actual * MAX_ROUNDING;
}

/** How far from `stated` a value that `roundsTo` it can lie. */
export function roundingReach(stated: Amount, hedge?: Hedge): number {
  const reach = hedge ? roundStep(stated) : zerosStep(stated, 10) / 2;
  return Math.min(reach, stated.value * MAX_BOUND_GAP) + stated.value * 1e-9;
}

/** What the last digit before the closing zeros is worth, leaving at least `keep` steps. */
function zerosStep({ value, step }: Amount, keep: number): number {
  let size = step;
  while (size > 0 && value / (size * 10) >= keep && Math.round(value / size) % 10 === 0) size *= 10;
  return size;
}

/** The step to which a hedged figure was rounded. People also round to fives: "about 25", "over 750". */
function roundStep(stated: Amount): number {
  const size = zerosStep(stated, 1);
  const steps = Math.round(stated.value / size);
  return steps > 10 && steps % 5 === 0 ? size * 5 : size;
}
