import { clip } from "../../support/text.ts";
import type { Plan } from "../agents/planner.ts";
import type { Meaning } from "../schema/events.ts";
import type { Inquiry } from "./context.ts";

const START = "Start";

/**
 * Settles what an ambiguous question means: by the asker's choice or else, and saying so, by the likeliest meaning.
 * True when the question has changed.
 */
export async function clarify(inquiry: Inquiry, { ambiguity }: Plan): Promise<boolean> {
  const { request, journal, terms } = inquiry;
  const likeliest = ambiguity?.meanings[0];
  if (!ambiguity || !likeliest || request.parentId) return false;
  const prompt = {
    id: "clarify",
    text: ambiguity.question,
    items: [],
    options: ambiguity.meanings,
    freeText: null,
    waitMs: terms.promptWaitMs,
  };
  const chosen = request.interactive ? await journal.prompt(prompt) : null;
  await takeToMean(inquiry, { text: chosen ?? likeliest, assumed: chosen === null });
  return true;
}

/** Logged, so that a run which continues this one researches the same meaning. */
export async function takeToMean(inquiry: Inquiry, meaning: Meaning): Promise<void> {
  if (meaning.assumed) inquiry.assumption = meaning.text;
  inquiry.question = withMeaning(inquiry.question, meaning);
  await inquiry.journal.emit("meaning", { type: "meaning", ...meaning });
}

export function withMeaning(question: string, meaning: Meaning | null): string {
  return meaning ? `${question} (${meaning.text})` : question;
}

/** Shows a deep run's plan before its searches are paid for. True when the asker amended it. */
export async function agreePlan(inquiry: Inquiry, { subQuestions }: Pick<Plan, "subQuestions">): Promise<boolean> {
  const { request, journal, terms } = inquiry;
  if (!request.interactive) return false;
  const answer = await journal.prompt({
    id: "plan",
    text: "This is the plan for the deep run. Start it or amend it; left alone, it starts by itself.",
    items: subQuestions,
    options: [START],
    freeText: "Amend",
    // Writing an amendment takes longer than pressing a button.
    waitMs: 3 * terms.promptWaitMs,
  });
  if (answer === null || answer === START) return false;
  inquiry.question = `${inquiry.question}\n${clip(answer, 600)}`;
  return true;
}
