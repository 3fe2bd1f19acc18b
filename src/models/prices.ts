import type { PriceCalculation } from "@pydantic/genai-prices";
import { lazy } from "../support/async.ts";

export interface Tokens {
  inputTokens: number;
  outputTokens: number;
  /** The part of the input that was billed at the cached rate. */
  cachedTokens?: number;
}

export const loadPrices = lazy(() => import("@pydantic/genai-prices"));

/** A size or `latest` after a colon, as in `deepseek-r1:8b`: a model that Ollama runs, whatever a host charges for its namesake. */
const OLLAMA_TAG = /:(latest|e?[\d.x]+[bm])\b/i;

/** A model's name without a gateway's prefix and variant: `gpt-5.4-mini` for `openai/gpt-5.4-mini:nitro`. */
export function bareName(model: string): string {
  return /\/([^/:]+)(:\w+)?$/.exec(model)?.[1] ?? model;
}

/** US dollars at the list price, or null for a model that the bundled price list does not know. */
export async function priceOf(model: string, tokens: Tokens): Promise<number | null> {
  return (await lookUp(model, tokens))?.total_price ?? null;
}

/** The context's size in tokens, where the price list has it. */
export async function listedContext(model: string): Promise<number | null> {
  return (await lookUp(model, { inputTokens: 0, outputTokens: 0 }))?.model.context_window ?? null;
}

/** A warning for the host when any of these models has no price, since the dollar limits then leave it out. */
export async function unpricedNotice(byRole: Record<string, string> | null): Promise<string | null> {
  const names = [...new Set(Object.values(byRole ?? {}))];
  const prices = await Promise.all(names.map((model) => priceOf(model, { inputTokens: 1, outputTokens: 1 })));
  const unpriced = names.filter((_, index) => prices[index] === null);
  if (unpriced.length === 0) return null;
  return `No price is known for ${unpriced.join(", ")}, so FOOTNOTE_RUN_MAX_USD and FOOTNOTE_DAILY_USD_PER_WORKSPACE do not count what it costs: if it is paid for, limit it with FOOTNOTE_RUN_MAX_TOKENS.`;
}

async function lookUp(
  model: string,
  { inputTokens, outputTokens, cachedTokens = 0 }: Tokens,
): Promise<PriceCalculation | null> {
  if (OLLAMA_TAG.test(model)) return null;
  const { calcPrice } = await loadPrices();
  const usage = {
    input_tokens: inputTokens,
    output_tokens: outputTokens,
    cache_read_tokens: Math.min(cachedTokens, inputTokens),
  };
  const atOpenRouter = model.includes("/") ? calcPrice(usage, model, { providerId: "openrouter" }) : null;
  return atOpenRouter ?? calcPrice(usage, bareName(model));
}

/** On the high side in any script: English takes about four bytes a token, and Chinese about three. */
export function estimateTokens(text: string): number {
  return Math.ceil(Buffer.byteLength(text) / 3);
}
