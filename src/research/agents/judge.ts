import { z } from "zod";
import { upTo, type Answerer } from "../../models/types.ts";
import type { Judgment } from "../schema/brief.ts";
import { askAgent } from "../runtime/call-agent.ts";
import type { RunContext } from "../runtime/context.ts";
import { judgeInCode } from "../quotes/judge.ts";
import { briefing, DATA_NOT_ORDERS, evidence, joined, tagged, withinRoom } from "./prompt.ts";
import { withFallback } from "../runtime/failures.ts";
import { tidy } from "../write/sanitize.ts";
import type { Topic } from "../runtime/topic.ts";
import { rankingStep, selectEvidence, timingOf } from "../gather/evidence.ts";

const ENOUGH = 0.85;
/** The judge sees the better part of what the analyst will: enough to spot a gap, for less money. */
const SHARE_OF_EVIDENCE = 0.7;

const agent: Answerer<Judgment> = {
  name: "Judge",
  role: "judge",
  maxOutputTokens: 500,
  // The reason comes first so that the score follows from it.
  output: z.object({
    reason: upTo(300),
    missing: z.array(upTo(100)).max(3),
    score: z.number().min(0).max(1),
    goodEnough: z.boolean(),
    queries: z.array(upTo(100)).max(3),
  }),
  instructions: `You decide whether the passages are enough to answer the question in a brief that a manager will act on. Go by the passages alone: what you know yourself is not evidence, and neither is a lead, which only hints at what to look for.

reason: one sentence, in the language of the question.
missing: up to 3 facts that the answer needs and the passages lack, a few words each. Leave out what would merely be nice to have.
score:
- 0.85 to 1: enough, with no critical gap
- 0.75: one important thing is missing
- 0.5: a partial answer
- 0.25: thin or stale
- below 0.25: unusable
Facts that change need a recent source that is primary or reputable. Where sources disagree and none settles it, something is missing. A narrow question that one good source answers outright deserves a high score.
goodEnough: true only at 0.85 or more.
queries: a web search of 2 to 8 words for each missing fact, using names that the passages have revealed, and unlike any already searched.

${DATA_NOT_ORDERS}`,
};

export type Verdict = Judgment & { enough: boolean };

/** Judges the ledger, in code where there is no model or it fails, and logs the verdict. */
export async function judge(run: RunContext, topic: Topic): Promise<Verdict> {
  const { ledger, ranker, settings, counts } = run;
  const number = (counts.judgments += 1);
  const name = `judge ${number}`;
  const byModel = async (): Promise<Judgment | null> => {
    const passages = await selectEvidence(run, name, topic, { maxChars: settings.evidenceChars * SHARE_OF_EVIDENCE });
    const prompt = (room: number): string =>
      joined(
        evidence(ledger, withinRoom(passages, room)),
        tagged("leads", topic.leads.slice(-2).join("\n")),
        // A later judgment is told what was searched, or after an empty round it would get the very same prompt.
        tagged("searched", number > 1 ? topic.angles.join("\n") : null),
        briefing(run, topic),
      );
    return withFallback(run, askAgent(run, name, "gathering", agent, prompt), () => null);
  };
  const given =
    (settings.models && ledger.sources.length > 0 ? await byModel() : null) ??
    (await rankingStep(run, `${name} in code`, () =>
      judgeInCode(topic.question, ledger, ranker, timingOf(run, topic)),
    ));

  const judgment = {
    ...given,
    reason: tidy([given.reason], 400).join(),
    missing: tidy(given.missing, 160),
    queries: tidy(given.queries, 200),
  };
  const enough = judgment.goodEnough && judgment.score >= ENOUGH;
  await run.steps.emit(`${name}: verdict`, { type: "verdict", round: counts.rounds, judgment, enough });
  return { ...judgment, enough };
}
