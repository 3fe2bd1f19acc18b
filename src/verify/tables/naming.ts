import type { Figure } from "../figures/figure.ts";
import type { ParsedText } from "../text/parsed-text.ts";
import { clausesOf, COMPARING, type ClauseWord } from "./clauses.ts";
import { isYear, labelWords, type Label } from "./labels.ts";

/** Words that put a figure in another year than the one that its sentence names. */
const OTHER_PERIOD =
  /^(?:earlier|previous|previously|prior|before|ago|last|later|next|began|begun|beginning|start|started|opening|entered|vorjahr|vorjahres|zuvor)$/;
/** A fiscal year that ends early in a year may be named after the one before. */
const ENDS_EARLY = /\b(?:jan|feb|mar)/i;
/** "Total revenues" may be what a claim means by "revenues". */
const WHOLE = /^(?:total|all|consol)/;
/** As in "up from about $4 million". */
const BASELINE_TOKENS = 3;

/** The label of a figure's own row or column, that of another, and the words that tell them apart. */
export interface Choice {
  own: Label;
  theirs: Label;
  ownWords: string[];
  theirWords: string[];
  /** The words of the cell's labels in the other direction: its row's, when the choice is between columns. */
  crossWords: string[];
  kind: "years" | "words" | "shorter";
}

/** Nothing if no wording could name the other label and not the figure's own. */
export function choiceBetween(own: Label, theirs: Label, cross: readonly Label[]): Choice | undefined {
  const crossWords = cross.flatMap(({ words }) => words);
  const labels = { own, theirs, crossWords };
  if (theirs.years.length > 0) {
    // "Change" and "2021" are no alternatives: a change is a year's too.
    if (own.years.length === 0) return undefined;
    const [ownWords, theirWords] = [without(own.years, theirs.years), without(theirs.years, own.years)];
    if (ownWords.length > 0 && theirWords.length > 0) return { ...labels, ownWords, theirWords, kind: "years" };
  }
  const distinct = without(own.words, theirs.words);
  const ownWords = without(distinct, crossWords).length > 0 ? without(distinct, crossWords) : distinct;
  const theirWords = without(theirs.required, own.words);
  if (theirWords.length > 0) return { ...labels, ownWords, theirWords, kind: "words" };
  // "Revenue" beside "Deferred revenue" has no word of its own, and is named by lacking one.
  if (ownWords.length === 0 || theirs.required.length === 0) return undefined;
  return { ...labels, ownWords, theirWords: theirs.required, kind: "shorter" };
}

/** Tells which row or column a claim gives each of its figures to. */
export class Naming {
  readonly #claim: ParsedText;
  readonly #clauses: Map<Figure, ClauseWord[]>;
  readonly #words: Set<string>;

  /** `values` are the claim's figures, without the numbers in its labels. */
  constructor(claim: ParsedText, values: readonly Figure[]) {
    this.#claim = claim;
    this.#clauses = clausesOf(claim, values);
    this.#words = new Set(labelWords(claim.tokens));
  }

  /** Whether the claim names the label anywhere. */
  mentions({ required, years }: Label): boolean {
    const has = (word: string): boolean => this.#words.has(word);
    return years.some(has) || (required.length > 0 && required.every(has));
  }

  /** Whether two figures each stand with the other's label. */
  swaps(figure: Figure, other: Figure, { own, theirs, ownWords, theirWords }: Choice): boolean {
    const [ours = [], others = []] = [this.#clauses.get(figure), this.#clauses.get(other)];
    return (
      ownWords.length > 0 &&
      names(ours, theirWords, theirs) &&
      !hasAny(ours, ownWords) &&
      names(others, ownWords, own) &&
      !hasAny(others, theirWords)
    );
  }

  /** Whether the claim gives the figure to the other label. */
  namesOther(figure: Figure, choice: Choice): "surely" | "perhaps" | undefined {
    const { theirs, ownWords, theirWords, crossWords, kind } = choice;
    const clause = this.#clauses.get(figure) ?? [];
    const [lead = []] = this.#clauses.values();
    if (hasAny(clause, ownWords) || (kind !== "years" && hasAny(lead, ownWords))) return undefined;
    const textsOutsideLabel = (words: readonly ClauseWord[]): string[] =>
      words.flatMap(({ word, at }) =>
        theirs.words.includes(word) || crossWords.includes(word) ? [] : (this.#claim.tokens[at]?.text ?? []),
      );
    if (kind === "years" && textsOutsideLabel(clause).some((text) => OTHER_PERIOD.test(text))) return undefined;

    const certainty = this.#mayMeanOwn(choice) ? "perhaps" : "surely";
    // In "rose in 2021 from $4 million", only what follows the figure can say whose it is.
    const isBaseline = textsOutsideLabel(
      clause.filter(({ at }) => at < figure.first && at >= figure.first - BASELINE_TOKENS),
    ).some((text) => COMPARING.test(text) && text !== "over");
    if (names(isBaseline ? clause.filter(({ at }) => at > figure.first) : clause, theirWords, theirs)) return certainty;

    // A later clause takes its subject and its year from the first, unless it brings its own.
    if (isBaseline || !names(lead, theirWords, theirs) || ownWords.some((word) => this.#words.has(word)))
      return undefined;
    if (kind === "years") return clause.some(({ word }) => isYear(word)) ? undefined : certainty;
    const hasOwnSubject = clause.some(
      ({ word, at, isContent }) => isContent && at < figure.first && !crossWords.includes(word),
    );
    return hasOwnSubject ? "perhaps" : certainty;
  }

  #mayMeanOwn({ own, ownWords, theirWords, kind }: Choice): boolean {
    if (kind === "shorter") return ownWords.some((word) => WHOLE.test(word));
    return (
      kind === "years" &&
      ENDS_EARLY.test(own.text) &&
      Number(theirWords[0]) === Number(ownWords[0]) - 1 &&
      this.#claim.tokens.some(({ text }) => text === "fy" || text === "fiscal")
    );
  }
}

function without(words: readonly string[], others: readonly string[]): string[] {
  return words.filter((word) => !others.includes(word));
}

function hasAny(clause: readonly ClauseWord[], words: readonly string[]): boolean {
  return clause.some(({ word }) => words.includes(word));
}

/** Whether a clause has all the words outside its comparisons. "Income from operations" is a label, and compares nothing. */
function names(clause: readonly ClauseWord[], words: readonly string[], label: Label): boolean {
  return words.every((wanted) =>
    clause.some(({ word, after }) => word === wanted && (!after || label.words.includes(after))),
  );
}
