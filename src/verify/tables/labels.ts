import { stem } from "../../evidence/stem.ts";
import { tokenize, type Token } from "../text/tokens.ts";

/** The name of a row or a column. */
export interface Label {
  text: string;
  /** Its `labelWords`. */
  words: string[];
  /** Those that a claim must have to name it: what stands in brackets is a unit or a note. */
  required: string[];
  years: string[];
}

/** Few words are left out, because "other", "not" and "before" tell one row from the next. */
const FILLER = /^(?:the|an?|of|and|in|to|for|at|as|on|by|s|is|was|were|der|die|das|und|de|la|le|et)$/;
const QUARTERS = ["first", "second", "third", "fourth"];

export function labelOf(text: string): Label {
  const words = labelWords(tokenize(text));
  const outsideBrackets = labelWords(tokenize(text.replace(/\([^()]*\)|\^\S+/g, " ")));
  return { text, words, required: outsideBrackets.length > 0 ? outsideBrackets : words, years: words.filter(isYear) };
}

export function isYear(word: string): boolean {
  return /^(?:19|20)\d\d$/.test(word);
}

export function labelWords(tokens: readonly Token[]): string[] {
  return tokens.flatMap((_, at) => labelWordAt(tokens, at) ?? []);
}

/** The form in which a token is compared with labels: its stem, "2024" for "FY24", and "q1" for "Q1" or "first quarter". */
export function labelWordAt(tokens: readonly Token[], at: number): string | undefined {
  const [before, token, after] = [tokens[at - 1], tokens[at], tokens[at + 1]];
  if (!token || token.kind === "mark") return undefined;
  const { text } = token;
  if (token.kind === "digits") {
    if (before?.text === "fy" && text.length === 2) return `20${text}`;
    return token.glued && /^[qh]$/.test(before?.text ?? "") ? `${before?.text}${text}` : stem(text);
  }
  if (/^(?:q|h|fy)$/.test(text) && after?.kind === "digits") return undefined;
  if (QUARTERS.includes(text) && after?.text === "quarter") return `q${QUARTERS.indexOf(text) + 1}`;
  // "Totalled 5" and "a total of 5" do not name the row "Total".
  if (/^total(?:l?ed|l?ing|s)$/.test(text) || (text === "total" && before?.text === "a")) return undefined;
  // "Plan A" is a name.
  if (text === "a" && token.capitalised && before) return text;
  return FILLER.test(text) ? undefined : stem(text);
}
