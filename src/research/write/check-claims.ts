import { z } from "zod";
import type { Models } from "../../models/types.ts";
import { FootnoteError } from "../../support/errors.ts";
import { clip } from "../../support/text.ts";
import { checkClaim } from "../../verify/check.ts";
import { checker, doubtLine } from "../agents/checker.ts";
import { joined, tagged, withinRoom } from "../agents/prompt.ts";
import { askAgent } from "../runtime/call-agent.ts";
import { scratchLedger, type RunSettings } from "../runtime/context.ts";
import { standaloneContext } from "../runtime/standalone.ts";
import { tidy } from "./sanitize.ts";
import { numbered } from "./sentence-list.ts";
import { wordRanker } from "../../evidence/ranker.ts";
import { inReadingOrder } from "../../evidence/layout.ts";
import { selectPassages } from "../../evidence/select.ts";

export const ClaimToCheck = z.object({
  claim: z.string().trim().min(1),
  sources: z.array(z.string()),
  question: z.string().nullish().describe("The question that the claim answers. It may repeat its figures and names."),
  formulas: z
    .array(z.string())
    .nullish()
    .describe('The arithmetic of each figure that the claim derives from its sources, such as "(48 - 40) / 40 * 100".'),
});

export const ClaimVerdict = z.object({
  supported: z.boolean(),
  problems: z.array(z.string()),
  doubts: z
    .array(z.string())
    .optional()
    .describe("What code could neither confirm nor refute, where no model settled it."),
});
export type ClaimVerdict = z.infer<typeof ClaimVerdict>;

/** The question only tells the checker what the claim may repeat, so a long one must not crowd out the passages. */
const MAX_QUESTION_CHARS = 2000;

/**
 * Checks somebody else's sentence against the texts that it cites: in code, and then by the checker if there is a model.
 * Each claim gets the retries and the limits of one run.
 */
export async function checkAgainstSources(
  { claim, sources, question, formulas }: z.infer<typeof ClaimToCheck>,
  { models, settings, signal }: { models: Models | null; settings: RunSettings; signal: AbortSignal },
): Promise<ClaimVerdict> {
  if (!sources.some((text) => text.trim())) return { supported: false, problems: ["It cites no text."] };
  const { problems, doubts } = checkClaim(
    { text: claim, formulas: formulas ?? [] },
    { sources, question: question ?? "" },
  );
  if (problems.length > 0 || !models || !settings.models)
    return { supported: problems.length === 0, problems, ...(doubts.length > 0 && { doubts }) };

  const today = new Date().toISOString().slice(0, 10);
  const documents = sources.map((text, index) => ({
    url: `file:${index}`,
    title: "",
    published: null,
    retrievedAt: today,
    parts: [{ text, locator: null }],
    links: [],
  }));
  const ledger = await scratchLedger({ settings }, documents);
  const need = { queries: [claim], maxChars: settings.evidenceChars / 2, today, timeSensitive: false };
  const best = await selectPassages(ledger, wordRanker, need);
  const formula = formulas?.join("; ") || null;
  const kind = formula ? "calculation" : "fact";
  const prompt = (room: number): string => {
    const passages = inReadingOrder(ledger, withinRoom(best, room));
    return joined(
      `Today is ${today}.`,
      tagged("question", question ? clip(question, MAX_QUESTION_CHARS) : null),
      tagged("passages", passages.map(({ id, text }) => `[${id}] ${text}`).join("\n")),
      tagged(
        "sentences",
        numbered(0, { kind, formula, passageIds: passages.map(({ id }) => id) }, claim, doubts.map(doubtLine)),
      ),
    );
  };
  try {
    const context = await standaloneContext(models, settings, signal);
    const { failures } = await askAgent(context, "check", "writing", checker(1), prompt);
    const reasons = failures.map(({ reason }) => reason || "The cited text does not say this.");
    return { supported: failures.length === 0, problems: tidy(reasons, 300) };
  } catch (error) {
    // An outage, a wrong key or a limit would meet every other claim too, so only an unusable reply is this claim's result.
    if (!(error instanceof FootnoteError) || error.code !== "unusable") throw error;
    return { supported: false, problems: [`The checker gave no verdict. ${error.message}`] };
  }
}
