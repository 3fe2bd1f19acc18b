import { estimateTokens, priceOf } from "../../models/prices.ts";
import {
  UnusableOutput,
  type Actor,
  type AgentSpec,
  type Answerer,
  type Call,
  type Models,
} from "../../models/types.ts";
import { FootnoteError } from "../../support/errors.ts";
import type { Phase } from "./budget.ts";
import type { RunContext } from "./context.ts";
import { paidStep, type PaidContext } from "./paid-step.ts";

export type AgentContext = PaidContext & Pick<RunContext, "runId" | "models" | "settings">;

/** Builds a prompt. `room` is 1 at first, and less once the full prompt has overflowed the model's context window. */
export type PromptBuilder = (room: number) => string;

const ROOM_AFTER_OVERFLOW = 0.35;
/** Models that think aloud need far more room than their answer takes. */
const OUTPUT_AFTER_CUT_OFF = 3;
const REMINDER = "\n\nYour last reply could not be read. Reply with the JSON object alone.";

/** Asks an agent, with one more try for each way in which its reply can be unusable. Rejects with a `FootnoteError`. */
export async function askAgent<T>(
  run: AgentContext,
  name: string,
  phase: Phase,
  agent: Answerer<T>,
  prompt: PromptBuilder,
): Promise<T> {
  const flaws = new Set<UnusableOutput["flaw"]>();
  for (;;) {
    const spec = flaws.has("cut_off")
      ? { ...agent, maxOutputTokens: agent.maxOutputTokens * OUTPUT_AFTER_CUT_OFF }
      : agent;
    const input = prompt(flaws.has("overflow") ? ROOM_AFTER_OVERFLOW : 1) + (flaws.has("malformed") ? REMINDER : "");
    const { models, call } = metered(run, flaws.size === 0 ? name : `${name}, try ${flaws.size + 1}`, phase, spec);
    try {
      return await models.ask(spec, input, call);
    } catch (error) {
      if (!(error instanceof UnusableOutput) || flaws.has(error.flaw)) throw error;
      flaws.add(error.flaw);
    }
  }
}

/** Lets an agent work through its tools. Each of its turns is a paid call. */
export function runToolAgent(run: AgentContext, name: string, agent: Actor, input: string): Promise<void> {
  const { models, call } = metered(run, name, "gathering", agent);
  return models.act(agent, input, call);
}

function metered(run: AgentContext, name: string, phase: Phase, agent: AgentSpec): { models: Models; call: Call } {
  const { models, settings, runId } = run;
  if (!models || !settings.models)
    throw new FootnoteError("invalid", "This needs a model: set OPENAI_API_KEY or OPENAI_BASE_URL.");
  const model = settings.models[agent.role];
  let turns = 0;
  const meter: Call["meter"] = async (request, send) => {
    turns += 1;
    const most = {
      inputTokens: estimateTokens(request.instructions + request.input),
      outputTokens: agent.maxOutputTokens,
    };
    return paidStep(run, {
      name: turns === 1 ? name : `${name}, turn ${turns}`,
      // A model that was down while evidence was gathered gets another chance to write.
      service: `model ${model}, ${phase}`,
      phase,
      charge: { usd: (await priceOf(model, most)) ?? 0, tokens: most.inputTokens + most.outputTokens },
      send,
      event: (reply, call) => ({
        type: "model",
        agent: agent.name,
        model,
        inputTokens: reply?.inputTokens ?? 0,
        outputTokens: reply?.outputTokens ?? 0,
        costUsd: reply ? reply.costUsd : 0,
        exchange: { ...request, output: reply?.text ?? "" },
        ...call,
        error: reply?.flaw ? new UnusableOutput(reply.flaw).message : call.error,
      }),
    }).catch((error: unknown) => {
      if (error instanceof FootnoteError && ["key_rejected", "invalid"].includes(error.code))
        run.budget.closedBy = error;
      throw error;
    });
  };
  return { models, call: { runId, model, meter } };
}
