import {
  Agent,
  BatchTraceProcessor,
  getDefaultModelSettings,
  MaxTurnsExceededError,
  ModelBehaviorError,
  ModelRefusalError,
  OpenAITracingExporter,
  Runner,
  setTraceProcessors,
  tool,
  ToolCallError,
  Usage,
  type AgentOutputItem,
  type Model,
  type ModelRequest,
  type ModelSettings,
} from "@openai/agents";
import { z } from "zod";
import { bareName } from "./prices.ts";
import type { ModelProfiles } from "./profiles.ts";
import { textOf } from "./read-reply.ts";
import { repair, shapeOf } from "./repair.ts";
import { createTransport } from "./transport.ts";
import { OPENAI_URL, UnusableOutput, type AgentSpec, type Call, type Models, type ModelServer } from "./types.ts";

/** Footnote's agents as Agents SDK agents, with each request that they make passed through the call's meter. */
export function connectAgents(
  server: ModelServer,
  profiles: ModelProfiles,
  traceIdOf: (runId: string) => string,
): Pick<Models, "ask" | "act" | "close"> {
  const send = createTransport(server, profiles);
  // Importing the SDK registers an exporter to OpenAI whatever the base URL, so it is always replaced.
  const exporter = server.exportTraces ? traceExporter(server) : null;
  setTraceProcessors(exporter ? [exporter] : []);

  function runnerFor(call: Call, onText?: (text: string) => void): Runner {
    const model: Model = {
      async getResponse(request) {
        const shown = { instructions: request.systemInstructions ?? "", input: inputText(request.input) };
        const prompt = `${shown.instructions}\n${shown.input}`;
        const completion = await call.meter(shown, (signal, maxOutputTokens) =>
          send({ ...call, request, prompt, signal, maxOutputTokens }),
        );
        if (completion.flaw) throw new UnusableOutput(completion.flaw, completion);
        onText?.(completion.text);
        const { inputTokens, outputTokens } = completion;
        return {
          output: completion.items as AgentOutputItem[],
          usage: new Usage({ requests: 1, inputTokens, outputTokens }),
        };
      },
      getStreamedResponse() {
        throw new Error("Footnote's agents do not stream.");
      },
    };
    return new Runner({
      modelProvider: { getModel: () => model },
      tracingDisabled: !exporter,
      workflowName: "Footnote",
      traceId: traceIdOf(call.runId),
    });
  }

  return {
    async ask(spec, input, call) {
      let text = "";
      const runner = runnerFor(call, (said) => (text = said));
      // Other servers may ignore the schema, or enforce it without showing it to the model.
      const form =
        server.api === "chat"
          ? `\n\nReply with one JSON object on one line and nothing else, in this form:\n${shapeOf(spec.output)}`
          : "";
      const agent = new Agent({
        ...basics(spec, call, server),
        instructions: spec.instructions + form,
        outputType: spec.output as z.ZodObject,
      });
      try {
        // With more turns allowed, the SDK answers an empty reply by paying for another.
        return spec.output.parse((await runner.run(agent, input, { maxTurns: 1 })).finalOutput);
      } catch (error) {
        if (!isModelFault(error)) throw error;
        const repaired = repair(text, spec);
        if (repaired === null) throw new UnusableOutput("malformed");
        return repaired;
      }
    },

    async act(spec, input, call) {
      const tools = spec.tools.map((given) =>
        tool({
          name: given.name,
          description: given.description,
          parameters: z.object({ [given.parameter]: z.string() }),
          execute: (values) => given.run(values[given.parameter] ?? ""),
          // By default the SDK would swallow a stop or a rejected key and show it to the model as text.
          errorFunction: null,
        }),
      );
      try {
        await runnerFor(call).run(new Agent({ ...basics(spec, call, server), tools }), input, {
          maxTurns: spec.maxTurns,
        });
      } catch (error) {
        const cause = error instanceof ToolCallError ? error.error : error;
        // An agent that runs out of turns or fumbles a call has simply finished: what its tools did stands.
        if (!isModelFault(cause)) throw cause;
      }
    },

    close: async () => exporter?.shutdown(),
  };
}

function basics(
  spec: AgentSpec,
  call: Call,
  { effort }: ModelServer,
): { name: string; instructions: string; model: string; modelSettings: ModelSettings } {
  const modelSettings = { ...getDefaultModelSettings(bareName(call.model)), ...(effort && { reasoning: { effort } }) };
  return { name: spec.name, instructions: spec.instructions, model: call.model, modelSettings };
}

function isModelFault(error: unknown): boolean {
  return [ModelBehaviorError, ModelRefusalError, MaxTurnsExceededError].some((kind) => error instanceof kind);
}

/** What the model reads of the conversation so far. Earlier thoughts are left out, as many servers leave them out. */
function inputText(input: ModelRequest["input"]): string {
  if (typeof input === "string") return input;
  return input.map(textOf).filter(Boolean).join("\n");
}

function traceExporter({ apiKey, baseUrl }: ModelServer): BatchTraceProcessor {
  const endpoint = `${baseUrl ?? OPENAI_URL}/traces/ingest`;
  return new BatchTraceProcessor(new OpenAITracingExporter({ apiKey: apiKey ?? undefined, endpoint, maxRetries: 1 }));
}
