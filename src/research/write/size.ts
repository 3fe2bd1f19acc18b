import { priceOf } from "../../models/prices.ts";
import { all } from "../../support/async.ts";
import { ANALYST_OUTPUT_TOKENS } from "../agents/analyst.ts";
import type { Charge } from "../runtime/budget.ts";
import type { RunContext, RunSettings } from "../runtime/context.ts";
import type { Depth } from "../schema/request.ts";
import { evidenceRoom } from "../runtime/fit-prompt.ts";

const EVIDENCE_CHARS: Record<Depth, number> = { quick: 32_000, standard: 56_000, deep: 90_000 };
/** However tight the limits are, less than this is too little to answer from. */
const LEAST_EVIDENCE_CHARS = 12_000;
/** A run's limits must cover this many full prompts: its judgments, its writers and their checks. */
const PROMPTS_PER_RUN = 10;
const CHARS_PER_TOKEN = 3;
const INSTRUCTION_TOKENS = 1200;
const CHECKER = { citedChars: 12_000, outputTokens: 700 };
/** No group after page one is shown more of the evidence than this. */
const BODY_SHARE = 0.5;

/** How much passage text a prompt holds at this depth, within the host's cap, the models' context and what the run's limits can pay for. */
export async function evidenceCharsFor(depth: Depth, settings: RunSettings): Promise<number> {
  const { models, limits } = settings;
  // The judge and the writer of page one are shown the same passages.
  const room = Math.min(evidenceRoom({ settings }, "judge"), evidenceRoom({ settings }, "analyst"));
  const wanted = EVIDENCE_CHARS[depth];
  const inputTokens = (PROMPTS_PER_RUN * wanted) / CHARS_PER_TOKEN;
  const usd = (models && (await priceOf(models.analyst, { inputTokens, outputTokens: 0 }))) ?? 0;
  const affordable = wanted * Math.min(1, limits.tokens / inputTokens, limits.usd / usd);
  return Math.min(room, Math.max(LEAST_EVIDENCE_CHARS, Math.floor(affordable)));
}

/** The most that writing and checking page one and `groups - 1` further section groups can cost. */
export async function costOfWriting(settings: RunSettings, groups: number): Promise<Charge> {
  const [first, further] = await all([costOfGroup(settings, 1), costOfGroup(settings, BODY_SHARE)]);
  return { usd: first.usd + (groups - 1) * further.usd, tokens: first.tokens + (groups - 1) * further.tokens };
}

async function costOfGroup({ models, evidenceChars }: RunSettings, share: number): Promise<Charge> {
  if (!models) return { usd: 0, tokens: 0 };
  const tokensOf = (chars: number): number => Math.ceil(chars / CHARS_PER_TOKEN) + INSTRUCTION_TOKENS;
  const shown = evidenceChars * share;
  const writing = { inputTokens: tokensOf(shown), outputTokens: ANALYST_OUTPUT_TOKENS };
  const checking = { inputTokens: tokensOf(Math.min(shown, CHECKER.citedChars)), outputTokens: CHECKER.outputTokens };
  const prices = await all([priceOf(models.analyst, writing), priceOf(models.checker, checking)]);
  return {
    usd: (prices[0] ?? 0) + (prices[1] ?? 0),
    tokens: writing.inputTokens + writing.outputTokens + checking.inputTokens + checking.outputTokens,
  };
}

/** How many of the wanted groups the rest of the budget covers. Fewer than all is a shortfall. */
export async function affordableGroups(
  { steps, budget, settings, shortfalls }: RunContext,
  wanted: number,
): Promise<number> {
  const { parts, limit } = await steps.step(`size the brief of ${wanted}`, async () => {
    const left = budget.left("writing");
    for (let groups = 1; groups <= wanted; groups += 1) {
      const { usd, tokens } = await costOfWriting(settings, groups);
      if (usd > left.usd || tokens > left.tokens)
        return { parts: groups - 1, limit: budget.reached(usd > left.usd ? "usd" : "tokens") };
    }
    return { parts: wanted, limit: "" };
  });
  if (parts < wanted) shortfalls.add(limit);
  return parts;
}
