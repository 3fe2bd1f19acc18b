import type { SectionGroup } from "../agents/analyst.ts";

const NOT_THE_ANSWER =
  "Others write the answer and the key findings, so do not restate them. For a narrow question, write little or nothing.";

const NOTES = {
  form: "list",
  most: 4,
  instructions:
    "first the main caveat to the answer; then each conflict between sources, weak, old or undated sources, and what they leave open.",
} as const;

const SUMMARY = {
  form: "paragraph",
  most: 3,
  instructions:
    "the direct answer in 1 to 3 sentences, 60 words at most. If the passages do not answer the question, say just that, in a note.",
} as const;

/** Page one. It is short so that the answer reaches the asker while the rest is still being written. */
export const LEAD: SectionGroup = {
  name: "lead",
  instructions: "You write page one, which must stand alone.",
  sections: {
    summary: SUMMARY,
    findings: {
      form: "list",
      most: 5,
      instructions: "3 to 5 further facts of up to 25 words each, the weightiest first.",
    },
    notes: NOTES,
  },
};

export const BODY: SectionGroup[] = [
  {
    name: "background",
    instructions: `You write the background, in up to 450 words. ${NOT_THE_ANSWER}`,
    sections: {
      context: {
        form: "free",
        most: 2,
        instructions: "what a newcomer must know: the terms, the parties, how matters came to this point.",
      },
      evidence: {
        form: "free",
        most: 3,
        instructions: "what the main sources report, naming each, and on what basis they say it.",
      },
    },
  },
  {
    name: "analysis",
    instructions: `You write the analysis, in up to 450 words. ${NOT_THE_ANSWER} Others also cover the background and the sources.`,
    sections: {
      analysis: {
        form: "free",
        most: 3,
        instructions: "the matter in depth: causes, comparisons, figures set against each other.",
      },
      implications: {
        form: "free",
        most: 1,
        instructions: "what follows for those affected, as inferences. No recommendations or next steps.",
      },
    },
  },
];

export const FOLLOW_UP: SectionGroup = {
  name: "reply",
  instructions: "You answer a follow-up question on a brief that the reader already has. Answer only what was asked.",
  sections: {
    summary: SUMMARY,
    findings: { form: "list", most: 3, instructions: "up to 3 supporting facts, if the answer needs them." },
    notes: { form: "list", most: 1, instructions: "a caveat, only if one matters." },
  },
};

export const CHANGES: SectionGroup = {
  name: "changes",
  instructions:
    "You compare today's passages with an earlier brief on the same question. Report only differences of substance: other wording, or a detail that the brief merely left out, is none. Most often all three sections are empty.",
  sections: {
    added: {
      form: "list",
      most: 4,
      instructions: "developments that bear on the answer and that the earlier brief does not have.",
    },
    changed: {
      form: "list",
      most: 4,
      instructions: "figures, dates or states that differ, each giving the new value and the earlier one.",
    },
    gone: {
      form: "list",
      most: 3,
      instructions: "statements of the earlier brief that a passage now contradicts, saying what it says instead.",
    },
  },
};
