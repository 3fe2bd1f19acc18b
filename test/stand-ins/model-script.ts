import { identify, type Agent } from "./model-agents.ts";

/** A request as the model reads it. */
export interface Prompt {
  agent: Agent;
  instructions: string;
  input: string;
  /** Empty for the translator, who is not shown it. */
  question: string;
  passages: { id: string; text: string; source: string }[];
  /** What the checker or the reviser is asked about. */
  sentences: { number: number; text: string }[];
  /** The sections that an analyst is asked for. The part with `summary` is page one. */
  sections: string[];
  toolResults: string[];
}

/** An object goes out as JSON and a string as it is; `undefined` leaves the reply to the next script. */
export type Reply = object | string | { tool: string; arguments: object } | { cutOff: string } | undefined;
export type Script = (prompt: Prompt) => Reply | Promise<Reply>;

export function tagIn(text: string, tag: string): string {
  return new RegExp(`<${tag}>\\n([^]*?)\\n</${tag}>`).exec(text)?.[1] ?? "";
}

export function readPrompt(api: "chat" | "responses", body: any): Prompt {
  const items: any[] = api === "chat" ? body.messages : body.input;
  const textOf = (content: any): string =>
    typeof content === "string" ? content : (content?.map?.((part: any) => part.text).join("") ?? "");
  const instructions = body.instructions ?? textOf(items.find(({ role }) => role === "system")?.content);
  const input = textOf(items.find(({ role }) => role === "user")?.content);
  const { agent, fields } = identify(body, instructions);
  const passages = tagIn(input, "passages")
    .split("\n\n")
    .flatMap((group) =>
      [...group.matchAll(/^\[(P\d+)\] (.*)$/gm)].map(([, id, text]) => ({
        id,
        text,
        source: /^Source: (.*)/.exec(group)?.[1] ?? "",
      })),
    );
  return {
    agent,
    instructions,
    input,
    question: tagIn(input, "question"),
    passages,
    sentences: [...tagIn(input, "sentences").matchAll(/^(\d+)\. \(.*?cites [^)]*\) (.*)$/gm)].map(
      ([, number, text]) => ({ number: Number(number), text }),
    ),
    sections: agent === "analyst" ? fields : [],
    toolResults: items
      .filter((item) => item.role === "tool" || item.type === "function_call_output")
      .map((item) => textOf(item.content ?? item.output)),
  };
}

/** A sentence for an analyst's reply, citing the first passage that holds `citing`. */
export function sentence(prompt: Prompt, text: string, citing: string, rest: object = {}) {
  const passage = prompt.passages.find((candidate) => candidate.text.includes(citing));
  if (!passage) throw new Error(`No passage in the prompt holds "${citing}".`);
  return { cite: [passage.id], text, kind: "fact", formula: null, ...rest };
}

export function verdict(score: number, queries: string[] = []) {
  const goodEnough = score >= 0.85;
  return {
    reason: goodEnough ? "The passages settle it." : "Something is missing.",
    missing: queries,
    score,
    goodEnough,
    queries,
  };
}

export function plan({ question }: Prompt, changes: object = {}) {
  const topic = question.replace(/\?/g, "").slice(0, 80);
  const subQuestions = ["background", "figures", "latest news"].map((angle) => `${topic} ${angle}`);
  return {
    language: "en",
    standalone: null,
    timeSensitive: false,
    queries: [topic],
    subQuestions,
    ambiguity: null,
    ...changes,
  };
}

/** Every sentence of the prompt's passages, word for word and cited. */
export function faithfulSentences({ passages }: Prompt) {
  return passages.flatMap(({ id, text }) =>
    text
      .replace(/^\([^)]*\) /, "")
      .split(/(?<=[.!?]) (?:\/ )?(?=\p{Lu})| \/ /u)
      .filter((part) => /[.!?]$/.test(part))
      .map((part) => ({ cite: [id], text: part, kind: "fact", formula: null })),
  );
}

/** A careful model that is easily satisfied: it copies its sentences from the passages and objects to nothing. */
export function defaultReply(prompt: Prompt): Reply {
  switch (prompt.agent) {
    case "planner":
      return plan(prompt);
    case "judge":
      return verdict(0.9);
    case "sceptic":
      return { conclusion: "The first answer holds.", queries: [`${prompt.question.slice(0, 60)} criticism`] };
    case "searcher":
      if (prompt.toolResults.length === 0)
        return { tool: "search", arguments: { query: tagIn(prompt.input, "objective") } };
      return prompt.toolResults.length === 1 ? { tool: "read", arguments: { number: "1" } } : "done";
    case "analyst":
      return faithfulDraft(prompt);
    case "reviser":
      return { revisions: [] };
    case "checker":
      return { failures: [] };
    case "editor":
      return { repeats: [], outdated: [] };
    case "translator":
      return tagIn(prompt.input, "labels");
    default:
      throw new Error(
        `The model did not expect this call (agent: ${prompt.agent}): ${prompt.instructions.slice(0, 80)}`,
      );
  }
}

function faithfulDraft(prompt: Prompt) {
  const all = faithfulSentences(prompt);
  const paragraph = (from: number) =>
    all.length > from ? [{ type: "paragraph", columns: [], sentences: all.slice(from, from + 2) }] : [];
  const content: Record<string, unknown[]> = {
    summary: all.slice(0, 1),
    findings: all.slice(1, 4),
    context: paragraph(4),
    analysis: paragraph(6),
  };
  return Object.fromEntries(prompt.sections.map((key) => [key, content[key] ?? []]));
}
