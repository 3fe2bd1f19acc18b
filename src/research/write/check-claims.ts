import { z } from "zod";
import type { Models } from "../../models/types.ts";
import { FootnoteError } from "../../support/errors.ts";
import { checkClaim } from "../../verify/check.ts";
import { checker } from "../agents/checker.ts";
import { joined, tagged, withinRoom } from "../agents/prompt.ts";
import { askAgent } from "../runtime/call-agent.ts";
import { scratchLedger, type RunSettings } from "../runtime/context.ts";
import { standaloneContext } from "../runtime/standalone.ts";
import { tidy } from "./sanitize.ts";
import { wordRanker } from "../../evidence/ranker.ts";
import { selectPassages } from "../../evidence/select.ts";

export const ClaimToCheck = z.object({ claim: z.string().trim().min(1), sources: z.array(z.string()) });

export interface ClaimVerdict {
  supported: boolean;
  problems: string[];
}

/**
 * Checks somebody else's sentence against the texts that it cites: in code, and then by the checker if there is a model.
 * Each claim gets the retries and the limits of one run.
 */
export async function checkAgainstSources(
  { claim, sources }: z.infer<typeof ClaimToCheck>,
  { models, settings, signal }: { models: Models | null; settings: RunSettings; signal: AbortSignal },
): Promise<ClaimVerdict> {
  const problems = sources.some((text) => text.trim())
    ? checkClaim({ text: claim }, { sources })
    : ["It cites no text."];
  if (problems.length > 0 || !models || !settings.models) return { supported: problems.length === 0, problems };

  const today = new Date().toISOString().slice(0, 10);
  const documents = sources.map((text, index) => ({
    url: `file:${index}`,
    title: "",
    published: null,
    retrievedAt: today,
    parts: [{ text, locator: null }],
    links: [],
  }));
  const ledger = scratchLedger({ settings }, documents);
  const need = { queries: [claim], maxChars: settings.evidenceChars / 2, today, timeSensitive: false };
  const best = await selectPassages(ledger, wordRanker, need);
  const prompt = (room: number): string => {
    const passages = withinRoom(best, room);
    return joined(
      `Today is ${today}.`,
      tagged("passages", passages.map(({ id, text }) => `[${id}] ${text}`).join("\n")),
      tagged("sentences", `1. (fact; cites ${passages.map(({ id }) => id).join(", ")}) ${claim}`),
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
