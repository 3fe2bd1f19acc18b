import { modelServerOf, runSettingsOf } from "../../../src/app/configs.ts";
import type { Settings } from "../../../src/app/settings.ts";
import { createModels } from "../../../src/models/models.ts";
import { unpricedNotice } from "../../../src/models/prices.ts";
import { ROLES, type Models, type Role } from "../../../src/models/types.ts";
import { trialPrompt } from "../../../src/research/agents/access-check.ts";
import { checker } from "../../../src/research/agents/checker.ts";
import { askAgent } from "../../../src/research/runtime/call-agent.ts";
import type { RunSettings } from "../../../src/research/runtime/context.ts";
import { evidenceRoom } from "../../../src/research/runtime/fit-prompt.ts";
import { standaloneContext } from "../../../src/research/runtime/standalone.ts";
import { FootnoteError, messageOf } from "../../../src/support/errors.ts";
import { fault, fine, note, type Finding } from "./findings.ts";

/** The analyst's instructions and reply, in characters. The trial's passages stand in for them too. */
const ANALYST_CHARS = 8000;

/** One paid call of full size for each model in use, by the same path as a run's. */
export async function checkModels(settings: Settings): Promise<Finding[]> {
  const [server, runSettings] = [modelServerOf(settings), runSettingsOf(settings)];
  const byRole = runSettings.models;
  if (!server || !byRole)
    return [note("No model is set (OPENAI_API_KEY or OPENAI_BASE_URL), so briefs will quote their sources.")];
  const models = createModels({ ...server, exportTraces: false });
  const findings: Finding[] = [];
  try {
    for (const model of new Set(Object.values(byRole))) {
      const roles = ROLES.filter((role) => byRole[role] === model);
      const name = roles.length === ROLES.length ? model : `${model} (${roles.join(", ")})`;
      try {
        findings.push(...(await tryModel(models, runSettings, { model, name, role: roles[0] ?? "checker" })));
      } catch (error) {
        // The key and the server are the same for every role, so their fault is said once.
        if (error instanceof FootnoteError && ["key_rejected", "unavailable"].includes(error.code))
          return [...findings, fault(error.message)];
        const own = model === settings.OPENAI_MODEL ? [] : roles.map((role) => `FOOTNOTE_${role.toUpperCase()}_MODEL`);
        findings.push(fault(`${name}: ${messageOf(error)}${own.length > 0 ? ` It is set by ${own.join(", ")}.` : ""}`));
      }
    }
  } finally {
    await models.close();
  }
  const unpriced = await unpricedNotice(byRole);
  return unpriced ? [...findings, note(unpriced)] : findings;
}

async function tryModel(
  models: Models,
  settings: RunSettings,
  { model, name, role }: { model: string; name: string; role: Role },
): Promise<Finding[]> {
  const run = await standaloneContext(models, settings, new AbortController().signal);
  const prompt = (room: number): string => trialPrompt((settings.evidenceChars + ANALYST_CHARS) * room);
  await askAgent(run, "trial", "writing", { ...checker(1), role }, prompt);

  const findings = [fine(`${name} answers with structured output.`)];
  if (models.server.effort === null && (await models.profiles.thinkingTokens(model)) > 0)
    findings.push(
      note(`${name} thinks before it answers, which takes time and tokens: FOOTNOTE_REASONING_EFFORT sets how much.`),
    );
  const tokens = await models.profiles.contextTokens(model);
  if (tokens === null) return findings;
  const room = evidenceRoom({ settings: { ...settings, contextTokens: { [role]: tokens } } }, role);
  const size = `${name} has a context of about ${tokens} tokens, with room for ${room} of the ${settings.evidenceChars} characters in FOOTNOTE_EVIDENCE_CHARS`;
  if (tokens !== run.settings.contextTokens?.[role]) {
    const fix =
      "raise it on the server (OLLAMA_CONTEXT_LENGTH for Ollama), or give its size in FOOTNOTE_MODEL_CONTEXT_TOKENS";
    return [...findings, fault(`${size}: ${fix}.`)];
  }
  return room < settings.evidenceChars ? [...findings, note(`${size}.`)] : findings;
}
