import type { Passage } from "../../evidence/document.ts";
import { priceOf } from "../../models/prices.ts";
import { UnusableOutput } from "../../models/types.ts";
import { all } from "../../support/async.ts";
import { analyst, type SectionGroup } from "../agents/analyst.ts";
import { bestPassages, briefing, evidence, joined, languageName, tagged } from "../agents/prompt.ts";
import { labelsFor } from "../agents/translator.ts";
import { assemble, type DraftBrief } from "./assemble.ts";
import type { Charge } from "../runtime/budget.ts";
import { checkAndRevise } from "./check.ts";
import { askAgent } from "../runtime/call-agent.ts";
import { toSections, merge, type Draft } from "./draft.ts";
import type { RunContext, RunSettings } from "../runtime/context.ts";
import { ENGLISH_LABELS } from "../schema/labels.ts";
import { withFallback } from "../runtime/paid-step.ts";
import { quotesDraft } from "../quotes/draft.ts";
import { summarize } from "../present/summary.ts";

export interface WritingTask extends SectionGroup {
  /** The passages to write from, within `maxChars`. By default, the best for the question. */
  passages?: (maxChars: number) => Passage[];
  /** The sentences of an earlier brief, for a part that compares. */
  earlier?: string;
}

/** How much of the evidence is shown when the budget does not cover even one whole part. */
const ROOM_WHEN_SHORT = 0.35;

/**
 * Writes and checks the parts at once. The first holds the answer, which is logged as soon as it has passed; if it
 * cannot be had, the asker gets the best passages quoted instead.
 */
export async function write(
  run: RunContext,
  [lead, ...body]: readonly [WritingTask, ...WritingTask[]],
): Promise<DraftBrief> {
  const { steps, ledger, settings } = run;
  const quotes = (): DraftBrief => ({ ...quotesDraft(run), mode: "quotes", labels: ENGLISH_LABELS });
  if (!settings.models || ledger.sources.length === 0) return quotes();

  const affordable = await affordableGroups(run, 1 + body.length);
  await steps.emit("writing", { type: "writing" });
  const labelling = labelsFor(run);
  const answering = async (): Promise<Draft | null> => {
    const draft = await optional(
      run,
      answer(run, lead, affordable > 0 ? 1 : ROOM_WHEN_SHORT),
      "No model wrote this brief.",
    );
    if (!draft) return null;
    const summary = summarize(assemble(run, { ...draft, mode: "model", labels: await labelling }));
    if (summary.answer.length > 0) await steps.emit("answer", { type: "answer", summary });
    return draft;
  };
  const rest = body
    .slice(0, Math.max(0, affordable - 1))
    .map((group) => optional(run, writeGroup(run, group), "Some sections are missing."));
  const [labels, answered, ...others] = await all([labelling, answering(), ...rest]);
  return answered
    ? { ...merge(answered, ...others.filter((draft) => draft !== null)), mode: "model", labels }
    : quotes();
}

/** One part, written, checked and revised. Rejects with a `FootnoteError` when the analyst gives nothing usable. */
export async function writeGroup(run: RunContext, group: WritingTask, share = 1): Promise<Draft> {
  const { ledger, settings, language } = run;
  const prompt = (room: number): string => {
    const maxChars = settings.evidenceChars * share * room;
    return joined(
      evidence(ledger, group.passages?.(maxChars) ?? bestPassages(run, maxChars)),
      tagged("earlier-brief", group.earlier ?? null),
      briefing(run),
      `Write in ${languageName(language)}, whatever the language of the passages.`,
    );
  };
  const { sections, pending } = toSections(
    group,
    await askAgent(run, `write ${group.name}`, "writing", analyst(group), prompt),
  );
  const claims = await checkAndRevise(run, { name: group.name, earlier: group.earlier }, pending);
  return merge({ sections, claims, removed: pending.length - claims.length });
}

/** The most that writing and checking one part can cost: two prompts of evidence, and both agents' output limits. */
export async function costOfGroup({ models, evidenceChars }: RunSettings): Promise<Charge> {
  if (!models) return { usd: 0, tokens: 0 };
  const inputTokens = Math.ceil(evidenceChars / 3) + 1200;
  const prices = await all([
    priceOf(models.analyst, { inputTokens, outputTokens: 1800 }),
    priceOf(models.checker, { inputTokens, outputTokens: 700 }),
  ]);
  return { usd: (prices[0] ?? 0) + (prices[1] ?? 0), tokens: 2 * inputTokens + 2500 };
}

/** Null, with the reason noted as a shortfall, for a part that could not be written. */
export function optional(run: RunContext, writing: Promise<Draft>, consequence: string): Promise<Draft | null> {
  return withFallback(run, writing, (failure) => {
    if (failure.code !== "refused") run.shortfalls.add(`${consequence} ${failure.message}`);
    return null;
  });
}

async function answer(run: RunContext, lead: WritingTask, share: number): Promise<Draft> {
  const draft = await writeGroup(run, lead, share);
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
