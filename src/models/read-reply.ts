import type { AgentOutputItem } from "@openai/agents";
import { APIError } from "openai";
import { z } from "zod";
import { estimateTokens } from "./prices.ts";
import { withoutThoughts } from "./repair.ts";

const count = z.number().nonnegative().catch(0);
const text = z.string().catch("");
const maybe = <T extends z.ZodType>(schema: T): z.ZodCatch<z.ZodOptional<T>> => schema.optional().catch(undefined);
const Failure = z.object({ message: z.string(), code: z.unknown().optional() });
const Details = maybe(z.object({ cached_tokens: count, reasoning_tokens: count }));

/** What the Agents SDK drops from a reply of either API, or throws one error for. */
const Body = z.object({
  error: maybe(Failure),
  status: text,
  incomplete_details: maybe(z.object({ reason: text })),
  choices: z
    .array(
      z.object({
        finish_reason: text,
        error: maybe(Failure),
        message: maybe(z.object({ reasoning: text, reasoning_content: text })),
      }),
    )
    .catch([]),
  usage: maybe(
    z.object({
      input_tokens: count,
      prompt_tokens: count,
      output_tokens: count,
      completion_tokens: count,
      total_tokens: count,
      input_tokens_details: Details,
      prompt_tokens_details: Details,
      output_tokens_details: Details,
      completion_tokens_details: Details,
    }),
  ),
});

const Part = z.object({ text });
/** Some servers give a chat message's content as parts, with reasoning among them. The SDK passes those on as its text. */
const Content = z.union([z.string(), z.array(Part).transform((parts) => parts.map((part) => part.text).join(""))]);

/** The tokens that frame a message or a tool call are billed and never shown. */
const FRAMING_TOKENS = 100;

export interface Reply {
  items: AgentOutputItem[];
  text: string;
  flaw: "cut_off" | "filtered" | null;
  /** As the server counted them; 0 when it did not. */
  inputTokens: number;
  cachedTokens: number;
  outputTokens: number;
  /** The part of the output that was reasoning. */
  thoughtTokens: number;
}

/** Reads the body of a 200 beside the items that the SDK made of it. Throws an `APIError` for a failure that it reports. */
export function readReply(json: unknown, items: AgentOutputItem[], maxTokens: number): Reply {
  const { error, status, incomplete_details: incomplete, choices, usage } = Body.parse(json);
  const [choice] = choices;
  const failure = error ?? choice?.error;
  if (failure || status === "failed" || choice?.finish_reason === "error") throw asApiError(failure);

  const said = items.map(textOf).filter(Boolean).join("\n");
  const ending = incomplete?.reason ?? choice?.finish_reason;
  const isFiltered = Boolean(ending?.startsWith("content_filter")) || items.some(isRefusal);
  const isCutOff = status === "incomplete" || ending === "length";
  const shown = choice?.message?.reasoning_content || choice?.message?.reasoning || "";

  const inputTokens = usage?.input_tokens || usage?.prompt_tokens || 0;
  // Gemini counts its thoughts in the total alone.
  const counted = usage
    ? Math.max(usage.output_tokens, usage.completion_tokens, inputTokens && usage.total_tokens - inputTokens)
    : 0;
  // A server that reports no usage must not make the token limit toothless.
  const outputTokens = counted || (isCutOff ? maxTokens : estimateTokens(shown + said));
  const answer = withoutThoughts(said);
  const stated = (usage?.output_tokens_details ?? usage?.completion_tokens_details)?.reasoning_tokens;
  // No text has more tokens than bytes, so a larger count holds thoughts that were not shown.
  const thought = shown !== "" || answer !== said || outputTokens > Buffer.byteLength(said) + FRAMING_TOKENS;
  return {
    items: items.map((item) => withReasoning(item, choice?.message?.reasoning_content)),
    text: said,
    flaw: isFiltered ? "filtered" : isCutOff ? "cut_off" : null,
    inputTokens,
    cachedTokens: (usage?.input_tokens_details ?? usage?.prompt_tokens_details)?.cached_tokens ?? 0,
    outputTokens,
    thoughtTokens: stated || (thought ? Math.max(0, outputTokens - estimateTokens(answer)) : 0),
  };
}

/** A gateway gives its upstream's status as the code. OpenAI gives a name. */
function asApiError(failure: z.infer<typeof Failure> = { message: "The reply failed." }): APIError {
  const named = /rate_limit/.test(String(failure.code)) ? 429 : /invalid|policy/.test(String(failure.code)) ? 400 : 502;
  const status = z.int().min(400).max(599).catch(named).parse(failure.code);
  return APIError.generate(status, { error: failure }, undefined, new Headers());
}

/** DeepSeek wants the reasoning before a tool call sent back with it. The SDK puts these fields on the call's message. */
function withReasoning(item: AgentOutputItem, reasoning: string | undefined): AgentOutputItem {
  if (item.type !== "function_call" || !reasoning) return item;
  return { ...item, providerData: { ...item.providerData, reasoning_content: reasoning } };
}

function isRefusal(item: AgentOutputItem): boolean {
  return item.type === "message" && item.role === "assistant" && item.content.some(({ type }) => type === "refusal");
}

/** The text of a message, a tool call or a tool's result. */
export function textOf(item: AgentOutputItem): string {
  if (item.type === "function_call") return `${item.name}(${item.arguments})`;
  if (item.type === "function_call_result") return Part.safeParse(item.output).data?.text ?? "";
  if (item.type !== "message") return "";
  if (typeof item.content === "string") return item.content;
  return item.content.map((part) => ("text" in part ? (Content.safeParse(part.text).data ?? "") : "")).join("");
}
