import { estimateTokens, priceOf } from "../../models/prices.ts";
import {
  UnusableOutput,
  type Actor,
  type AgentSpec,
  type Answerer,
  type Call,
  type Completion,
  type Meter,
  type Models,
} from "../../models/types.ts";
import { FootnoteError } from "../../support/errors.ts";
import type { Phase } from "./budget.ts";
import type { RunContext } from "./context.ts";
import { fitPrompt, inputRoom, type PromptBuilder } from "./fit-prompt.ts";
import { paidStep, type PaidContext } from "./paid-step.ts";

export type AgentContext = PaidContext & Pick<RunContext, "runId" | "models" | "settings">;

const REMINDER = "\n\nYour last reply could not be read. Reply with the JSON object alone.";
const ANSWER_AFTER_CUT_OFF = 3;
/** An overflow is turned down unbilled, or cut by a local server, so it may be met several times. */
const MOST_OVERFLOWS = 4;
/** The share of a prompt that is kept after an overflow which told nothing new about the context's size. */
const KEPT_AFTER_OVERFLOW = 0.4;
const MOST_THINKING_TOKENS = 24_000;
/** What one call may spend on thought, of the run's limits. It is set aside, so more would crowd out other calls. */
const THINKING_SHARE = 0.2;

/**
 * Asks an agent with a prompt that fits its model. A malformed reply and a cut-off one each get one more try, and an
 * overflow gets a smaller prompt. Rejects with a `FootnoteError`.
 */
export async function askAgent<T>(
  run: AgentContext,
  name: string,
  phase: Phase,
  agent: Answerer<T>,
  prompt: PromptBuilder,
): Promise<T> {
  const { models, model } = modelFor(run, agent);
  const failed: UnusableOutput[] = [];
  const met = (flaw: UnusableOutput["flaw"]): UnusableOutput[] => failed.filter((error) => error.flaw === flaw);
  let contextTokens = run.settings.contextTokens?.[agent.role];
  let input = await fitPrompt(run, prompt, inputRoom(agent, contextTokens));
  for (;;) {
    const step = failed.length === 0 ? name : `${name}, try ${failed.length + 1}`;
    const limit = await outputLimit(run, agent, met("cut_off")[0]?.completion);
    const meter: Meter = (request, send) => paidCall(run, { step, phase, agent, limit }, request, send);
    try {
      return await models.ask(agent, input + (met("malformed").length > 0 ? REMINDER : ""), callOf(run, model, meter));
    } catch (error) {
      if (!(error instanceof UnusableOutput)) throw error;
      failed.push(error);
      const { flaw, completion } = error;
      if (flaw === "filtered" || met(flaw).length > (flaw === "overflow" ? MOST_OVERFLOWS : 1)) throw error;
      if (flaw === "cut_off" && (await thoughtItsFill(run, model, completion))) throw error;
      if (flaw !== "overflow") continue;

      const isNews = (completion?.contextTokens ?? Infinity) < (contextTokens ?? Infinity);
      if (isNews) contextTokens = completion?.contextTokens;
      const room = isNews ? inputRoom(agent, contextTokens) : estimateTokens(input) * KEPT_AFTER_OVERFLOW;
      const smaller = await fitPrompt(run, prompt, room);
      // With news of the context's size, the same prompt may yet fit, because its output limit is lowered.
      if (!isNews && smaller.length >= input.length) throw error;
      input = smaller;
    }
  }
}

/** Lets an agent work through its tools. Each turn is a paid call, made once more if thinking used up its room. */
export function runToolAgent(run: AgentContext, name: string, agent: Actor, input: string): Promise<void> {
  const { models, model } = modelFor(run, agent);
  let turns = 0;
  const meter: Meter = async (request, send) => {
    turns += 1;
    const attempt = async (step: string, cutOff?: Completion): Promise<Completion> =>
      paidCall(run, { step, phase: "gathering", agent, limit: await outputLimit(run, agent, cutOff) }, request, send);
    const step = turns === 1 ? name : `${name}, turn ${turns}`;
    const reply = await attempt(step);
    const needsRoom = reply.flaw === "cut_off" && reply.thoughtTokens && !(await thoughtItsFill(run, model, reply));
    return needsRoom ? attempt(`${step}, try 2`, reply) : reply;
  };
  return models.act(agent, input, callOf(run, model, meter));
}

function modelFor({ models, settings }: AgentContext, { role }: AgentSpec): { models: Models; model: string } {
  if (!models || !settings.models)
    throw new FootnoteError("invalid", "This needs a model: set OPENAI_API_KEY or OPENAI_BASE_URL.");
  return { models, model: settings.models[role] };
}

function callOf({ runId, budget }: AgentContext, model: string, meter: Meter): Call {
  return { runId, model, meter, onWait: (since) => budget.waited(since) };
}

/** Room for the answer and for the model's thoughts. After a cut-off reply, both are as large as they may be. */
async function outputLimit(run: AgentContext, agent: AgentSpec, cutOff?: Completion): Promise<number> {
  const { models, model } = modelFor(run, agent);
  const most = await mostThinking(run, model);
  const thinking = cutOff?.thoughtTokens ? most : Math.min(most, await models.profiles.thinkingTokens(model));
  return agent.maxOutputTokens * (cutOff ? ANSWER_AFTER_CUT_OFF : 1) + thinking;
}

async function mostThinking({ settings: { limits } }: AgentContext, model: string): Promise<number> {
  const priceOfMost = (await priceOf(model, { inputTokens: 0, outputTokens: MOST_THINKING_TOKENS })) ?? 0;
  const affordable = Math.min(limits.tokens, (MOST_THINKING_TOKENS * limits.usd) / priceOfMost);
  return Math.round(Math.min(MOST_THINKING_TOKENS, affordable * THINKING_SHARE));
}

/** Whether the model has already had all the room to think that it can get. */
async function thoughtItsFill(run: AgentContext, model: string, completion?: Completion): Promise<boolean> {
  return (completion?.thoughtTokens ?? 0) >= (await mostThinking(run, model));
}

async function paidCall(
  run: AgentContext,
  { step, phase, agent, limit }: { step: string; phase: Phase; agent: AgentSpec; limit: number },
  ...[request, send]: Parameters<Meter>
): Promise<Completion> {
  const { model } = modelFor(run, agent);
  const most = { inputTokens: estimateTokens(request.instructions + request.input), outputTokens: limit };
  try {
    return await paidStep(run, {
      name: step,
      // A model that was down while evidence was gathered gets another chance to write.
      service: `model ${model}, ${phase}`,
      phase,
      charge: { usd: (await priceOf(model, most)) ?? 0, tokens: most.inputTokens + most.outputTokens },
      send: (signal) => send(signal, limit),
      event: (reply, { startedAt, ms, error }) => ({
        type: "model",
        agent: agent.name,
        model,
        inputTokens: reply?.inputTokens ?? 0,
        outputTokens: reply?.outputTokens ?? 0,
        costUsd: reply ? reply.costUsd : 0,
        exchange: { ...request, output: reply?.text ?? "" },
        startedAt: startedAt + (reply?.waitedMs ?? 0),
        ms: ms - (reply?.waitedMs ?? 0),
        error: reply?.flaw ? new UnusableOutput(reply.flaw, reply).message : error,
      }),
    });
  } catch (error) {
    if (error instanceof FootnoteError && ["key_rejected", "invalid"].includes(error.code)) run.budget.closedBy = error;
    throw error;
  }
}
