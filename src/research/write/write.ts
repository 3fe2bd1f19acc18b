import { priceOf } from "../../models/prices.ts";
import { UnusableOutput } from "../../models/types.ts";
import { all } from "../../support/async.ts";
import { analyst, type SectionGroup } from "../agents/analyst.ts";
import { briefing, evidence, joined, languageName, tagged, withinRoom } from "../agents/prompt.ts";
import { labelsFor } from "../agents/translator.ts";
import { assemble, type DraftBrief } from "./assemble.ts";
import type { Charge } from "../runtime/budget.ts";
import { checkAndRevise } from "./check.ts";
import { askAgent } from "../runtime/call-agent.ts";
import { toSections, merge, type Draft } from "./draft.ts";
import type { RunContext, RunSettings } from "../runtime/context.ts";
import { ENGLISH_LABELS } from "../schema/labels.ts";
import { quotesDraft } from "../quotes/draft.ts";
import { summarize } from "../present/summary.ts";
import { withFallback } from "../runtime/failures.ts";
import type { Topic } from "../runtime/topic.ts";
import { selectEvidence } from "../gather/evidence.ts";
import { BODY, LEAD } from "./templates.ts";

export interface WritingTask extends SectionGroup {
  /** What its passages are ranked for. By default, the question and its angles. */
  queries?: readonly string[];
  /** The sentences of an earlier brief, for a group that compares. */
  earlier?: string;
}

/** How much of the evidence is shown when the budget does not cover even one whole section group. */
const ROOM_WHEN_SHORT = 0.35;

/** Page one at `quick`, and otherwise the whole brief. */
export function writeBrief(run: RunContext, topic: Topic): Promise<DraftBrief> {
  return write(run, topic, run.request.depth === "quick" ? [LEAD] : [LEAD, ...BODY]);
}

/**
 * Writes and checks the section groups at once. The first holds the answer, which is logged as soon as it has passed; if it
 * cannot be had, the asker gets the best passages quoted instead.
 */
export async function write(
  run: RunContext,
  topic: Topic,
  [lead, ...body]: readonly [WritingTask, ...WritingTask[]],
): Promise<DraftBrief> {
  const { steps, ledger, settings } = run;
  const quotes = async (): Promise<DraftBrief> => ({
    ...(await quotesDraft(run, topic)),
    topic,
    mode: "quotes",
    labels: ENGLISH_LABELS,
  });
  if (!settings.models || ledger.sources.length === 0) return quotes();

  const affordable = await affordableGroups(run, 1 + body.length);
  await steps.emit("writing", { type: "writing" });
  const labelling = labelsFor(run, topic);
  const answering = async (): Promise<Draft | null> => {
    const draft = await optional(
      run,
      answer(run, topic, lead, affordable > 0 ? 1 : ROOM_WHEN_SHORT),
      "No model wrote this brief.",
    );
    if (!draft) return null;
    const summary = summarize(assemble(run, { ...draft, topic, mode: "model", labels: await labelling }));
    if (summary.answer.length > 0) await steps.emit("answer", { type: "answer", summary });
    return draft;
  };
  const rest = body
    .slice(0, Math.max(0, affordable - 1))
    .map((group) => optional(run, writeGroup(run, topic, group), "Some sections are missing."));
  const [labels, answered, ...others] = await all([labelling, answering(), ...rest]);
  return answered
    ? { ...merge(answered, ...others.filter((draft) => draft !== null)), topic, mode: "model", labels }
    : quotes();
}

/** One section group, written, checked and revised. Rejects with a `FootnoteError` when the analyst gives nothing usable. */
export async function writeGroup(run: RunContext, topic: Topic, group: WritingTask, share = 1): Promise<Draft> {
  const { queries = [topic.question, ...topic.angles] } = group;
  const shown = await selectEvidence(run, `write ${group.name}`, topic, {
    queries,
    maxChars: run.settings.evidenceChars * share,
  });
  const prompt = (room: number): string =>
    joined(
      evidence(run.ledger, withinRoom(shown, room)),
      tagged("earlier-brief", group.earlier ?? null),
      briefing(run, topic),
      `Write in ${languageName(topic.language)}, whatever the language of the passages.`,
    );
  const { sections, pending } = toSections(
    group,
    await askAgent(run, `write ${group.name}`, "writing", analyst(group), prompt),
  );
  const claims = await checkAndRevise(run, { name: group.name, topic, shown, earlier: group.earlier }, pending);
  return merge({ sections, claims, removed: pending.length - claims.length });
}

/** The most that writing and checking one section group can cost: two prompts of evidence, and both agents' output limits. */
export async function costOfGroup({ models, evidenceChars }: RunSettings): Promise<Charge> {
  if (!models) return { usd: 0, tokens: 0 };
  const inputTokens = Math.ceil(evidenceChars / 3) + 1200;
  const prices = await all([
    priceOf(models.analyst, { inputTokens, outputTokens: 1800 }),
    priceOf(models.checker, { inputTokens, outputTokens: 700 }),
  ]);
  return { usd: (prices[0] ?? 0) + (prices[1] ?? 0), tokens: 2 * inputTokens + 2500 };
}

/** Null, with the reason noted as a shortfall, for a group that could not be written. */
export function optional(run: RunContext, writing: Promise<Draft>, consequence: string): Promise<Draft | null> {
  return withFallback(run, writing, (failure) => {
    if (failure.code !== "refused") run.shortfalls.add(`${consequence} ${failure.message}`);
    return null;
  });
}

async function answer(run: RunContext, topic: Topic, lead: WritingTask, share: number): Promise<Draft> {
  const draft = await writeGroup(run, topic, lead, share);
  if (draft.claims.length === 0) throw new UnusableOutput("malformed");
  return draft;
}

async function affordableGroups(run: RunContext, wanted: number): Promise<number> {
  const { steps, budget, settings } = run;
  const { parts, limit } = await steps.step("size the brief", async () => {
    const [left, cost] = [budget.left("writing"), await costOfGroup(settings)];
    const [byCost, byTokens] = [cost.usd > 0 ? left.usd / cost.usd : Infinity, left.tokens / cost.tokens];
    return {
      parts: Math.floor(Math.min(wanted, byCost, byTokens)),
      limit: budget.reached(byCost < byTokens ? "usd" : "tokens"),
    };
  });
  if (parts < wanted) run.shortfalls.add(limit);
  return parts;
}
