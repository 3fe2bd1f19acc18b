import type { Passage } from "../../evidence/document.ts";
import { priceOf } from "../../models/prices.ts";
import { UnusableOutput } from "../../models/types.ts";
import { all } from "../../support/async.ts";
import { analyst, type Part } from "../agents/analyst.ts";
import { bestPassages, briefing, evidence, joined, languageName, tagged } from "../agents/prompt.ts";
import { labelsFor } from "../agents/translator.ts";
import { assemble, type Findings } from "./assemble.ts";
import type { Charge } from "../runtime/budget.ts";
import { checkAndRevise } from "./check.ts";
import { consult } from "../runtime/call-agent.ts";
import { layOut, merge, type Draft } from "./draft.ts";
import type { Inquiry, Terms } from "../runtime/context.ts";
import { ENGLISH_LABELS } from "../schema/labels.ts";
import { orElse } from "../runtime/paid-step.ts";
import { quotesDraft } from "../quotes/draft.ts";
import { summarize } from "../present/summary.ts";

export interface Commission extends Part {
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
  inquiry: Inquiry,
  [lead, ...body]: readonly [Commission, ...Commission[]],
): Promise<Findings> {
  const { journal, ledger, terms } = inquiry;
  const quotes = (): Findings => ({ ...quotesDraft(inquiry), mode: "quotes", labels: ENGLISH_LABELS });
  if (!terms.models || ledger.sources.length === 0) return quotes();

  const affordable = await affordableParts(inquiry, 1 + body.length);
  await journal.emit("writing", { type: "writing" });
  const labelling = labelsFor(inquiry);
  const answering = async (): Promise<Draft | null> => {
    const draft = await optional(
      inquiry,
      answer(inquiry, lead, affordable > 0 ? 1 : ROOM_WHEN_SHORT),
      "No model wrote this brief.",
    );
    if (!draft) return null;
    const summary = summarize(assemble(inquiry, { ...draft, mode: "model", labels: await labelling }));
    if (summary.answer.length > 0) await journal.emit("answer", { type: "answer", summary });
    return draft;
  };
  const rest = body
    .slice(0, Math.max(0, affordable - 1))
    .map((part) => optional(inquiry, writePart(inquiry, part), "Some sections are missing."));
  const [labels, answered, ...others] = await all([labelling, answering(), ...rest]);
  return answered
    ? { ...merge(answered, ...others.filter((draft) => draft !== null)), mode: "model", labels }
    : quotes();
}

/** One part, written, checked and revised. Rejects with a `FootnoteError` when the analyst gives nothing usable. */
export async function writePart(inquiry: Inquiry, part: Commission, share = 1): Promise<Draft> {
  const { ledger, terms, language } = inquiry;
  const prompt = (room: number): string => {
    const maxChars = terms.evidenceChars * share * room;
    return joined(
      evidence(ledger, part.passages?.(maxChars) ?? bestPassages(inquiry, maxChars)),
      tagged("earlier-brief", part.earlier ?? null),
      briefing(inquiry),
      `Write in ${languageName(language)}, whatever the language of the passages.`,
    );
  };
  const { sections, pending } = layOut(
    part,
    await consult(inquiry, `write ${part.name}`, "writing", analyst(part), prompt),
  );
  const claims = await checkAndRevise(inquiry, { name: part.name, earlier: part.earlier }, pending);
  return merge({ sections, claims, removed: pending.length - claims.length });
}

/** The most that writing and checking one part can cost: two prompts of evidence, and both agents' output limits. */
export async function costOfPart({ models, evidenceChars }: Terms): Promise<Charge> {
  if (!models) return { usd: 0, tokens: 0 };
  const inputTokens = Math.ceil(evidenceChars / 3) + 1200;
  const prices = await all([
    priceOf(models.analyst, { inputTokens, outputTokens: 1800 }),
    priceOf(models.checker, { inputTokens, outputTokens: 700 }),
  ]);
  return { usd: (prices[0] ?? 0) + (prices[1] ?? 0), tokens: 2 * inputTokens + 2500 };
}

/** Null, with the reason noted as a shortfall, for a part that could not be written. */
export function optional(inquiry: Inquiry, writing: Promise<Draft>, consequence: string): Promise<Draft | null> {
  return orElse(inquiry, writing, (failure) => {
    if (failure.code !== "refused") inquiry.shortfalls.add(`${consequence} ${failure.message}`);
    return null;
  });
}

async function answer(inquiry: Inquiry, lead: Commission, share: number): Promise<Draft> {
  const draft = await writePart(inquiry, lead, share);
  if (draft.claims.length === 0) throw new UnusableOutput("malformed");
  return draft;
}

async function affordableParts(inquiry: Inquiry, wanted: number): Promise<number> {
  const { journal, budget, terms } = inquiry;
  const { parts, limit } = await journal.step("size the brief", async () => {
    const [left, cost] = [budget.left("writing"), await costOfPart(terms)];
    const [byCost, byTokens] = [cost.usd > 0 ? left.usd / cost.usd : Infinity, left.tokens / cost.tokens];
    return {
      parts: Math.floor(Math.min(wanted, byCost, byTokens)),
      limit: budget.reached(byCost < byTokens ? "usd" : "tokens"),
    };
  });
  if (parts < wanted) inquiry.shortfalls.add(limit);
  return parts;
}
