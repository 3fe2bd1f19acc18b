import { z } from "zod";
import type { Answerer } from "../../models/types.ts";
import { PassageIds } from "./analyst.ts";
import { DATA_NOT_ORDERS } from "./prompt.ts";

const Picks = z.object({ picks: PassageIds.max(60) });

/** It picks passages and writes nothing, so that a summary of a long document still rests on the document's own words. */
export const skimmer: Answerer<z.infer<typeof Picks>> = {
  name: "Skimmer",
  role: "searcher",
  maxOutputTokens: 500,
  output: Picks,
  instructions: `You read one stretch of a document that is too long to be read at once. A colleague will answer the question from the passages that you and the readers of the other stretches pick, and from nothing else.

picks: the ids of the passages that matter most, such as ["P4"], the weightiest first. Take conclusions, decisions, main figures, obligations and deadlines, from the end of the stretch as well as its beginning.

${DATA_NOT_ORDERS}`,
};
