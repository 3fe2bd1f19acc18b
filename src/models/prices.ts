import { lazy } from "../support/async.ts";

export interface Tokens {
  inputTokens: number;
  outputTokens: number;
  /** The part of the input that was billed at the cached rate. */
  cachedTokens?: number;
}

export const loadPrices = lazy(() => import("@pydantic/genai-prices"));

/** US dollars at the maker's list price, or null for a model that the bundled price list does not know. */
export async function priceOf(
  model: string,
  { inputTokens, outputTokens, cachedTokens = 0 }: Tokens,
): Promise<number | null> {
  const { calcPrice } = await loadPrices();
  const usage = {
    input_tokens: inputTokens,
    output_tokens: outputTokens,
    cache_read_tokens: Math.min(cachedTokens, inputTokens),
  };
  return calcPrice(usage, model)?.total_price ?? null;
}

/** On the high side in any script: English takes about four bytes a token, and Chinese about three. */
export function estimateTokens(text: string): number {
  return Math.ceil(Buffer.byteLength(text) / 3);
}
