import { createHash } from "node:crypto";
import { lazy } from "../support/async.ts";
import { loadPrices } from "./prices.ts";
import type { Models, ModelServer } from "./types.ts";

/** The Agents SDK takes most of a second to import, so it is loaded when first needed. */
export function createModels(server: ModelServer): Models {
  let loaded: Pick<Models, "close"> | undefined;
  const load = lazy(async () => {
    const { connectAgents } = await import("./agents.ts");
    const agents = connectAgents(server, traceIdOf);
    loaded = agents;
    return agents;
  });
  return {
    server,
    ask: async (agent, input, call) => (await load()).ask(agent, input, call),
    act: async (agent, input, call) => (await load()).act(agent, input, call),
    async warm() {
      await Promise.all([load(), loadPrices()]);
    },
    close: async () => loaded?.close(),
  };
}

export function openaiTraceUrl(server: ModelServer, runId: string): string | null {
  return server.exportTraces ? `https://platform.openai.com/logs/trace?trace_id=${traceIdOf(runId)}` : null;
}

/** Derived from the run, so that a run which moves to another process goes on in the same trace. */
function traceIdOf(runId: string): string {
  return `trace_${createHash("sha256").update(runId).digest("hex").slice(0, 32)}`;
}
