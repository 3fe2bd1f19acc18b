import type { RunKind } from "../kind.ts";
import { brief } from "../brief/kind.ts";

/** A brief from what a stopped run had read, with no new searches. */
export const salvage: RunKind = {
  ...brief,
  title: "Brief from a stopped run",
  workingText: "Writing a brief from what was found…",
  needs: { parent: true },
  offers: () => ["followup", "deeper", "salvage", "share"],
  loadRecipe: async () => (await import("./recipe.ts")).writeUpFindings,
};
