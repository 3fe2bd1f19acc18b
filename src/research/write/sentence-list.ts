import type { Claim } from "../schema/brief.ts";

/** A claim as the checker and the reviser are shown it, with a line for each remark on it. */
export function numbered(
  index: number,
  claim: Pick<Claim, "kind" | "formula" | "passageIds">,
  text: string,
  remarks: readonly string[] = [],
): string {
  const facts = [claim.kind, claim.formula, `cites ${claim.passageIds.join(", ") || "nothing"}`].filter(Boolean);
  return [`${index + 1}. (${facts.join("; ")}) ${text}`, ...remarks].join("\n   ");
}
