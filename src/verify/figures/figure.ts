import type { TextSpan } from "../text/tokens.ts";
import type { Amount, Numeral } from "./numerals.ts";
import { nearlyEqual } from "./rounding.ts";
import type { Hedge, Unit } from "./units.ts";

export interface Quantity extends Amount {
  unit?: Unit;
}

/** A number in a text with all that belongs to it. Its span covers the currency, scale and unit, but not the hedge. */
export interface Figure extends TextSpan {
  /** Every honest reading: "5m" is five million or five metres. */
  readings: Quantity[];
  form: Numeral["form"];
  /** A `label` is part of a name, as in "GPT-5" and "10-K". Years, decades and labels are never rounded. */
  kind: "amount" | "year" | "decade" | "label";
  /** The first token of the number itself, as written. */
  written: string;
  hedge?: Hedge;
  hedgeStart?: number;
  negative?: boolean;
  /** Its unit comes from its column's name. It also keeps its bare reading, for a text that gives none. */
  unitFromColumn?: boolean;
  /** The word after a figure that has no unit: what it counts. */
  noun?: string;
  /** Token indexes: the figure's first, and the one after its last. */
  first: number;
  next: number;
}

export function unitsOf(figure: Figure): Unit[] {
  return [...new Set(figure.readings.flatMap((reading) => reading.unit ?? []))];
}

export function sameNumber(a: Figure, b: Figure): boolean {
  return a.readings.some((one) => b.readings.some((other) => nearlyEqual(one.value, other.value)));
}

export function scaledBy<T extends Amount>(amount: T, scale: number): T {
  return { ...amount, value: amount.value * scale, scale: amount.scale * scale, step: amount.step * scale };
}

export function withUnits(amounts: readonly Amount[], units: readonly Unit[]): Quantity[] {
  return amounts.flatMap((amount) => units.map((unit) => ({ ...amount, unit })));
}

/** The year that a figure names: "2024", "FY2024" or "FY24". */
export function yearOf({ kind, readings }: Figure): number | undefined {
  if (kind !== "year" && kind !== "label") return undefined;
  return readings.find(({ value }) => Number.isInteger(value) && value >= 1000 && value < 2200)?.value;
}

/** Whether two figures measure the same sort of thing: both shares, both euros, or both bare numbers. */
export function sameMeasure(a: Figure, b: Figure): boolean {
  return unitsOf(a)[0]?.measure === unitsOf(b)[0]?.measure;
}
