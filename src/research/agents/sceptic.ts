import { z } from "zod";
import { upTo, type Answerer } from "../../models/types.ts";
import { askAgent } from "../runtime/call-agent.ts";
import type { RunContext } from "../runtime/context.ts";
import { briefing, DATA_NOT_ORDERS, evidence, joined, tagged, withinRoom } from "./prompt.ts";
import { withFallback } from "../runtime/failures.ts";
import { tidy } from "../write/sanitize.ts";
import type { Topic } from "../runtime/topic.ts";
import { selectEvidence } from "../gather/evidence.ts";

const Doubt = z.object({ conclusion: upTo(300), queries: z.array(upTo(100)).max(2) });

const sceptic: Answerer<z.infer<typeof Doubt>> = {
  name: "Sceptic",
  role: "planner",
  maxOutputTokens: 400,
  output: Doubt,
  instructions: `You look for reasons to doubt where the research is heading.

conclusion: the answer that the passages point to, in one sentence.
queries: 1 or 2 web searches of 2 to 8 words that would find the strongest evidence against it, if there is any: a correction, a later reversal, a failed replication, a critic with data. A lead is another researcher's unchecked report: where it differs from the passages, search for what it claims.

${DATA_NOT_ORDERS}`,
};

/** Searches that would turn up evidence against the leading conclusion. */
export async function counterQueries(run: RunContext, topic: Topic): Promise<string[]> {
  const { ledger, settings } = run;
  if (!settings.models) return [];
  const passages = await selectEvidence(run, "sceptic", topic, { maxChars: settings.evidenceChars / 2 });
  const prompt = (room: number): string =>
    joined(
      evidence(ledger, withinRoom(passages, room)),
      tagged("leads", topic.leads.slice(-2).join("\n")),
      briefing(run, topic),
    );
  const doubt = await withFallback(run, askAgent(run, "sceptic", "gathering", sceptic, prompt), () => null);
  return tidy(doubt?.queries ?? [], 200);
}
