import type { ModelCall, ModelOptions } from "./model.ts";

export interface Answer {
  text: string;
  tool: { name: string; arguments: string } | null;
  thoughtTokens: number;
  ending: "stop" | "length" | "filtered" | "failed";
}

const THOUGHT = "Hm. ";

export function chatReply(call: ModelCall, answer: Answer, shownIn: ModelOptions["thoughtsIn"]) {
  const { text, tool, thoughtTokens, ending } = answer;
  const message = tool
    ? { content: null, tool_calls: [{ id: `call_${call.toolResults.length}`, type: "function", function: tool }] }
    : { content: text };
  const thoughts = shownIn && thoughtTokens > 0 ? { [shownIn]: THOUGHT.repeat(thoughtTokens) } : {};
  const reasons = { stop: tool ? "tool_calls" : "stop", length: "length", filtered: "content_filter", failed: "error" };
  return {
    id: "chatcmpl-1",
    object: "chat.completion",
    model: call.model,
    choices: [{ index: 0, message: { role: "assistant", ...message, ...thoughts }, finish_reason: reasons[ending] }],
    usage: {
      prompt_tokens: call.inputTokens,
      completion_tokens: call.outputTokens,
      total_tokens: call.inputTokens + call.outputTokens,
      ...(!shownIn && { completion_tokens_details: { reasoning_tokens: thoughtTokens } }),
    },
  };
}

export function responsesReply(call: ModelCall, { text, tool, thoughtTokens, ending }: Answer) {
  const turn = call.toolResults.length;
  const item = tool
    ? { type: "function_call", call_id: `call_${turn}`, ...tool }
    : { type: "message", role: "assistant", content: [{ type: "output_text", text, annotations: [] }] };
  const sealed = call.body.include?.includes("reasoning.encrypted_content") ? { encrypted_content: "sealed" } : {};
  const reasoning = thoughtTokens > 0 ? [{ type: "reasoning", id: `rs_${turn}`, summary: [], ...sealed }] : [];
  const reason = { length: "max_output_tokens", filtered: "content_filter" }[ending as string];
  return {
    id: "resp_1",
    object: "response",
    status: ending === "failed" ? "failed" : reason ? "incomplete" : "completed",
    error: ending === "failed" ? { code: "server_error", message: "The model failed to generate a response." } : null,
    incomplete_details: reason ? { reason } : null,
    output: [...reasoning, { id: `item_${turn}`, status: "completed", ...item }],
    usage: {
      input_tokens: call.inputTokens,
      output_tokens: call.outputTokens,
      output_tokens_details: { reasoning_tokens: thoughtTokens },
      total_tokens: call.inputTokens + call.outputTokens,
    },
  };
}
