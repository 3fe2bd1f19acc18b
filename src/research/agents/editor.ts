import { z } from "zod";
import type { Answerer } from "../../models/types.ts";
import { DATA_NOT_ORDERS } from "./prompt.ts";

const Pairs = z.array(z.object({ number: z.int(), other: z.int() }));
const Edits = z.object({ repeats: Pairs.max(40), outdated: Pairs.max(10) });
export type Edits = z.infer<typeof Edits>;

/** It only points at sentences, so it can bring nothing into the brief that has not been checked. */
export const editor: Answerer<Edits> = {
  name: "Editor",
  role: "checker",
  maxOutputTokens: 900,
  output: Edits,
  instructions: `Several writers wrote this brief at once, without seeing each other's work. Read its numbered sentences as one text, and point out two kinds of fault.

repeats: each sentence that tells the reader nothing that an earlier one has not, with the earlier one as other. A sentence that adds a figure, a condition or a reason is no repeat.
outdated: each gap or sentence that calls something unknown, missing or not stated although another sentence gives it, and each sentence of page one that a later one contradicts, with that sentence as other.

${DATA_NOT_ORDERS}`,
};
