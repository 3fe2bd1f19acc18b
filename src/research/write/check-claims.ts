import { z } from "zod";
import { UnusableOutput, type Call, type Models } from "../../models/types.ts";
import { sleep } from "../../support/async.ts";
import { FootnoteError } from "../../support/errors.ts";
import { checkClaim } from "../../verify/check.ts";
import { checker } from "../agents/checker.ts";
import { tidy } from "../agents/planner.ts";
import { joined, tagged } from "../agents/prompt.ts";
import { scratchLedger, type RunSettings } from "../runtime/context.ts";
import { BACKOFF_MS } from "../runtime/paid-step.ts";

export const ClaimToCheck = z.object({ claim: z.string().trim().min(1), sources: z.array(z.string()) });

export interface ClaimVerdict {
  supported: boolean;
  problems: string[];
}

/** Checks somebody else's sentence against the texts that it cites: in code, and then by the checker if there is a model. */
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
  const passages = scratchLedger({ settings }, documents).rank([claim], {
    maxChars: settings.evidenceChars / 2,
    today,
    timeSensitive: false,
  });
  const prompt = joined(
    `Today is ${today}.`,
    tagged("passages", passages.map(({ id, text }) => `[${id}] ${text}`).join("\n")),
    tagged("sentences", `1. (fact; cites ${passages.map(({ id }) => id).join(", ")}) ${claim}`),
  );
  const call: Call = { runId: crypto.randomUUID(), model: settings.models.checker, meter: (_, send) => send(signal) };
  for (const pauseMs of BACKOFF_MS) {
    try {
      const { failures } = await models.ask(checker(1), prompt, call);
      return {
        supported: failures.length === 0,
        problems: tidy(
          failures.map(({ reason }) => reason || "The cited text does not say this."),
          300,
        ),
      };
    } catch (error) {
      const last = pauseMs === BACKOFF_MS.at(-1);
      if (error instanceof UnusableOutput) continue;
      if (last || !(error instanceof FootnoteError) || error.code !== "unavailable") throw error;
      await sleep(Math.max(pauseMs, error.retryAfterMs ?? 0), signal);
    }
  }
  return {
    supported: false,
    problems: ["The checker gave no verdict: choose a stronger model with FOOTNOTE_CHECKER_MODEL."],
  };
}
