import { ROLES } from "../../models/types.ts";
import { askAgent } from "../runtime/call-agent.ts";
import type { RunContext } from "../runtime/context.ts";
import { withFallback } from "../runtime/failures.ts";
import { checker } from "./checker.ts";
import { joined, tagged } from "./prompt.ts";

const SENTENCE = "The bridge opened in May.";

/** A prompt for the checker with one sentence, which holds, and about `chars` of other passages. */
export function trialPrompt(chars = 0): string {
  const filler = Array.from(
    { length: Math.floor(chars / 100) },
    (_, index) =>
      `[P${index + 2}] In week ${index + 1} the inspectors walked the whole length of the deck and found nothing to report.`,
  );
  return joined(
    tagged("passages", [`[P1] ${SENTENCE}`, ...filler].join("\n")),
    tagged("sentences", `1. (fact; cites P1) ${SENTENCE}`),
  );
}

/** Tries a model that last refused the key or had no credit, so that a run which cannot succeed pays for no search. */
export async function checkAccess(run: RunContext): Promise<void> {
  for (const role of ROLES) {
    if (!run.models?.profiles.refusing.has(run.settings.models?.[role] ?? "")) continue;
    const agent = { ...checker(1), name: "Access check", role };
    await withFallback(
      run,
      askAgent(run, `access for ${role}`, "gathering", agent, () => trialPrompt()),
      () => null,
    );
  }
}
