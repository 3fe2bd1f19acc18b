import { sentenceSpans } from "../evidence/passages.ts";
import { stem } from "../evidence/stem.ts";
import { clip } from "../support/text.ts";
import { problem, type Objection } from "./objection.ts";
import type { ParsedText } from "./text/parsed-text.ts";
import type { Token } from "./text/tokens.ts";
import { isContentWord } from "./text/words.ts";

const NEGATION = /^(?:not|cannot|never)$/;
/** With one of these, a sentence may negate in other words, or negate only under a condition. Code leaves it to the checker. */
const UNCLEAR =
  /^(?:no|none|nor|neither|nobody|nothing|without|un(?:able|likely|less|til|clear|known)|(?:fail|lack|den[iy]|refus|avoid|prevent|prohibit|stop|declin|exclud|forbid|bar|ban|reject|doubt)\w*|impossible|rarely|hardly|few|if|whether|when|except|only|before|after|once|but|than|instead|who|\?)$/;
/** So many content words in a row must be the same, from the negated one on. */
const SHARED_WORDS = 3;

/** A sentence that is plainly affirmed, or negated once. */
interface Statement {
  text: string;
  stems: string[];
  /** The index in `stems` of the word after the negation. */
  negatedAt?: number;
  /** Its subject is "we" or "it", which a claim replaces by a name. */
  hasPronoun: boolean;
}

/** Objects to an English claim that repeats a cited sentence's words with its "not" dropped, or with one added. */
export function* checkNegation(claim: ParsedText, sources: readonly ParsedText[]): Generator<Objection> {
  const stated = claim.language === "en" ? statementOf(claim.text, claim.tokens) : undefined;
  if (!stated) return;
  const phrases = new Map(stated.stems.map((_, at) => [phraseAt(stated, at), at]));
  const sentences = sources.flatMap(sentencesIn);

  for (const { text, tokens } of sentences) {
    const cited = statementOf(text, tokens);
    if (!cited || (cited.negatedAt === undefined) === (stated.negatedAt === undefined)) continue;
    const phrase =
      cited.negatedAt === undefined ? phraseAt(stated, stated.negatedAt) : phraseAt(cited, cited.negatedAt);
    const ours = phrase ? phrases.get(phrase) : undefined;
    const theirs = ours === undefined ? -1 : cited.stems.findIndex((_, at) => phraseAt(cited, at) === phrase);
    if (ours === undefined || theirs < 0) continue;
    const isSameSubject = theirs === 0 ? cited.hasPronoun : cited.stems[theirs - 1] === stated.stems[ours - 1];
    if (!isSameSubject) continue;
    // Another sentence with the same words may say what the claim does.
    const repeats = sentences.filter((other) =>
      stemsOf(other.tokens)
        .join(" ")
        .includes(phrase ?? ""),
    ).length;
    if (repeats === 1) yield problem(`The cited text says the opposite: "${clip(text, 160)}"`);
    return;
  }
}

function sentencesIn({ text, tokens }: ParsedText): { text: string; tokens: Token[] }[] {
  let next = 0;
  return sentenceSpans(text).map(({ start, end }) => {
    const first = next;
    while ((tokens[next]?.start ?? Infinity) < end) next += 1;
    return { text: text.slice(start, end), tokens: tokens.slice(first, next) };
  });
}

function statementOf(text: string, tokens: readonly Token[]): Statement | undefined {
  // "If any" sets no condition.
  if (tokens.some((token, at) => UNCLEAR.test(token.text) && tokens[at + 1]?.text !== "any")) return undefined;
  const negations = tokens.flatMap((token, at) =>
    NEGATION.test(token.text) || (token.text === "t" && tokens[at - 1]?.text === "'") ? at : [],
  );
  if (negations.length > 1) return undefined;
  const [negation] = negations;
  return {
    text,
    stems: stemsOf(tokens),
    negatedAt: negation === undefined ? undefined : stemsOf(tokens.slice(0, negation)).length,
    hasPronoun: /^(?:we|it|they|you)$/.test(tokens[0]?.text ?? ""),
  };
}

function stemsOf(tokens: readonly Token[]): string[] {
  return tokens.filter((token) => isContentWord(token) && !NEGATION.test(token.text)).map(({ text }) => stem(text));
}

function phraseAt({ stems }: Statement, at = stems.length): string | undefined {
  return at + SHARED_WORDS <= stems.length ? stems.slice(at, at + SHARED_WORDS).join(" ") : undefined;
}
