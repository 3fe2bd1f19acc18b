import { createHash } from "node:crypto";
import { lazy } from "../support/async.ts";
import { loadPrices } from "./prices.ts";
import { ModelProfiles, type ModelMemory } from "./profiles.ts";
import { ROLES, type Models, type ModelServer, type Role } from "./types.ts";

/** The Agents SDK takes most of a second to import, so it is loaded when first needed. */
export function createModels(server: ModelServer, memory?: ModelMemory): Models {
  const profiles = new ModelProfiles(server, memory);
  let loaded: Pick<Models, "close"> | undefined;
  const load = lazy(async () => {
    const { connectAgents } = await import("./agents.ts");
    const agents = connectAgents(server, profiles, traceIdOf);
    loaded = agents;
    return agents;
  });
  return {
    server,
    profiles,
    ask: async (agent, input, call) => (await load()).ask(agent, input, call),
    act: async (agent, input, call) => (await load()).act(agent, input, call),
    async warm() {
      await Promise.all([load(), loadPrices()]);
    },
    close: async () => loaded?.close(),
  };
}

/** The context's size for each role whose model's is known by now. */
export async function contextSizes(
  models: Models | null,
  byRole: Record<Role, string> | null,
): Promise<Partial<Record<Role, number>>> {
  if (!models || !byRole) return {};
  const { profiles } = models;
  const sizes = await Promise.all(
    ROLES.map(async (role) => [role, await profiles.contextTokens(byRole[role])] as const),
  );
  return Object.fromEntries(sizes.filter(([, tokens]) => tokens !== null));
}

export function openaiTraceUrl(server: ModelServer, runId: string): string | null {
  return server.exportTraces ? `https://platform.openai.com/logs/trace?trace_id=${traceIdOf(runId)}` : null;
}

/** Derived from the run, so that a run which moves to another process goes on in the same trace. */
function traceIdOf(runId: string): string {
  return `trace_${createHash("sha256").update(runId).digest("hex").slice(0, 32)}`;
}
