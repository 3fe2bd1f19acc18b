import { indexTerms, searchTerms } from "../../evidence/index-terms.ts";
import { statedFigures } from "../../verify/figures/stated-figures.ts";
import { parseText } from "../../verify/text/parsed-text.ts";
import type { Claim } from "../schema/brief.ts";

const NO_VALUE = /^(?:unknown|n\/?a|[^\p{L}\p{N}]*)$/iu;

/** Whether a revision gives no amount and no date, although the sentence had an amount that no problem was found with. */
export function isVaguer(revised: Claim, failed: Claim): boolean {
  const faulted = new Set(failed.problems.flatMap(amountsIn));
  const isSpecific = amountsIn(revised.text).length + parseText(revised.text).dates.length > 0;
  return !isSpecific && amountsIn(failed.text).some((amount) => !faulted.has(amount));
}

/** A revised row's cells, with the earlier wording of each that lost its value although no problem was found with it. */
export function withSoundCells(revised: readonly string[], failed: Claim, columns: readonly string[]): string[] {
  const faulted = new Set(failed.problems.flatMap(indexTerms));
  const isFaulted = (text: string): boolean => searchTerms(text).some(({ term }) => faulted.has(term));
  return revised.map((cell, at) => {
    const earlier = failed.cells?.[at] ?? "";
    const lostValue = NO_VALUE.test(cell) || (/\p{Nd}/u.test(earlier) && !/\p{Nd}/u.test(cell));
    return lostValue && !NO_VALUE.test(earlier) && !isFaulted(earlier) && !isFaulted(columns[at] ?? "")
      ? earlier
      : cell;
  });
}

function amountsIn(text: string): string[] {
  return statedFigures(parseText(text)).flatMap(({ kind, written }) => (kind === "amount" ? written : []));
}
