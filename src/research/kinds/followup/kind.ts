import type { RunKind } from "../kind.ts";

/** A short answer from what the parent read, researched further only when that is too thin. */
export const followup: RunKind = {
  title: "Follow-up",
  workingText: "Looking through the evidence…",
  needs: { parent: true },
  output: "answer",
  offers: () => ["followup"],
  groupsToReserve: () => 1,
  loadRecipe: async () => (await import("./recipe.ts")).answerFollowUp,
};
