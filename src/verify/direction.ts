import type { Figure } from "./figures.ts";
import { textOf, type Reading } from "./reading.ts";
import type { Cited } from "./setting.ts";
import { lexicon } from "./tokens.ts";

type Direction = "rise" | "fall";

const directionAt = lexicon<Direction>([
  ["rise", "rise|rises|rose|risen|rising|increase|increases|increased|increasing|grow|grows|grew|grown|growing|growth"],
  ["rise", "gain|gains|gained|climbed|jump|jumped|surge|surged|soared|raised|up|higher"],
  [
    "fall",
    "fall|falls|fell|fallen|falling|decrease|decreases|decreased|decreasing|decline|declines|declined|declining",
  ],
  ["fall", "drop|drops|dropped|shrank|shrunk|slid|slumped|plunged|reduced|reduction|lowered|down|lower"],
]);

/**
 * What is wrong when the claim has a change go one way and every cited mention of its size has it go the other. Only a
 * word right beside the figure counts: "fell to 5%" gives a level, which can be reached from either side.
 */
export function directionProblem(figure: Figure, claim: Reading, agreeing: readonly Cited[]): string | undefined {
  const stated = directionOf(claim, figure);
  const reversed = ({ source, cited }: Cited): boolean => (directionOf(source, cited) ?? stated) !== stated;
  if (!stated || !agreeing.every(reversed)) return undefined;
  const other: Direction = stated === "rise" ? "fall" : "rise";
  return `The claim has a ${stated} of "${textOf(claim, figure)}" where the cited text has a ${other}.`;
}

export function directionOf(
  { tokens }: Reading,
  { kind, first, next, hedgeStart, negative }: Figure,
): Direction | undefined {
  if (kind !== "amount" || negative) return undefined;
  let at = first - 1;
  while (hedgeStart !== undefined && (tokens[at]?.start ?? -1) >= hedgeStart) at -= 1;
  if (/^(?:by|of)$/.test(tokens[at]?.text ?? "")) at -= 1;
  const before = directionAt(tokens, at)?.meanings[0];
  // "5% down" is as often a deposit, and in "$5 million rose" the figure is what changed.
  const isNoun = /^(?:rise|increase|growth|gain|jump|higher|fall|decrease|decline|drop|reduction|lower)$/;
  return before ?? (isNoun.test(tokens[next]?.text ?? "") ? directionAt(tokens, next)?.meanings[0] : undefined);
}
