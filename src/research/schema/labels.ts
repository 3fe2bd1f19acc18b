import { z } from "zod";

/** The fixed wording of a brief. A brief in another language carries its own translation of these. */
export const ENGLISH_LABELS = {
  summary: "Executive Summary",
  findings: "Key Findings",
  context: "Context",
  evidence: "Evidence Review",
  analysis: "Detailed Analysis",
  implications: "Implications",
  notes: "Source Notes",
  references: "References",
  appendix: "Evidence Appendix",
  structure: "Market Structure",
  competitors: "Competitors",
  pricing: "Public Pricing",
  regulation: "Regulation",
  prospects: "Prospects",
  added: "What Is New",
  changed: "What Changed",
  gone: "What No Longer Holds",
  brief: "Research brief",
  calculation: "Calculation",
  inference: "Inference",
  estimate: "Estimate",
  hypothesis: "Hypothesis",
  recommendation: "Footnote's recommendation",
  calculations: "Calculations",
  conflict: "Sources conflict",
  unsupported: "Not supported by its source",
  unchecked: "Not checked",
  caveat: "Caveat",
  published: "Published",
  updated: "Updated",
  retrieved: "Retrieved",
  undated: "undated",
  unknown: "unknown",
  company: "Company",
  website: "Website",
  fit: "Why it fits",
  needs: "Likely needs",
  people: "Decision makers",
  sources: "Sources",
  held: "Sentences that held",
  partly: "Partly answered",
  unanswered: "Not answered",
  missing: "Missing",
  whatToTry: "Attach a document that covers it, or ask again in other words.",
  assumed: "The question was taken to mean",
  review: "Some sentences did not pass their check, and are marked as such in the brief.",
  reasoning: "Sentences in italics are the model's own reasoning.",
  method: "Written by an AI model. A sentence held if its cited passage says it, which does not make it true.",
};

export type LabelKey = keyof typeof ENGLISH_LABELS;
export type Labels = Record<LabelKey, string>;

/** Every label is required: this is what the translator has to give. */
export const Labels = z.object(
  Object.fromEntries(Object.keys(ENGLISH_LABELS).map((key) => [key, z.string()])) as Record<LabelKey, z.ZodString>,
);

/** A brief that was stored before a label was added gets that label in English. */
export const StoredLabels = z
  .record(z.string(), z.string())
  .transform((stored): Labels => ({ ...ENGLISH_LABELS, ...stored }));
