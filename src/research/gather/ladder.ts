import { judge } from "../agents/judge.ts";
import { agreePlan, clarify } from "../runtime/ask-user.ts";
import type { RunContext } from "../runtime/context.ts";
import { extended, type Topic } from "../runtime/topic.ts";
import { withHostedAgent } from "./hosted-agent.ts";
import { answer, broaden, challenge, gapsIn, isSpent, makePlan, pursue, target, type Start } from "./rungs.ts";

/** A judge that is never satisfied must not be able to spend a whole budget. */
const MOST_DEEP_TARGET_ROUNDS = 3;

/**
 * The research policy: fills the ledger, climbing only as far as the question needs. Models judge here, but what runs
 * next is decided by this code.
 */
export async function investigate(run: RunContext, asked: Topic, start: Start): Promise<Topic> {
  const { depth } = run.request;
  if (depth === "deep") return investigateDeeply(run, asked, start);

  const first = await answer(run, asked, start);
  const clarified = await clarify(run, first.topic, first.plan);
  if (depth === "quick") return clarified ? target(run, clarified, [clarified.question]) : first.topic;
  const topic = clarified ?? first.topic;
  if ((first.verdict.enough && !clarified) || isSpent(run)) return topic;

  const broad = await broaden(run, topic, [...(clarified ? [topic.question] : []), ...first.plan.subQuestions]);
  const verdict = await judge(run, broad);
  return verdict.enough || isSpent(run) ? broad : target(run, broad, gapsIn(broad, verdict));
}

async function investigateDeeply(run: RunContext, asked: Topic, start: Start): Promise<Topic> {
  let planned = await makePlan(run, "plan", asked, start);
  const clarified = await clarify(run, planned.topic, planned.plan);
  if (clarified) planned = await makePlan(run, "plan, clarified", clarified, start);
  const amended = await agreePlan(run, planned.topic, planned.plan.subQuestions);
  if (amended) planned = await makePlan(run, "plan, amended", amended, start);

  const { result, leads } = await withHostedAgent(run, planned.topic, async () => {
    let { topic, verdict } = await answer(run, asked, { ...start, planned });
    for (let round = 0; round <= MOST_DEEP_TARGET_ROUNDS && !isSpent(run); round += 1) {
      // The plan was shown to the asker, so it is carried out however good the first answer looks.
      if (round === 0) topic = await pursue(run, topic, planned.plan.subQuestions, "Broaden");
      else if (verdict.enough) break;
      else topic = await pursue(run, topic, gapsIn(topic, verdict), "Target");
      verdict = await judge(run, topic);
    }
    return topic;
  });
  const topic = extended(result, { leads, angles: leads });
  return run.ledger.sources.length > 0 && !isSpent(run) ? challenge(run, topic) : topic;
}
