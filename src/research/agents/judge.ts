import { z } from "zod";
import type { Passage } from "../../evidence/document.ts";
import { upTo, type Answerer } from "../../models/types.ts";
import type { Phase } from "../runtime/budget.ts";
import { askAgent } from "../runtime/call-agent.ts";
import type { RunContext } from "../runtime/context.ts";
import { withFallback } from "../runtime/failures.ts";
import type { Topic } from "../runtime/topic.ts";
import { PassageIds } from "./analyst.ts";
import { briefing, DATA_NOT_ORDERS, evidence, joined, tagged, withinRoom } from "./prompt.ts";

/** A comparison has more cells than a question has gaps. */
const MOST_GAPS = { question: 3, comparison: 6 };

// The basis and the reason come first so that the score follows from them.
const Reply = z.object({
  basis: PassageIds.max(20),
  reason: upTo(300),
  missing: z.array(upTo(100)).max(MOST_GAPS.comparison),
  score: z.number().min(0).max(1),
  goodEnough: z.boolean(),
  queries: z.array(upTo(100)).max(MOST_GAPS.comparison),
  whatToTry: upTo(160).nullable(),
});
export type JudgeReply = z.infer<typeof Reply>;

const agent: Answerer<JudgeReply> = {
  name: "Judge",
  role: "judge",
  maxOutputTokens: 700,
  output: Reply,
  instructions: `You decide whether the passages answer the question well enough for a manager to act on. Go by the passages alone: what you know yourself is not evidence, and neither is a lead, which only hints at what to look for. The asker reads your reason, missing and whatToTry, so write them in the language of the question, without ids.

basis: the ids of up to 20 passages that the answer would rest on, such as ["P4"].
reason: one sentence.
missing: up to ${MOST_GAPS.question} facts that the answer needs and the passages lack, a few words each. Leave out what would merely be nice to have. Where a table is to be filled, name up to ${MOST_GAPS.comparison} of its cells that no passage fills.
score:
- 0.85 to 1: enough, with no critical gap
- 0.75: most of it is answered, and something important is missing
- 0.5: some of what was asked is answered
- 0.25 or less: what was asked is not answered, however much the passages say on the same subject
A narrow question that one good source answers outright deserves a high score. So does one whose figure can be worked out from the passages, one whose premise they show to be false, and a request for advice where they give the grounds. The asker's own documents are primary, and count as current unless they show otherwise. Otherwise, facts that change need a recent source that is primary or reputable. Where sources disagree and none settles it, something is missing.
goodEnough: true only at 0.85 or more.
queries: a search of 2 to 8 words for each missing fact, in the words that a document would use, with names that the passages have revealed, and unlike any already searched.
whatToTry: null if nothing is missing. Otherwise one short sentence on which document the asker could attach, or whom they could ask. No addresses.

${DATA_NOT_ORDERS}`,
};

/** The model's judgment of these passages. Null when it gave none. */
export async function askJudge(
  run: RunContext,
  name: string,
  phase: Phase,
  topic: Topic,
  shown: readonly Passage[],
): Promise<JudgeReply | null> {
  const earlier = new Set(topic.verdict?.shown);
  const prompt = (room: number): string => {
    const passages = withinRoom(shown, room);
    const unseen = passages.filter((each) => !earlier.has(each)).map(({ id }) => id);
    return joined(
      evidence(run.ledger, passages),
      tagged("leads", topic.leads.slice(-2).join("\n")),
      ...(topic.verdict
        ? [
            tagged("missed-last-time", topic.verdict.missing.join("\n")),
            tagged("new-passages", unseen.join(" ")),
            tagged("searched", topic.angles.join("\n")),
          ]
        : []),
      briefing(run, topic),
    );
  };
  const reply = await withFallback(run, askAgent(run, name, phase, agent, prompt), () => null);
  const most = MOST_GAPS[topic.comparison ? "comparison" : "question"];
  return reply && { ...reply, missing: reply.missing.slice(0, most), queries: reply.queries.slice(0, most) };
}
