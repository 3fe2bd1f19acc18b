import type { CallToolResult } from "@modelcontextprotocol/server";
import { z } from "zod";
import { checkAgainstSources, ClaimToCheck, ClaimVerdict } from "../../src/research/write/check-claims.ts";
import type { Services } from "../../src/runs/load-inputs.ts";
import type { ToolCall } from "./call.ts";

/** Each claim may cost model calls, and the daily limits do not cover these. */
const MAX_CLAIMS = 50;

export const CheckInput = z.strictObject({
  claims: z
    .array(ClaimToCheck)
    .min(1)
    .max(MAX_CLAIMS)
    .describe("Each is one sentence, with the texts that it cites. A source is the text itself, not an address."),
});

export const CheckOutput = z.object({
  checkedBy: z.enum(["code", "code and model"]).describe("Code matches figures, dates and quotes; a model, meaning."),
  results: z.array(z.object({ claim: z.string(), ...ClaimVerdict.shape })),
});

export async function checkClaims(
  { models, settings }: Pick<Services, "models" | "settings">,
  { claims }: z.infer<typeof CheckInput>,
  { signal, report }: ToolCall,
): Promise<CallToolResult> {
  const output: z.infer<typeof CheckOutput> = { checkedBy: models ? "code and model" : "code", results: [] };
  for (const [index, given] of claims.entries()) {
    signal.throwIfAborted();
    await report(`Checking claim ${index + 1} of ${claims.length}`);
    output.results.push({ claim: given.claim, ...(await checkAgainstSources(given, { models, settings, signal })) });
  }
  return { content: [{ type: "text", text: JSON.stringify(output) }], structuredContent: output };
}
