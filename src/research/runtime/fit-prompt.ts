import { estimateTokens } from "../../models/prices.ts";
import { FIRST_THINKING_TOKENS } from "../../models/profiles.ts";
import type { AgentSpec, Role } from "../../models/types.ts";
import type { RunSettings } from "./context.ts";

/** Builds a prompt with this share of its evidence: 1, or less when the model's context does not hold it all. */
export type PromptBuilder = (room: number) => string | Promise<string>;

type Sized = { settings: Pick<RunSettings, "evidenceChars" | "contextTokens"> };

/** A prompt with less evidence than this is not worth sending. */
const LEAST_EVIDENCE_CHARS = 1000;
/** The schema in words, the reminder and the chat template. */
const WRAPPING_TOKENS = 150;
/** The analyst's instructions and answer, which are the longest. */
const LARGEST_AGENT = { instructionTokens: 1200, maxOutputTokens: 2200 };
/** Passages come with ids and headings, so a token holds less of their text than the three bytes of an estimate. */
const EVIDENCE_CHARS_PER_TOKEN = 2.7;
const BISECTIONS = 6;

/**
 * How many characters of evidence the role's model has room for, at most the host's setting. It is the same on every
 * replay. It holds for Latin scripts: `askAgent` shrinks a prompt that turns out denser.
 */
export function evidenceRoom({ settings }: Sized, role: Role): number {
  const { instructionTokens, maxOutputTokens } = LARGEST_AGENT;
  const tokens = promptTokens(settings.contextTokens?.[role], maxOutputTokens) - instructionTokens;
  return Math.min(
    settings.evidenceChars,
    Math.max(LEAST_EVIDENCE_CHARS, Math.floor(tokens * EVIDENCE_CHARS_PER_TOKEN)),
  );
}

/** The tokens that a context leaves for the agent's input. */
export function inputRoom(agent: AgentSpec, contextTokens: number | null | undefined): number {
  return promptTokens(contextTokens, agent.maxOutputTokens) - estimateTokens(agent.instructions);
}

/** The fullest prompt of at most `maxTokens`, or else the smallest that is worth sending. */
export async function fitPrompt({ settings }: Sized, prompt: PromptBuilder, maxTokens: number): Promise<string> {
  const whole = await prompt(1);
  if (estimateTokens(whole) <= maxTokens) return whole;
  let [fits, overflows] = [Math.min(1, LEAST_EVIDENCE_CHARS / settings.evidenceChars), 1];
  for (let step = 0; step < BISECTIONS; step += 1) {
    const room = Math.sqrt(fits * overflows);
    if (estimateTokens(await prompt(room)) <= maxTokens) fits = room;
    else overflows = room;
  }
  return prompt(fits);
}

/** The reply and its thoughts get their room first, but never more than two fifths of a small context. */
function promptTokens(contextTokens: number | null | undefined, maxOutputTokens: number): number {
  if (!contextTokens) return Infinity;
  return contextTokens - Math.min(maxOutputTokens + FIRST_THINKING_TOKENS, 0.4 * contextTokens) - WRAPPING_TOKENS;
}
