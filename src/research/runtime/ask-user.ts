import { clip } from "../../support/text.ts";
import type { Plan } from "../agents/planner.ts";
import type { Meaning } from "../schema/events.ts";
import type { RunContext } from "./context.ts";

const START = "Start";

/**
 * Settles what an ambiguous question means: by the asker's choice or else, and saying so, by the likeliest meaning.
 * True when the question has changed.
 */
export async function clarify(run: RunContext, { ambiguity }: Plan): Promise<boolean> {
  const { request, steps, settings } = run;
  const likeliest = ambiguity?.meanings[0];
  if (!ambiguity || !likeliest || request.parentId) return false;
  const prompt = {
    id: "clarify",
    text: ambiguity.question,
    items: [],
    options: ambiguity.meanings,
    freeText: null,
    waitMs: settings.promptWaitMs,
  };
  const chosen = request.interactive ? await steps.prompt(prompt) : null;
  await takeToMean(run, { text: chosen ?? likeliest, assumed: chosen === null });
  return true;
}

/** Logged, so that a run which continues this one researches the same meaning. */
export async function takeToMean(run: RunContext, meaning: Meaning): Promise<void> {
  if (meaning.assumed) run.assumption = meaning.text;
  run.question = withMeaning(run.question, meaning);
  await run.steps.emit("meaning", { type: "meaning", ...meaning });
}

export function withMeaning(question: string, meaning: Meaning | null): string {
  return meaning ? `${question} (${meaning.text})` : question;
}

/** Shows a deep run's plan before its searches are paid for. True when the asker amended it. */
export async function agreePlan(run: RunContext, { subQuestions }: Pick<Plan, "subQuestions">): Promise<boolean> {
  const { request, steps, settings } = run;
  if (!request.interactive) return false;
  const answer = await steps.prompt({
    id: "plan",
    text: "This is the plan for the deep run. Start it or amend it; left alone, it starts by itself.",
    items: subQuestions,
    options: [START],
    freeText: "Amend",
    // Writing an amendment takes longer than pressing a button.
    waitMs: 3 * settings.promptWaitMs,
  });
  if (answer === null || answer === START) return false;
  run.question = `${run.question}\n${clip(answer, 600)}`;
  return true;
}
