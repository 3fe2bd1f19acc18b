import type { Calculation } from "../calculation/check-formulas.ts";
import { derivations } from "../calculation/derivations.ts";
import { doubt, problem, type Objection } from "../objection.ts";
import { CellCheck } from "../tables/check-cells.ts";
import { textOf, type ParsedText } from "../text/parsed-text.ts";
import { agrees, sharesContext } from "./agreement.ts";
import { directionProblem } from "./direction.ts";
import { MAX_CANDIDATES, type CitedFigure, type FigureIndex } from "./figure-index.ts";
import { yearOf, type Figure } from "./figure.ts";
import { inContext, nearestFigure } from "./nearest-figure.ts";
import { boundsAResult, isSpelledIn, isSupposed, isYearBefore, mayBeWordedOtherwise } from "./other-wording.ts";
import { countInItsPlace, figureInItsPlace, similarFigure } from "./rivals.ts";
import { statedFigures } from "./stated-figures.ts";
import { figuresLackingUnit } from "./unstated-units.ts";

interface FigureEvidence {
  cited: FigureIndex;
  asked: FigureIndex;
  nearby: FigureIndex;
  calculation: Calculation;
  /** The years that a claim may name without a source. */
  years: ReadonlySet<number>;
  inference: boolean;
}

/** A number that the sources repeat more often than this is not traced to one place in them. */
const MAX_PLACES = 50;

/** Objects to each figure of a claim that no source has, or that a source has only for something else. */
export function* checkFigures(claim: ParsedText, evidence: FigureEvidence): Generator<Objection> {
  const { cited, calculation, years } = evidence;
  const stated = statedFigures(claim);
  const support = new Map(
    stated
      .filter(
        (figure) => !calculation.results.has(figure) && !(figure.kind === "year" && years.has(yearOf(figure) ?? 0)),
      )
      .map((figure) => [figure, agreeingIn(cited, figure, claim)]),
  );
  const missing = new Set([...support.keys()].filter((figure) => support.get(figure)?.length === 0));
  // A cell that lacks its unit still has a row and a column to be checked against.
  for (const figure of missing) support.set(figure, figuresLackingUnit(figure, claim, cited));
  const cells = new CellCheck(claim, support);
  const isDerived = missing.size > 0 ? derivations(claim, support, cited.sources) : undefined;

  for (const [figure, agreeing] of support) {
    const mayBeDerived = missing.has(figure) && (calculation.likeResults.has(figure) || Boolean(isDerived?.(figure)));
    let objection: Objection | undefined;
    if (!missing.has(figure)) objection = checkFound(figure, claim, agreeing, cited, cells);
    else if (agreeing.length === 0) objection = checkMissing(figure, claim, evidence, mayBeDerived);
    else {
      // A derived figure may have the digits of some cell by chance.
      const misplaced = mayBeDerived || agreeing.length > MAX_PLACES ? undefined : cells.check(figure);
      objection =
        misplaced ?? doubt(`The figure "${inContext(claim, figure)}" is in the cited text without its unit or scale.`);
    }
    if (objection) yield objection;
  }

  if (calculation.hasFormulas) return;
  for (const figure of claim.figures) {
    const rival = stated.includes(figure) ? undefined : countInItsPlace(figure, claim, cited);
    if (rival) yield contradiction(figure, claim, rival);
  }
}

function agreeingIn(index: FigureIndex, figure: Figure, claim: ParsedText): CitedFigure[] {
  return index.near(figure).filter(({ source, cited }) => agrees(figure, cited, claim, source));
}

/** The sources have the figure. It may still stand in another row, for another thing, or for a change the other way. */
function checkFound(
  figure: Figure,
  claim: ParsedText,
  agreeing: readonly CitedFigure[],
  index: FigureIndex,
  cells: CellCheck,
): Objection | undefined {
  if (agreeing.length > MAX_PLACES) return undefined;
  const misplaced = cells.check(figure);
  if (misplaced) return misplaced;
  const rival = cells.isInTable(figure) ? undefined : figureInItsPlace(figure, claim, agreeing, index);
  if (rival) return contradiction(figure, claim, rival);
  if (!agreeing.some(({ source, cited }) => sharesContext(figure, cited, claim, source))) {
    const similar = similarFigure(figure, claim, index);
    if (similar) return contradiction(figure, claim, similar);
    return doubt(`The cited text has the number of "${inContext(claim, figure)}" only about something else.`);
  }
  const reversed = directionProblem(figure, claim, agreeing);
  return reversed ? problem(reversed) : undefined;
}

/** No source has the figure. That is a problem unless there is a likely reason why code does not see it. */
function checkMissing(
  figure: Figure,
  claim: ParsedText,
  { cited, asked, nearby, inference, calculation }: FigureEvidence,
  isDerived: boolean,
): Objection | undefined {
  if (figure.kind === "label" && isSpelledIn(figure, claim, cited.sources)) return undefined;
  const named = `The figure "${inContext(claim, figure)}"`;
  if (agreeingIn(asked, figure, claim).length > 0)
    return doubt(`${named} is in the question, but not in the cited text.`);
  if (agreeingIn(nearby, figure, claim).length > 0)
    return doubt(`${named} is not in the cited text, but elsewhere in what the writer had.`);
  if (isDerived) return doubt(`${named} seems to be worked out from cited figures, but has no formula.`);

  if (isYearBefore(figure, cited)) return doubt(`${named} is in the cited text only as the year before another.`);

  const isSupposition =
    calculation.supposed.has(figure) ||
    boundsAResult(figure, calculation.results) ||
    isSupposed(figure, claim, inference);
  if (
    isSupposition ||
    mayBeWordedOtherwise(figure, claim, cited.sources) ||
    cited.near(figure).length >= MAX_CANDIDATES
  ) {
    const rival =
      figureInItsPlace(figure, claim, [], cited) ?? (isSupposition ? undefined : similarFigure(figure, claim, cited));
    return rival ? contradiction(figure, claim, rival) : doubt(`${named} was not found in the cited text.`);
  }
  const nearest = nearestFigure(figure, cited.sources);
  return problem(`${named} is not in the cited text${nearest ? `, which has "${nearest}"` : ""}.`);
}

function contradiction(figure: Figure, claim: ParsedText, { source, cited }: CitedFigure): Objection {
  return problem(`Where the claim has "${textOf(claim, figure)}", the cited text has "${textOf(source, cited)}".`);
}
