import { datesLike } from "./dates/check-dates.ts";
import { supportersOf } from "./figures/agreement.ts";
import { statedFigures } from "./figures/stated-figures.ts";
import { findQuotations, locateQuotation } from "./quotations.ts";
import { MAX_CLAIM_CHARS, parseText, parseSource } from "./text/parsed-text.ts";
import type { TextSpan } from "./text/tokens.ts";

/** Where a passage has the figures, dates and quotations that a claim uses: sorted, and never overlapping. */
export function supportingSpans(claimText: string, passageText: string): TextSpan[] {
  const claim = parseText(claimText.slice(0, MAX_CLAIM_CHARS));
  const passage = parseSource(passageText);
  const found = new Set<TextSpan>([
    ...statedFigures(claim).flatMap((figure) => supportersOf(figure, claim, passage)),
    ...claim.dates.flatMap((date) => datesLike(date, passage)),
    ...findQuotations(claim.text).flatMap((quotation) => locateQuotation(quotation, passage) ?? []),
  ]);
  const merged: TextSpan[] = [];
  for (const { start, end } of [...found].toSorted((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (last && start <= last.end) last.end = Math.max(last.end, end);
    else merged.push({ start, end });
  }
  return merged;
}
