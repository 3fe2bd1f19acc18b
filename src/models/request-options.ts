import type { ModelRequest } from "@openai/agents";
import { APIError } from "openai";
import { isFinal, wordsOf } from "./api-errors.ts";
import { isOverflow } from "./context-window.ts";
import type { ModelServer } from "./types.ts";

/** The options that a server may turn down, by the words with which it names each. The first match counts. */
const OPTIONS = {
  max_tokens: /max_completion_tokens/i,
  encrypted_reasoning: /encrypted.content/i,
  verbosity: /verbosity/i,
  effort: /reasoning.?effort|support (thinking|reasoning)|thinking.(level|budget)|parameter:? '?reasoning\b/i,
  schema: /schema|grammar|response_format|structured.output/i,
};
export type Option = keyof typeof OPTIONS;

/** What to leave out when a refusal names nothing. The instructions describe the schema in any case. */
const UNNAMED: Option[] = ["verbosity", "effort", "schema"];

/** The request as this server takes it: without the options that it turns down, and always with an output limit. */
export function shapeRequest(request: ModelRequest, server: ModelServer, without: ReadonlySet<Option>): ModelRequest {
  const settings = { ...request.modelSettings };
  if (without.has("effort")) delete settings.reasoning;
  if (without.has("verbosity")) delete settings.text;
  if (server.api === "chat") {
    if (without.has("max_tokens"))
      settings.providerData = { max_tokens: undefined, max_completion_tokens: settings.maxTokens };
    return { ...request, modelSettings: settings, outputType: without.has("schema") ? "text" : request.outputType };
  }
  if (!server.exportTraces) {
    settings.store = false;
    // With nothing stored, the thoughts before a tool call can only come back to the next turn in sealed form.
    if (request.tools.length > 0 && !without.has("encrypted_reasoning"))
      settings.providerData = { include: ["reasoning.encrypted_content"] };
  }
  return { ...request, modelSettings: settings, outputType: withoutMaxLength(request.outputType) };
}

/** The options to leave out of the next try, and whether the server named them. Null when a plainer request cannot help. */
export function optionsToDrop(
  error: unknown,
  { api }: ModelServer,
  without: ReadonlySet<Option>,
): { options: Option[]; named: boolean } | null {
  if (!(error instanceof APIError) || isOverflow(error) || isFinal(error)) return null;
  const isRefusal = [400, 422, 501].includes(Number(error.status));
  const named = (Object.keys(OPTIONS) as Option[]).find(
    (option) => !without.has(option) && OPTIONS[option].test(wordsOf(error)),
  );
  // llama.cpp answers 500 to a schema that it cannot turn into a grammar.
  if (named === "schema")
    return api === "chat" && (isRefusal || error.status === 500) ? { options: [named], named: true } : null;
  if (!isRefusal) return null;
  if (named) return { options: [named], named: true };
  return api === "chat" && UNNAMED.some((option) => !without.has(option)) ? { options: UNNAMED, named: false } : null;
}

/** OpenAI's strict mode does not promise to take this keyword, and its models do not need it. */
function withoutMaxLength(outputType: ModelRequest["outputType"]): ModelRequest["outputType"] {
  const json = JSON.stringify(outputType, (key, value: unknown) => (key === "maxLength" ? undefined : value));
  return JSON.parse(json) as ModelRequest["outputType"];
}
