import { createHash } from "node:crypto";
import type { RunContext } from "./context.ts";

/**
 * Names the step of a model call whose reply refers to passages or sentences by number. The name holds a hash of what
 * was `shown`, so a stored reply is never applied to anything else. If an upgrade in mid-run has changed that, the call
 * is made again and logged as a repeat.
 */
export async function stepFor({ steps }: Pick<RunContext, "steps">, name: string, shown: string): Promise<string> {
  const step = `${name} (${createHash("sha256").update(shown).digest("hex").slice(0, 8)})`;
  const isEarlierCall = (key: string): boolean => !key.startsWith(step) && callOf(key) === name;
  if (!steps.keys.has(step) && [...steps.keys].some(isEarlierCall)) {
    // The earlier call's cost is in the log already.
    await steps.emit(`${step} after an upgrade`, { type: "repeated", call: name, atMost: { usd: 0, tokens: 0 } });
  }
  return step;
}

/** A step's name as people read it, without the hash. */
export function callOf(step: string): string {
  return step.replace(/ \([\da-f]{8}\)$/, "");
}
