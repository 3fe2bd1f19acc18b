import { z } from "zod";
import { upTo, type Answerer } from "../../models/types.ts";
import { askAgent } from "../runtime/call-agent.ts";
import type { RunContext } from "../runtime/context.ts";
import { withFallback } from "../runtime/paid-step.ts";
import { tidy } from "./planner.ts";
import { bestPassages, briefing, DATA_NOT_ORDERS, evidence, joined } from "./prompt.ts";

const Doubt = z.object({ conclusion: upTo(300), queries: z.array(upTo(100)).max(2) });

const sceptic: Answerer<z.infer<typeof Doubt>> = {
  name: "Sceptic",
  role: "planner",
  maxOutputTokens: 400,
  output: Doubt,
  instructions: `You look for reasons to doubt where the research is heading.

conclusion: the answer that the passages point to, in one sentence.
queries: 1 or 2 web searches of 2 to 8 words that would find the strongest evidence against it, if there is any: a correction, a later reversal, a failed replication, a critic with data.

${DATA_NOT_ORDERS}`,
};

/** Searches that would turn up evidence against the leading conclusion. */
export async function counterQueries(run: RunContext): Promise<string[]> {
  const { ledger, settings } = run;
  if (!settings.models) return [];
  const prompt = (room: number): string =>
    joined(evidence(ledger, bestPassages(run, (settings.evidenceChars / 2) * room)), briefing(run));
  const doubt = await withFallback(run, askAgent(run, "sceptic", "gathering", sceptic, prompt), () => null);
  return tidy(doubt?.queries ?? [], 200);
}
