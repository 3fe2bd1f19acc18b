import { z } from "zod";
import { FootnoteError } from "../support/errors.ts";
import type { ModelProfiles } from "./profiles.ts";

export const ROLES = ["planner", "searcher", "judge", "analyst", "checker"] as const;
export type Role = (typeof ROLES)[number];

export const EFFORTS = ["none", "minimal", "low", "medium", "high", "xhigh", "max"] as const;
export const OPENAI_URL = "https://api.openai.com/v1";

export interface ModelServer {
  apiKey: string | null;
  /** Null for OpenAI's own. */
  baseUrl: string | null;
  /** Whether it is on this machine or a private network. */
  isLocal: boolean;
  api: "responses" | "chat";
  /** How long a call may take once its turn has come. */
  timeoutMs: number;
  /** The most calls in flight. */
  concurrency: number;
  /** The context's size as the host stated it. */
  contextTokens: number | null;
  /** Null for the least that the Agents SDK knows the model to take, or else the server's default. */
  effort: (typeof EFFORTS)[number] | null;
  /** Whether spans go to OpenAI's trace viewer, and OpenAI may store the calls. Never for anybody else's model. */
  exportTraces: boolean;
}

export interface AgentSpec {
  /** Shown in the trace. */
  name: string;
  role: Role;
  instructions: string;
  /** For the answer alone. A model that thinks gets more. */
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
  /** `cut_off` ran into its output limit; `overflow` had a prompt that was turned down or cut; `filtered` was blocked. */
  flaw: "cut_off" | "overflow" | "filtered" | null;
  inputTokens: number;
  outputTokens: number;
  costUsd: number | null;
  /** The part of the output that was reasoning. */
  thoughtTokens?: number;
  /** With an overflow, the context's size if it is known. */
  contextTokens?: number;
  /** The time that the call waited for its turn. */
  waitedMs?: number;
}

/** Every request passes through one of these, which may send it, refuse it, or give the reply that it stored earlier. */
export type Meter = (
  request: { instructions: string; input: string },
  send: (signal: AbortSignal, maxOutputTokens: number) => Promise<Completion>,
) => Promise<Completion>;

export interface Call {
  runId: string;
  model: string;
  meter: Meter;
  /** Called when another run's call has held this one up, from `since` until now. */
  onWait(since: number): void;
}

export interface Models {
  readonly server: ModelServer;
  readonly profiles: ModelProfiles;
  /** One request. Rejects with `UnusableOutput`, or with what the meter threw. */
  ask<T>(agent: Answerer<T>, input: string, call: Call): Promise<T>;
  /** One request for each turn, until the agent stops or its turns are used up. */
  act(agent: Actor, input: string, call: Call): Promise<void>;
  /** Loads the SDK ahead of the first call. */
  warm(): Promise<void>;
  /** Sends the spans that are still waiting. */
  close(): Promise<void>;
}

export const FILTER_ADVICE = "reword the question, or use a model or a filter that allows the subject.";

type Flaw = NonNullable<Completion["flaw"]> | "malformed";

export class UnusableOutput extends FootnoteError {
  readonly flaw: Flaw;
  readonly completion: Completion | undefined;

  constructor(flaw: Flaw, completion?: Completion) {
    super("unusable", describe(flaw, completion));
    this.flaw = flaw;
    this.completion = completion;
  }
}

function describe(flaw: Flaw, { thoughtTokens, contextTokens }: Partial<Completion> = {}): string {
  switch (flaw) {
    case "malformed":
      return "The model's reply was not in the form asked for: choose a stronger model with OPENAI_MODEL.";
    case "filtered":
      return `The model declined, or its content filter blocked the reply: ${FILTER_ADVICE}`;
    case "cut_off":
      return thoughtTokens
        ? `The model's reply was cut off after ${thoughtTokens} tokens of thought: lower FOOTNOTE_REASONING_EFFORT.`
        : "The model's reply was cut off: raise the server's context size, or choose another model with OPENAI_MODEL.";
    case "overflow":
      return `The prompt does not fit the model's context window${contextTokens ? ` of about ${contextTokens} tokens` : ""}: raise it on the server (OLLAMA_CONTEXT_LENGTH for Ollama), and give its size in FOOTNOTE_MODEL_CONTEXT_TOKENS.`;
  }
}
