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
import { beginRound, type RunContext } from "../runtime/context.ts";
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
export async function investigate(run: RunContext): Promise<void> {
  const { depth } = run.request;
  if (depth === "deep") return investigateDeeply(run);

  const first = await answer(run);
  const clarified = await clarify(run, first.plan);
  if (depth === "quick") return clarified ? target(run, [run.question]) : undefined;
  if ((first.verdict.enough && !clarified) || spent(run)) return;

  await broaden(run, [...(clarified ? [run.question] : []), ...first.plan.subQuestions]);
  const second = await judge(run);
  if (!second.enough && !spent(run)) await target(run, gapsIn(run, second));
}

async function investigateDeeply(run: RunContext): Promise<void> {
  let agreed = await adoptPlan(run, "plan");
  if (await clarify(run, agreed)) agreed = await adoptPlan(run, "plan, clarified");
  if (await agreePlan(run, agreed)) agreed = await adoptPlan(run, "plan, amended");

  await withHostedAgent(run, async () => {
    let { verdict } = await answer(run, agreed);
    for (let round = 0; round <= MOST_DEEP_TARGET_ROUNDS; round += 1) {
      // The plan was shown to the asker, so it is carried out however good the first answer looks.
      if ((round > 0 && verdict.enough) || spent(run)) break;
      await (round === 0 ? pursue(run, "Broaden", agreed.subQuestions) : pursue(run, "Target", gapsIn(run, verdict)));
      verdict = await judge(run);
    }
  });
  if (run.ledger.sources.length > 0 && !spent(run)) await challenge(run);
}

/** Rung 1. The planner works meanwhile, unless the question cannot be searched as it stands. */
async function answer(run: RunContext, given?: Plan): Promise<{ plan: Plan; verdict: Verdict }> {
  const { request, ledger } = run;
  const searchable = conversationOf(run) === null && keywords(request.question) === run.question;
  const planned = given ?? (searchable ? null : await adoptPlan(run, "plan"));
  if (planned && ledger.sources.length > 0 && run.uploads.length === 0) {
    // What an earlier run paid for may be all that is needed.
    const verdict = await judge(run);
    if (verdict.enough || request.kind !== "followup") return { plan: planned, verdict };
  }

  const look = async (): Promise<Verdict> => {
    const round = await beginRound(run, "Answer");
    const queries = planned && !searchable ? planned.queries : [request.question];
    const searching = gather(run, { name: `round ${round}`, round, queries, answer: true, want: PAGES_TO_ANSWER });
    keep(run, await all([gatherFromAsker(run, round), searching]));
    return judge(run);
  };
  if (planned) return { plan: planned, verdict: await look() };
  const [late, verdict] = await all([plan(run, "plan", null), look()]);
  return { plan: await adopt(run, "plan", late), verdict };
}

/** Rung 2. */
async function broaden(run: RunContext, subQuestions: readonly string[]): Promise<void> {
  const round = await beginRound(run, "Broaden");
  const want = Math.max(PAGES_TO_TARGET, subQuestions.length * PAGES_PER_SUB_QUESTION);
  keep(run, [await gather(run, { name: `round ${round}`, round, queries: subQuestions, withText: true, want })]);
}

/** Rung 3. */
async function target(run: RunContext, queries: readonly string[], purpose = "Target"): Promise<void> {
  const round = await beginRound(run, purpose);
  keep(run, [
    await gather(run, {
      name: `round ${round}`,
      round,
      queries,
      want: Math.max(PAGES_TO_TARGET, queries.length + 1),
    }),
  ]);
}

/** Rungs 2 and 3 at `deep`: a searcher agent for each objective, where there is a model to be one. */
async function pursue(run: RunContext, purpose: string, objectives: readonly string[]): Promise<void> {
  if (!run.settings.models) return target(run, objectives, purpose);
  const round = await beginRound(run, purpose);
  const hauls = await all(
    objectives.map((objective, index) =>
      sendSearcher(run, { name: `round ${round}: searcher ${index + 1}`, round, objective }),
    ),
  );
  keep(
    run,
    hauls.map(({ documents }) => documents),
  );
  run.angles.push(...hauls.flatMap(({ notes }) => notes.slice(-2)));
}

async function challenge(run: RunContext): Promise<void> {
  const queries = await counterQueries(run);
  run.angles.push(...queries);
  if (queries.length > 0) await target(run, queries, "Look for evidence against");
}

/** The searches for what the judge missed. From here on, passages are ranked for those gaps too. */
function gapsIn(run: RunContext, { queries, missing }: Verdict): string[] {
  const gaps = queries.length > 0 ? queries : missing.map((gap) => `${gap} ${keywords(run.question, 60)}`);
  run.angles.push(...gaps);
  return gaps.length > 0 ? gaps : [run.question];
}

async function adoptPlan(run: RunContext, name: string): Promise<Plan> {
  return adopt(run, name, await plan(run, name, conversationOf(run)));
}

async function adopt(run: RunContext, name: string, adopted: Plan): Promise<Plan> {
  const { language, timeSensitive, standalone, subQuestions } = adopted;
  Object.assign(run, {
    language,
    timeSensitive,
    question: standalone ?? run.question,
    angles: [...subQuestions],
  });
  await run.steps.emit(`${name}: adopted`, { type: "plan", subQuestions });
  return adopted;
}

function conversationOf({ request, parent }: RunContext): string | null {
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
function spent({ shortfalls, providers, down }: RunContext): boolean {
  return shortfalls.size > 0 || providers.every((provider) => down.has(provider.name));
}
