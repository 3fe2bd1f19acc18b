import type { Figure } from "../figures/figure.ts";
import type { ParsedText } from "../text/parsed-text.ts";
import { isContentWord } from "../text/words.ts";
import { labelWordAt } from "./labels.ts";

/** A word of a claim, in the form in which it is compared with labels. */
export interface ClauseWord {
  word: string;
  /** The token's index. */
  at: number;
  isContent: boolean;
  /** The comparing word that it follows. In "higher than in 2020", 2020 is not the year of the clause's figure. */
  after?: string;
}

const SEPARATOR = /^(?:[;,(]|and|but|while|whereas|from|to|versus|vs|compared|against|than|und|aber|gegenüber|nach)$/;
export const COMPARING =
  /^(?:than|versus|vs|compared|against|over|since|from|unlike|behind|ahead|above|below|excluding|except|including|after|before|following|beating|exceeding|gegenüber|als|seit|nach)$/;

/**
 * Cuts a claim into clauses, at the first separator between one amount and the next, and gives each amount the words of
 * its own: "5% in 2022" and "from 4% in 2021".
 */
export function clausesOf({ tokens, dates }: ParsedText, amounts: readonly Figure[]): Map<Figure, ClauseWord[]> {
  const inDate = new Set(dates.flatMap(({ first, next }) => Array.from({ length: next - first }, (_, n) => first + n)));
  const startingAt = new Map(amounts.map((figure) => [figure.first, figure]));
  const lastStart = amounts.at(-1)?.first ?? 0;

  const clauses = new Map<Figure, ClauseWord[]>();
  let clause: ClauseWord[] = [];
  let hasAmount = false;
  let after: string | undefined;
  for (const [at, token] of tokens.entries()) {
    const isSeparator = SEPARATOR.test(token.text) && !inDate.has(at);
    if (isSeparator && hasAmount && at < lastStart) [clause, hasAmount] = [[], false];
    const figure = startingAt.get(at);
    if (figure) {
      clauses.set(figure, clause);
      hasAmount = true;
    }
    const endsComparison =
      isSeparator && (/^[;,]$/.test(token.text) || (token.text === "to" && tokens[at - 1]?.text !== "compared"));
    if (figure || endsComparison) after = undefined;
    const word = labelWordAt(tokens, at);
    if (word) clause.push({ word, at, isContent: isContentWord(token), after });
    if (COMPARING.test(token.text)) after = word;
  }
  return clauses;
}
