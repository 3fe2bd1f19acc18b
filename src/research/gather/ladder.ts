import { keywords } from "../../evidence/index-terms.ts";
import { all } from "../../support/async.ts";
import { clip } from "../../support/text.ts";
import { judge } from "../agents/judge.ts";
import { plan, type Plan } from "../agents/planner.ts";
import { counterQueries } from "../agents/sceptic.ts";
import { sendSearcher } from "../agents/searcher.ts";
import { agreePlan, clarify, withMeaning } from "../runtime/ask-user.ts";
import { gather, gatherFromAsker, keep } from "./gather.ts";
import { withHostedAgent } from "./hosted-agent.ts";
import { beginRound, type Inquiry } from "../runtime/context.ts";
import { summarize } from "../present/summary.ts";

type Verdict = Awaited<ReturnType<typeof judge>>;

const PAGES_TO_ANSWER = 4;
const PAGES_PER_SUB_QUESTION = 2;
const PAGES_TO_TARGET = 3;
/** A judge that is never satisfied must not be able to spend a whole budget. */
const MOST_DEEP_TARGET_ROUNDS = 3;

/**
 * The research policy: fills the ledger, climbing only as far as the question needs. Models judge here, but what runs
 * next is decided by this code.
 */
export async function investigate(inquiry: Inquiry): Promise<void> {
  const { depth } = inquiry.request;
  if (depth === "deep") return investigateDeeply(inquiry);

  const first = await answer(inquiry);
  const clarified = await clarify(inquiry, first.plan);
  if (depth === "quick") return clarified ? target(inquiry, [inquiry.question]) : undefined;
  if ((first.verdict.enough && !clarified) || spent(inquiry)) return;

  await broaden(inquiry, [...(clarified ? [inquiry.question] : []), ...first.plan.subQuestions]);
  const second = await judge(inquiry);
  if (!second.enough && !spent(inquiry)) await target(inquiry, gapsIn(inquiry, second));
}

async function investigateDeeply(inquiry: Inquiry): Promise<void> {
  let agreed = await adoptPlan(inquiry, "plan");
  if (await clarify(inquiry, agreed)) agreed = await adoptPlan(inquiry, "plan, clarified");
  if (await agreePlan(inquiry, agreed)) agreed = await adoptPlan(inquiry, "plan, amended");

  await withHostedAgent(inquiry, async () => {
    let { verdict } = await answer(inquiry, agreed);
    for (let round = 0; round <= MOST_DEEP_TARGET_ROUNDS; round += 1) {
      // The plan was shown to the asker, so it is carried out however good the first answer looks.
      if ((round > 0 && verdict.enough) || spent(inquiry)) break;
      await (round === 0
        ? pursue(inquiry, "Broaden", agreed.subQuestions)
        : pursue(inquiry, "Target", gapsIn(inquiry, verdict)));
      verdict = await judge(inquiry);
    }
  });
  if (inquiry.ledger.sources.length > 0 && !spent(inquiry)) await challenge(inquiry);
}

/** Rung 1. The planner works meanwhile, unless the question cannot be searched as it stands. */
async function answer(inquiry: Inquiry, given?: Plan): Promise<{ plan: Plan; verdict: Verdict }> {
  const { request, ledger } = inquiry;
  const searchable = conversationOf(inquiry) === null && keywords(request.question) === inquiry.question;
  const planned = given ?? (searchable ? null : await adoptPlan(inquiry, "plan"));
  if (planned && ledger.sources.length > 0 && inquiry.uploads.length === 0) {
    // What an earlier run paid for may be all that is needed.
    const verdict = await judge(inquiry);
    if (verdict.enough || request.kind !== "followup") return { plan: planned, verdict };
  }

  const look = async (): Promise<Verdict> => {
    const round = await beginRound(inquiry, "Answer");
    const queries = planned && !searchable ? planned.queries : [request.question];
    const searching = gather(inquiry, { name: `round ${round}`, round, queries, answer: true, want: PAGES_TO_ANSWER });
    keep(inquiry, await all([gatherFromAsker(inquiry, round), searching]));
    return judge(inquiry);
  };
  if (planned) return { plan: planned, verdict: await look() };
  const [late, verdict] = await all([plan(inquiry, "plan", null), look()]);
  return { plan: await adopt(inquiry, "plan", late), verdict };
}

