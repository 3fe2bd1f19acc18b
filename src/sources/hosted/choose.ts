import { createAntigravity } from "./antigravity.ts";
import { createOpenAiAgent } from "./openai.ts";
import type { HostedAgent, HostedConfig } from "./types.ts";

export function createHostedAgent(config: HostedConfig): HostedAgent {
  return config.name === "openai" ? createOpenAiAgent(config) : createAntigravity(config);
}
