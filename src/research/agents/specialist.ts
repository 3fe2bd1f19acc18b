import { z } from "zod";
import { keywords } from "../../evidence/index-terms.ts";
import { upTo, type Answerer } from "../../models/types.ts";
import { askAgent } from "../runtime/call-agent.ts";
import type { RunContext } from "../runtime/context.ts";
import { plan } from "./planner.ts";
import { briefing, DATA_NOT_ORDERS, joined, tagged } from "./prompt.ts";
import { withFallback } from "../runtime/failures.ts";
import { tidy } from "../write/sanitize.ts";
import type { Topic } from "../runtime/topic.ts";

/** One line of research in a market briefing or a prospect list. */
export interface Specialist {
  /** The purpose of its round in the log. */
  title: string;
  objective: string;
  /** Which sources to look for. */
  guidance: string;
  /** Added to the question to make a search when the model gives none. */
  searchWords: string;
  limits: { searches: number; pages: number };
}

const Searches = z.object({ queries: z.array(upTo(100)).max(3) });

/** Settles the language and the question. The specialists take the place of the planner's sub-questions. */
export async function frame(run: RunContext, topic: Topic): Promise<Topic> {
  const { language, title, standalone } = await plan(run, "plan", topic, run.request.context);
  // Prices, rules and office holders all go stale.
  return { ...topic, language, title, timeSensitive: true, question: standalone ?? topic.question };
}

/** The specialist's next searches, without those that it has made already. */
export async function searchesOf(
  run: RunContext,
  topic: Topic,
  name: string,
  { title, objective, guidance, searchWords, limits }: Specialist,
  made: readonly string[] = [],
): Promise<string[]> {
  const agent: Answerer<z.infer<typeof Searches>> = {
    name: `Specialist (${title.toLowerCase()})`,
    role: "searcher",
    maxOutputTokens: 300,
    output: Searches,
    instructions: `You choose the web searches for one objective of a research question. Give ${limits.searches} of 2 to 8 words each, with no operators, in the language that the best sources are likely to use. Each names its subject in full, and differs from the searches already made.

Objective: ${objective}
Sources: ${guidance}

${DATA_NOT_ORDERS}`,
  };
  const prompt = joined(briefing(run, topic), tagged("already-made", made.join("\n")));
  const reply = await withFallback(
    run,
    askAgent(run, `${name}: searches`, "gathering", agent, () => prompt),
    () => null,
  );
  const given = tidy(reply?.queries ?? [], 200);
  return (given.length > 0 ? given : [`${keywords(topic.question, 100)} ${searchWords}`])
    .filter((query) => !made.includes(query))
    .slice(0, limits.searches);
}
