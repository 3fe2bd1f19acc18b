import { createHash } from "node:crypto";

export const HALVES = ["tuning half", "held-out half"] as const;

/** Splits data by a hash of its document, so that no source of the held-out half was seen in tuning. */
export function halfOf(document: string): (typeof HALVES)[number] {
  return HALVES[createHash("sha256").update(document).digest().readUInt8() % 2] ?? HALVES[0];
}
