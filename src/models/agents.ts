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
  type ModelSettings,
} from "@openai/agents";
import { z } from "zod";
import { repair, shapeOf } from "./repair.ts";
import { createTransport } from "./transport.ts";
import { UnusableOutput, type AgentSpec, type Call, type Completion, type Models, type ModelServer } from "./types.ts";

/** Footnote's agents as Agents SDK agents, with each request that they make passed through the call's meter. */
export function connectAgents(
  server: ModelServer,
  traceIdOf: (runId: string) => string,
): Pick<Models, "ask" | "act" | "close"> {
  const send = createTransport(server);
  // Importing the SDK registers an exporter to OpenAI whatever the base URL, so it is always replaced.
  const exporter = server.exportTraces ? traceExporter(server) : null;
  setTraceProcessors(exporter ? [exporter] : []);

  function runnerFor(call: Call, accept: (completion: Completion) => void): Runner {
    const model: Model = {
      async getResponse(request) {
        const shown = { instructions: request.systemInstructions ?? "", input: inputText(request.input) };
        const completion = await call.meter(shown, (signal) => send(call.model, { ...request, signal }));
        accept(completion);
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
      const runner = runnerFor(call, (completion) => {
        if (completion.flaw) throw new UnusableOutput(completion.flaw);
        text = completion.text;
      });
      // Other servers may ignore the schema, or enforce it without showing it to the model.
      const form =
        server.api === "chat"
          ? `\n\nReply with one JSON object on one line and nothing else, in this form:\n${shapeOf(spec.output)}`
          : "";
      const agent = new Agent({
        ...basics(spec, call),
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
      const runner = runnerFor(call, ({ flaw }) => {
        if (flaw) throw new UnusableOutput(flaw);
      });
      try {
        await runner.run(new Agent({ ...basics(spec, call), tools }), input, { maxTurns: spec.maxTurns });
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
): { name: string; instructions: string; model: string; modelSettings: ModelSettings } {
  const modelSettings = { ...getDefaultModelSettings(call.model), maxTokens: spec.maxOutputTokens };
  return { name: spec.name, instructions: spec.instructions, model: call.model, modelSettings };
}

function isModelFault(error: unknown): boolean {
  return [ModelBehaviorError, ModelRefusalError, MaxTurnsExceededError].some((kind) => error instanceof kind);
}

function inputText(input: string | readonly object[]): string {
  if (typeof input === "string") return input;
  return input
    .map((item) => ("content" in item && typeof item.content === "string" ? item.content : JSON.stringify(item)))
    .join("\n");
}

function traceExporter({ apiKey, baseUrl }: ModelServer): BatchTraceProcessor {
  const endpoint = `${baseUrl ?? "https://api.openai.com/v1"}/traces/ingest`;
  return new BatchTraceProcessor(new OpenAITracingExporter({ apiKey: apiKey ?? undefined, endpoint, maxRetries: 1 }));
}
