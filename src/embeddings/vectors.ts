import { createHash } from "node:crypto";

/** A passage's meaning, a byte for each dimension. That changes a similarity by about 0.001 and takes a quarter of the room. */
export type Vector = Int8Array;

export interface QueryVector {
  /** Of length 1. */
  values: Float32Array;
  /** The cosine that the model gives to unrelated texts: near 0 for some models, and over 0.7 for others. */
  baseline: number;
}

/** A byte then holds ten times the usual size of a unit vector's component. */
const stepsPerUnit = (dimensions: number): number => 12.7 * Math.sqrt(dimensions);

export function normalized(values: Float32Array): Float32Array {
  const length = Math.hypot(...values) || 1;
  return values.map((value) => value / length);
}

export function toBytes(unitVector: Float32Array): Vector {
  const steps = stepsPerUnit(unitVector.length);
  return Int8Array.from(unitVector, (value) => Math.max(-127, Math.min(127, Math.round(value * steps))));
}

/** About 0 for unrelated texts and 1 for the same one, with any model. `vectors` may hold several, one after another. */
export function similarity({ values, baseline }: QueryVector, vectors: Int8Array, index = 0): number {
  const dimensions = values.length;
  const offset = index * dimensions;
  let sum = 0;
  for (let at = 0; at < dimensions; at += 1) sum += (values[at] ?? 0) * (vectors[offset + at] ?? 0);
  return (sum / stepsPerUnit(dimensions) - baseline) / (1 - baseline);
}

/** Stands for a text wherever its vector is kept. With 48 bits, one in 500 libraries of a million passages has a clash. */
export function keyOf(text: string): number {
  return createHash("sha1").update(text).digest().readUIntBE(0, 6);
}