/** Rung 2. */
async function broaden(inquiry: Inquiry, subQuestions: readonly string[]): Promise<void> {
  const round = await beginRound(inquiry, "Broaden");
  const want = Math.max(PAGES_TO_TARGET, subQuestions.length * PAGES_PER_SUB_QUESTION);
  keep(inquiry, [
    await gather(inquiry, { name: `round ${round}`, round, queries: subQuestions, withText: true, want }),
  ]);
}

/** Rung 3. */
async function target(inquiry: Inquiry, queries: readonly string[], purpose = "Target"): Promise<void> {
  const round = await beginRound(inquiry, purpose);
  keep(inquiry, [
    await gather(inquiry, {
      name: `round ${round}`,
      round,
      queries,
      want: Math.max(PAGES_TO_TARGET, queries.length + 1),
    }),
  ]);
}

/** Rungs 2 and 3 at `deep`: a searcher agent for each objective, where there is a model to be one. */
async function pursue(inquiry: Inquiry, purpose: string, objectives: readonly string[]): Promise<void> {
  if (!inquiry.terms.models) return target(inquiry, objectives, purpose);
  const round = await beginRound(inquiry, purpose);
  const hauls = await all(
    objectives.map((objective, index) =>
      sendSearcher(inquiry, { name: `round ${round}: searcher ${index + 1}`, round, objective }),
    ),
  );
  keep(
    inquiry,
    hauls.map(({ documents }) => documents),
  );
  inquiry.angles.push(...hauls.flatMap(({ notes }) => notes.slice(-2)));
}

async function challenge(inquiry: Inquiry): Promise<void> {
  const queries = await counterQueries(inquiry);
  inquiry.angles.push(...queries);
  if (queries.length > 0) await target(inquiry, queries, "Look for evidence against");
}

/** The searches for what the judge missed. From here on, passages are ranked for those gaps too. */
function gapsIn(inquiry: Inquiry, { queries, missing }: Verdict): string[] {
  const gaps = queries.length > 0 ? queries : missing.map((gap) => `${gap} ${keywords(inquiry.question, 60)}`);
  inquiry.angles.push(...gaps);
  return gaps.length > 0 ? gaps : [inquiry.question];
}

async function adoptPlan(inquiry: Inquiry, name: string): Promise<Plan> {
  return adopt(inquiry, name, await plan(inquiry, name, conversationOf(inquiry)));
}

async function adopt(inquiry: Inquiry, name: string, adopted: Plan): Promise<Plan> {
  const { language, timeSensitive, standalone, subQuestions } = adopted;
  Object.assign(inquiry, {
    language,
    timeSensitive,
    question: standalone ?? inquiry.question,
    angles: [...subQuestions],
  });
  await inquiry.journal.emit(`${name}: adopted`, { type: "plan", subQuestions });
  return adopted;
}

function conversationOf({ request, parent }: Inquiry): string | null {
  if (request.kind !== "followup" || !parent) return request.context;
  const { answer: said = [], findings = [] } = parent.brief ? summarize(parent.brief) : {};
  const answered = clip([...said, ...findings].map(({ text }) => text).join(" "), 2000);
  return [
    `Asked earlier: ${withMeaning(clip(parent.question, 600), parent.meaning)}`,
    `Answered: ${answered}`,
    request.context,
  ]
    .filter(Boolean)
    .join("\n");
}

/** Whether another round would be in vain: a limit has been reached, or there is nowhere left to search. */
function spent({ shortfalls, providers, down }: Inquiry): boolean {
  return shortfalls.size > 0 || providers.every((provider) => down.has(provider.name));
}
