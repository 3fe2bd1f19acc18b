import { z } from "zod";
import { FootnoteError } from "../support/errors.ts";

export const ROLES = ["planner", "searcher", "judge", "analyst", "checker"] as const;
export type Role = (typeof ROLES)[number];

export interface ModelServer {
  apiKey: string | null;
  /** Null for OpenAI's own. */
  baseUrl: string | null;
  api: "responses" | "chat";
  timeoutMs: number;
  /** Whether spans go to OpenAI's trace viewer. Never for anybody else's model. */
  exportTraces: boolean;
}

export interface AgentSpec {
  /** Shown in the trace. */
  name: string;
  role: Role;
  instructions: string;
  maxOutputTokens: number;
}

/** An agent that answers in one turn, to a schema, and has no tools. */
export interface Answerer<T> extends AgentSpec {
  output: z.ZodType<T> & z.ZodObject;
  /** Makes what it can of a reply that holds no JSON at all. */
  fromProse?: (text: string) => T | null;
}

/**
 * A string in an agent's output. Servers that turn the schema into a grammar stop a rambling model at `maxChars`; a
 * longer string from any other is no reason to throw the reply away.
 */
export function upTo(maxChars: number): z.ZodString {
  return z.string().meta({ maxLength: maxChars });
}

export interface Tool {
  name: string;
  description: string;
  /** Each tool takes one string, which even small models get right. */
  parameter: string;
  run(argument: string): Promise<string>;
}

/** An agent that works through tools, and so has no output schema: local servers drop tool calls when given both. */
export interface Actor extends AgentSpec {
  tools: Tool[];
  maxTurns: number;
}

/** One reply from the server, as plain JSON. */
export interface Completion {
  items: unknown[];
  text: string;
  /** `cut_off` ran into its output limit; `overflow` was turned away, unbilled, as too long for the context window. */
  flaw: "cut_off" | "overflow" | null;
  inputTokens: number;
  outputTokens: number;
  costUsd: number | null;
}

/** Every request passes through one of these, which may send it, refuse it, or give the reply that it stored earlier. */
export type Meter = (
  request: { instructions: string; input: string },
  send: (signal: AbortSignal) => Promise<Completion>,
) => Promise<Completion>;

export interface Call {
  runId: string;
  model: string;
  meter: Meter;
}

export interface Models {
  readonly server: ModelServer;
  /** One request. Rejects with `UnusableOutput`, or with what the meter threw. */
  ask<T>(agent: Answerer<T>, input: string, call: Call): Promise<T>;
  /** One request for each turn, until the agent stops or its turns are used up. */
  act(agent: Actor, input: string, call: Call): Promise<void>;
  /** Loads the SDK ahead of the first call. */
  warm(): Promise<void>;
  /** Sends the spans that are still waiting. */
  close(): Promise<void>;
}

const FLAWS = {
  malformed: "The model's reply was not in the form asked for: choose a stronger model with OPENAI_MODEL.",
  cut_off: "The model's reply was cut off: raise the server's context size, or choose another model with OPENAI_MODEL.",
  overflow: "The evidence does not fit the model's context window: lower FOOTNOTE_EVIDENCE_CHARS.",
};

export class UnusableOutput extends FootnoteError {
  readonly flaw: keyof typeof FLAWS;

  constructor(flaw: keyof typeof FLAWS) {
    super("unusable", FLAWS[flaw]);
    this.flaw = flaw;
  }
}
