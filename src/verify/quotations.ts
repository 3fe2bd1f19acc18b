import { detectLanguage } from "../evidence/language.ts";
import { clip } from "../support/text.ts";
import { doubt, problem, type Objection } from "./objection.ts";
import { lettersOf, locateWords } from "./text/letters.ts";
import type { ParsedText } from "./text/parsed-text.ts";
import { tokenize, type TextSpan, type Token } from "./text/tokens.ts";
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
/** A quotation this short may be a title or a term in the writer's own words. */
const MAX_TERM_WORDS = 4;
/** A misquotation is looked for at so many places of each of its words. Its rarest word has fewer. */
const MAX_PLACES = 50;
/** A leading article is ignored, because writers pull it inside the marks. */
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

/** Objects to each quotation of a claim that no source has word for word. */
export function* checkQuotations(
  claim: ParsedText,
  sources: readonly ParsedText[],
  uncited: readonly ParsedText[],
): Generator<Objection> {
  let unbroken: Pick<ParsedText, "letters">[] | undefined;
  let isMisquoted: ((quotation: Quotation) => boolean) | undefined;
  for (const quotation of findQuotations(claim.text)) {
    const isIn = (texts: readonly Pick<ParsedText, "letters">[]): boolean =>
      texts.some((text) => locateQuotation(quotation, text));
    if (quotation.wordCount < MIN_QUOTED_WORDS || isIn(sources)) continue;
    unbroken ??= sources.map(({ text }) => ({ letters: lettersOf(tokenize(text.replace(ATTRIBUTION, " "))) }));
    if (isIn(unbroken) || isCitedTitle(quotation, sources)) continue;
    const mayHold =
      isIn(uncited) ||
      isTranslated(quotation, claim, sources) ||
      (quotation.wordCount <= MAX_TERM_WORDS && !(isMisquoted ??= misquotationsIn(sources))(quotation));
    yield (mayHold ? doubt : problem)(
      `The quotation "${clip(quotation.text, 120)}" is not in the cited text word for word.`,
    );
  }
}

/** Tells whether a source has a quotation with another word in the place of one of its own. */
function misquotationsIn(sources: readonly ParsedText[]): (quotation: Quotation) => boolean {
  const wordsOf = (tokens: readonly Token[]): string[] =>
    tokens.flatMap(({ kind, text }) => (kind === "mark" ? [] : text));
  const words = sources.flatMap(({ tokens }) => wordsOf(tokens));
  const places = new Map<string, number[]>();
  for (const [at, word] of words.entries()) {
    const found = places.get(word) ?? [];
    if (found.length < MAX_PLACES) places.set(word, [...found, at]);
  }
  return ({ text }) => {
    const quoted = wordsOf(tokenize(text));
    const starts = quoted.flatMap((word, n) => (places.get(word) ?? []).map((at) => at - n));
    return starts.some((at) => {
      const cited = at < 0 ? [] : words.slice(at, at + quoted.length);
      const differing = cited.filter((word, n) => word !== quoted[n]);
      return cited.length === quoted.length && differing.length === 1;
    });
  };
}

/** Whether a source has every word of a quoted title. They may stand apart, as a title and its subtitle often do. */
function isCitedTitle({ text }: Quotation, sources: readonly ParsedText[]): boolean {
  const words = markStopWords(tokenize(text), text, "en").filter(isContentWord);
  return (
    words.length > 1 &&
    words.every(({ capitalised }) => capitalised) &&
    sources.some(({ letters }) => words.every((word) => locateWords(lettersOf([word]).joined, letters)))
  );
}

/** Whether the quotation is in another language than a source, and so cannot be looked up. */
function isTranslated(quotation: Quotation, claim: ParsedText, sources: readonly ParsedText[]): boolean {
  const own = detectLanguage(quotation.text);
  const language = own === undefined || claim.language === "en" ? claim.language : own;
  if (own === "en" && sources.every((source) => source.language === "en")) return false;
  return (
    language !== undefined && sources.some((source) => source.language !== language && source.language !== undefined)
  );
}
