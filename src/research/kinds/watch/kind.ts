import type { RunKind } from "../kind.ts";
import { brief } from "../brief/kind.ts";

/** A brief from fresh pages, compared with the last one when there is one. */
export const watch: RunKind = {
  ...brief,
  title: "Watch",
  recurring: true,
  loadRecipe: async () => (await import("./recipe.ts")).checkWatch,
};
