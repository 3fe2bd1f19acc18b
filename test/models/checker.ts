import { onTestFinished } from "vitest";
import { modelServerOf, runSettingsOf } from "../../src/app/configs.ts";
import { parseSettings } from "../../src/app/settings.ts";
import { createModels } from "../../src/models/models.ts";
import { checker } from "../../src/research/agents/checker.ts";
import { askAgent } from "../../src/research/runtime/call-agent.ts";
import type { PromptBuilder } from "../../src/research/runtime/fit-prompt.ts";
import { standaloneContext } from "../../src/research/runtime/standalone.ts";
import { checkAgainstSources } from "../../src/research/write/check-claims.ts";
import { startModel, type ModelOptions } from "../stand-ins/model.ts";

/** The checker on a model stand-in, with no run around it: the shortest way to make a real call. */
export async function testChecker(options: ModelOptions = {}, env: Record<string, string> = {}) {
  const model = await startModel(options);
  onTestFinished(() => model.close());
  const given = parseSettings({ ...model.env, ...env });
  const deps = {
    models: createModels(modelServerOf(given)!),
    settings: runSettingsOf(given),
    signal: new AbortController().signal,
  };
  const context = (signal = deps.signal) => standaloneContext(deps.models, deps.settings, signal);
  return {
    model,
    context,
    ask: async (prompt: PromptBuilder = () => "Nothing to check.", run = context()) =>
      askAgent(await run, "check", "writing", checker(1), prompt),
    check: (claim = "The bridge opened in May.", sources = [claim]) => checkAgainstSources({ claim, sources }, deps),
  };
}
