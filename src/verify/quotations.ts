import { detectLanguage } from "../evidence/language.ts";
import { clip } from "../support/text.ts";
import { lettersOf, locateWords } from "./text/letters.ts";
import type { ParsedText } from "./text/parsed-text.ts";
import { tokenize, type TextSpan } from "./text/tokens.ts";
import { isContentWord, markStopWords } from "./text/words.ts";

export interface Quotation {
  text: string;
  /** The runs of words between ellipses and [insertions], each joined without spaces. */
  pieces: string[];
  wordCount: number;
}

/** A straight quote opens only before a word and after none, which tells it from an inch mark or an apostrophe. */
const QUOTED =
  /(?<![\p{sc=Latin}\d])"(?=\S)([^"“”]+)["”]|“([^“”"]+)[”"]|„([^„“”"]+)[“”"]|«([^«»]+)»|»([^«»]+)«|「([^「」]+)」|(?<![\p{L}\d])['‘](\p{L}(?:[^'‘’]|['’](?=\p{L}))*)['’](?![\p{L}\d])/gu;
/** One or two words in quotation marks are mostly a term or irony. */
const MIN_QUOTED_WORDS = 3;
/** Writers pull the article inside the marks. */
const ARTICLE = /^(?:the|an?) /i;
/** Brackets take with them the word that they alter: "[t]he", "remain[s]". */
const OMISSION = /\.{3}|…|\. \. \.|[A-Za-z]{0,30}\[[^[\]]*\][a-z]*/;
/** What parts the halves of one utterance: "We are ready," he said, "and we will win." */
const ATTRIBUTION = /(?<=[,.!?])["”] [^"“”\n]{1,120}[,.:] ["“]/g;

export function findQuotations(text: string): Quotation[] {
  return [...text.matchAll(QUOTED)].map((match) => {
    const quoted = (match.slice(1).find(Boolean) ?? "").trim();
    const runs = quoted
      .replace(ARTICLE, "")
      .split(OMISSION)
      .map((run) => tokenize(run).filter((token) => token.kind !== "mark"));
    const pieces = runs.map((run) => lettersOf(run).joined).filter(Boolean);
    return { text: quoted, pieces, wordCount: runs.flat().length + Number(ARTICLE.test(quoted)) };
  });
}

/** Where a source has the quotation's pieces, in order and in whole words, ignoring case, punctuation and spacing. */
export function locateQuotation({ pieces }: Quotation, source: Pick<ParsedText, "letters">): TextSpan[] | undefined {
  const spans: TextSpan[] = [];
  for (const piece of pieces) {
    const span = locateWords(piece, source.letters, spans.at(-1)?.end);
    if (!span) return undefined;
    spans.push(span);
  }
  return spans;
}

export function quotationProblem(
  quotation: Quotation,
  claim: ParsedText,
  sources: readonly ParsedText[],
): string | undefined {
  if (quotation.wordCount < MIN_QUOTED_WORDS || sources.some((source) => locateQuotation(quotation, source)))
    return undefined;
  const unbroken = ({ text }: ParsedText): Pick<ParsedText, "letters"> => ({
    letters: lettersOf(tokenize(text.replace(ATTRIBUTION, " "))),
  });
  if (sources.some((source) => locateQuotation(quotation, unbroken(source)))) return undefined;
  if (isTranslated(quotation, claim, sources) || isCitedTitle(quotation, sources)) return undefined;
  return `The quotation "${clip(quotation.text, 120)}" is not in the cited text word for word.`;
}

/** A work's title is a name and not speech. Sources part it from its subtitle, so its words may stand apart. */
function isCitedTitle({ text }: Quotation, sources: readonly ParsedText[]): boolean {
  const words = markStopWords(tokenize(text), text, "en").filter(isContentWord);
  return (
    words.length > 1 &&
    words.every(({ capitalised }) => capitalised) &&
    sources.some(({ letters }) => words.every((word) => locateWords(lettersOf([word]).joined, letters)))
  );
}

/** A quotation in the brief's language from a source in another cannot be looked up. The checker model judges it. */
function isTranslated(quotation: Quotation, claim: ParsedText, sources: readonly ParsedText[]): boolean {
  const own = detectLanguage(quotation.text);
  const language = own === undefined || claim.language === "en" ? claim.language : own;
  const cited = sources.filter((source) => !source.isQuestion);
  if (own === "en" && cited.every((source) => source.language === "en")) return false;
  return (
    language !== undefined && cited.some((source) => source.language !== language && source.language !== undefined)
  );
}
