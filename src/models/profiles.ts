import { z } from "zod";
import { DAY_MS } from "../support/time.ts";
import { listedContext } from "./prices.ts";
import type { ModelServer } from "./types.ts";

/** Where what is learnt about a model outlives the process. */
export interface ModelMemory {
  get(key: string): Promise<unknown>;
  set(key: string, value: unknown, ttlMs: number): Promise<unknown>;
}

/** The room that a model gets once it is known to think, until it shows that it needs more. */
export const FIRST_THINKING_TOKENS = 6000;
const REMEMBER_THINKING_MS = 30 * DAY_MS;
/** A host who is told that the context is small will raise it, so its size is learnt afresh after this long. */
const REMEMBER_CONTEXT_MS = 3_600_000;

/** What is known of each model at one server: from the settings, from the price list and from its replies. */
export class ModelProfiles {
  /** Models whose last request failed on the key, the credit or the model's name. */
  readonly refusing = new Set<string>();
  private readonly server: ModelServer;
  private readonly memory: ModelMemory | undefined;
  private readonly thinking = new Map<string, number>();
  private readonly contexts = new Map<string, { tokens: number; until: number }>();

  constructor(server: ModelServer, memory?: ModelMemory) {
    this.server = server;
    this.memory = memory;
  }

  /** The output tokens to allow on top of the answer's. */
  async thinkingTokens(model: string): Promise<number> {
    const { effort } = this.server;
    // Failing to remember costs one cut-off call, which is no reason to fail this one.
    const stored = await this.memory?.get(this.thinkingKey(model)).catch(() => undefined);
    const asked = effort && effort !== "none" ? FIRST_THINKING_TOKENS : 0;
    return Math.max(z.int().catch(0).parse(stored), this.thinking.get(model) ?? 0, asked);
  }

  /** Keeps room for twice the longest thought so far. */
  async sawThinking(model: string, thoughtTokens: number): Promise<void> {
    const room = Math.max(FIRST_THINKING_TOKENS, 2 * thoughtTokens);
    if (room <= (await this.thinkingTokens(model))) return;
    this.thinking.set(model, room);
    await this.memory?.set(this.thinkingKey(model), room, REMEMBER_THINKING_MS).catch(() => undefined);
  }

  /** Null while it is unknown. A local server may run any model with any context, so the list says nothing of it. */
  async contextTokens(model: string): Promise<number | null> {
    const learnt = this.contexts.get(model);
    const stated = this.server.contextTokens ?? (this.server.isLocal ? null : await listedContext(model));
    return learnt && learnt.until > Date.now() ? Math.min(learnt.tokens, stated ?? Infinity) : stated;
  }

  sawContext(model: string, tokens: number): void {
    this.contexts.set(model, { tokens, until: Date.now() + REMEMBER_CONTEXT_MS });
  }

  private thinkingKey(model: string): string {
    const { baseUrl, effort } = this.server;
    return `thinking:${baseUrl ? new URL(baseUrl).host : "openai"}:${model}:${effort ?? "default"}`;
  }
}
