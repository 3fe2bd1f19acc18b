import { STOP_WORDS } from "../../evidence/stop-words.ts";
import type { Token } from "./tokens.ts";

/** An ISO 639-1 code, or nothing for a text that is too short to tell, such as a row of a table. */
export type Language = string | undefined;

/** Marks the stop words of the text's language, and of English, which any text may quote. "US" and "WHO" are none. */
export function markStopWords(tokens: Token[], text: string, language: Language): Token[] {
  const lists = [STOP_WORDS.en, STOP_WORDS[language ?? "en"]];
  for (const token of tokens) {
    if (token.kind !== "word" || !lists.some((list) => list?.has(token.text))) continue;
    token.isStopWord = !/^(?:US|WHO|IT)$/.test(text.slice(token.start, token.end));
  }
  return tokens;
}

export function isContentWord(token: Token | undefined): token is Token {
  return token?.kind === "word" && !token.isStopWord;
}
