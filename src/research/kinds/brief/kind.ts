import type { RunKind } from "../kind.ts";

/** A brief on a question. With a parent ("Go deeper"), it starts from what the parent read. */
export const brief: RunKind = {
  title: "Brief",
  workingText: "Researching…",
  needs: {},
  output: "document",
  offers: ({ depth }) =>
    depth === "deep" ? ["followup", "salvage", "share"] : ["followup", "deeper", "salvage", "share"],
  groupsToReserve: ({ depth }) => ({ quick: 1, standard: 3, deep: 7 })[depth],
  loadRecipe: async () => (await import("./recipe.ts")).researchBrief,
};
