import { counted } from "../support/text.ts";
import { checkFormulas } from "./calculation/check-formulas.ts";
import { calendarOf } from "./dates/calendar.ts";
import { checkDates } from "./dates/check-dates.ts";
import { checkFigures } from "./figures/check-figures.ts";
import { FigureIndex } from "./figures/figure-index.ts";
import { checkNames } from "./names.ts";
import { checkNegation } from "./negation.ts";
import type { Objection } from "./objection.ts";
import { checkQuotations } from "./quotations.ts";
import { MAX_CLAIM_CHARS, parseSource, parseText } from "./text/parsed-text.ts";

interface Claim {
  text: string;
  /** Plain arithmetic over cited figures, for the figures that the text derives from them. */
  formulas?: readonly string[];
  /** The writer's own conclusion, which may suppose a small number: "a team of six". */
  inference?: boolean;
}

interface Evidence {
  /** The cited texts, each with its title. */
  sources: readonly string[];
  /** What only the question has is a doubt: a claim may repeat it, but it is no evidence. */
  question?: string;
  /** Uncited text that the writer had, such as what stands around a passage. What only this has is a doubt too. */
  context?: readonly string[];
  /** Days as YYYY-MM-DD that the claim may name or count from: publication dates, today. */
  dates?: readonly string[];
}

export interface CheckResult {
  /** What is surely wrong, one plain sentence for each. A claim passes if there is none. */
  problems: string[];
  /** What code could not confirm and could not refute, for a checker to look at. */
  doubts: string[];
}

/** More would help nobody, and wording a problem takes a search of the sources. */
const MAX_LISTED = 10;

/** Compares a claim's figures, formulas, dates, quotations, names and negation with the texts that it cites. */
export function checkClaim(claim: Claim, evidence: Evidence): CheckResult {
  if (claim.text.length > MAX_CLAIM_CHARS) {
    const tooLong = `The claim is longer than ${counted(MAX_CLAIM_CHARS, "character")}: split it into sentences.`;
    return { problems: [tooLong], doubts: [] };
  }
  const [problems, doubts] = [new Set<string>(), new Set<string>()];
  let objected = 0;
  for (const { text, isSure } of objections(claim, evidence)) {
    (isSure ? problems : doubts).add(text);
    if (isSure && ++objected === MAX_LISTED) break;
  }
  return { problems: [...problems], doubts: [...doubts].slice(0, MAX_LISTED) };
}

function* objections(
  { text, formulas = [], inference = false }: Claim,
  { sources: cited, question, context = [], dates = [] }: Evidence,
): Generator<Objection> {
  const claim = parseText(text);
  const sources = cited.map(parseSource);
  const asked = question ? [parseSource(question)] : [];
  const nearby = context.map(parseSource);
  const uncited = [...asked, ...nearby];
  const calendar = calendarOf(sources, dates);
  const indexes = { cited: new FigureIndex(sources), asked: new FigureIndex(asked), nearby: new FigureIndex(nearby) };

  const calculation = checkFormulas(formulas, claim, sources, uncited, calendar.years);
  yield* calculation.objections;
  yield* checkFigures(claim, { ...indexes, calculation, years: calendar.years, inference });
  yield* checkDates(claim, sources, uncited, calendar);
  yield* checkQuotations(claim, sources, uncited);
  yield* checkNames(claim, sources, asked, nearby);
  yield* checkNegation(claim, sources);
}
