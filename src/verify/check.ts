import { counted } from "../support/text.ts";
import { checkCalculation } from "./calculation/check-formulas.ts";
import { calendarOf, dateProblem } from "./dates/match-dates.ts";
import { countProblem, figureProblem, statedFigures } from "./figures/match-figures.ts";
import { nameProblems } from "./names.ts";
import { findQuotations, quotationProblem } from "./quotations.ts";
import { MAX_CLAIM_CHARS, parseText, parseSource } from "./text/parsed-text.ts";

interface Claim {
  text: string;
  /** Plain arithmetic over cited figures, whose result the text states. */
  formula?: string | null;
  /** The writer's own conclusion. It may bring no new figure, not even by a formula. */
  inference?: boolean;
}

interface Evidence {
  /** The cited texts, each with its title. */
  sources: readonly string[];
  question?: string;
  /** Days as YYYY-MM-DD that the claim may name or count from: publication dates, today. */
  dates?: readonly string[];
}

/** What code can see is wrong with a claim, one plain sentence for each problem. Empty if it passes. */
export function checkClaim(claim: Claim, evidence: Evidence): string[] {
  if (claim.text.length > MAX_CLAIM_CHARS) {
    return [`The claim is longer than ${counted(MAX_CLAIM_CHARS, "character")}: split it into sentences.`];
  }
  const stated = parseText(claim.text);
  const cited = evidence.sources.map(parseSource);
  const sources = evidence.question ? [...cited, { ...parseSource(evidence.question), isQuestion: true }] : cited;
  const calendar = calendarOf(sources, evidence.dates ?? []);
  const formula = claim.inference ? undefined : claim.formula?.trim();
  const calculation = formula ? checkCalculation(formula, stated, sources, calendar.years) : undefined;

  const needingSource = statedFigures(stated);
  const casual = calculation ? [] : stated.figures.filter((figure) => !needingSource.includes(figure));
  const figures = needingSource
    .filter((figure) => !calculation?.results.includes(figure))
    .filter((figure) => !(figure.kind === "year" && calendar.years.has(figure.readings[0]?.value ?? 0)));
  const problems = [
    ...(calculation?.problems ?? []),
    ...figures.map((figure) => figureProblem(figure, stated, sources)),
    ...casual.map((figure) => countProblem(figure, stated, sources)),
    ...stated.dates.map((date) => dateProblem(date, stated, sources, calendar)),
    ...findQuotations(claim.text).map((quotation) => quotationProblem(quotation, stated, sources)),
    ...nameProblems(stated, sources),
  ];
  return [...new Set(problems.filter((problem) => problem !== undefined))];
}
