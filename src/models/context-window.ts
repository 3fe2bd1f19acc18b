import { APIError } from "openai";
import { wordsOf } from "./api-errors.ts";

/** Servers agree on no code for an overflow, so their wording has to do. */
const OVERFLOW = /context.length|context window|context.size|too many tokens|input token count|prompt is too long/i;
/** A request that is larger than a whole minute's allowance gets a 429, but waiting cannot help. */
const OVER_RATE_LIMIT = /request too large/i;
/** How OpenAI and vLLM, llama.cpp, Gemini, a rate limit and Anthropic state the size, in turn. */
const SIZE = /(?:context length (?:is|of)(?: only)? |context size \(|tokens allowed \(|\bLimit |tokens > )(\d{3,8})\b/;

/** No server cuts a prompt to less than this. A smaller count is of the uncached part, or a gateway's constant. */
const SHORTEST_CUT = 256;
/** Scripts that put no spaces between their words. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]/gu;

export function isOverflow(error: unknown): error is APIError {
  if (!(error instanceof APIError)) return false;
  return error.status === 413 || (error.status === 429 ? OVER_RATE_LIMIT : OVERFLOW).test(wordsOf(error));
}

/** The most tokens that the server takes, if its overflow error says. */
export function contextIn(message: string): number | undefined {
  return Number(SIZE.exec(message)?.[1]) || undefined;
}

/** Whether the server counted far fewer tokens than any tokenizer could make of the prompt, and so dropped part of it. */
export function wasCut(prompt: string, countedTokens: number): boolean {
  const spaced = prompt.replace(UNSPACED, "");
  // Tokenizers split text into words, short numbers and runs of punctuation, and never join two of those.
  const pieces = spaced.match(/[\p{L}\p{M}]+|\p{N}{1,3}|[^\s\p{L}\p{M}\p{N}]+/gu)?.length ?? 0;
  const fewestTokens = Math.min(pieces, spaced.length / 4) + 0.4 * (prompt.length - spaced.length);
  return countedTokens >= SHORTEST_CUT && countedTokens < 0.75 * fewestTokens;
}
