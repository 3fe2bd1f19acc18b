import type { RunKind } from "../kind.ts";

/** Writes the parent's prospects to the CRM. Its code is in `runs/export`, so that research cannot reach the CRM. */
export const crmExport: RunKind = {
  title: "CRM export",
  workingText: "Exporting to the CRM…",
  needs: { crm: true, parent: true },
  output: "receipt",
  offers: () => [],
  groupsToReserve: () => 0,
  loadRecipe: null,
};
