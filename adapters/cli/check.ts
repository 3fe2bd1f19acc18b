import { decodeBuffer } from "encoding-sniffer";
import { z } from "zod";
import { modelServerOf, runSettingsOf } from "../../src/app/configs.ts";
import { secretsOf } from "../../src/app/settings.ts";
import { createModels } from "../../src/models/models.ts";
import { unpricedNotice } from "../../src/models/prices.ts";
import { checkAgainstSources, ClaimToCheck } from "../../src/research/write/check-claims.ts";
import { FootnoteError } from "../../src/support/errors.ts";
import { redactor } from "../../src/support/log.ts";
import { counted } from "../../src/support/text.ts";
import { localSettings, naming, readLocalFile } from "./local.ts";
import { EXIT, print, printJson, remark, type ExitStatus } from "./terminal.ts";

const MAX_CLAIMS_BYTES = 100 * 2 ** 20;
const Line = ClaimToCheck.extend({ id: z.union([z.string(), z.number()]) });
const FORM =
  'each line must be like {"id": "1", "claim": "…", "sources": ["…"]}, and may add "question": "…" and "formulas": ["…"]';

/** A claim that fails is a result and not a fault, so the status is 0 either way. */
export async function check(path: string, { json }: { json?: boolean }): Promise<ExitStatus> {
  const settings = localSettings();
  const lines = await readClaims(path);
  const server = modelServerOf(settings);
  const deps = {
    models: server && createModels(server),
    settings: runSettingsOf(settings),
    signal: new AbortController().signal,
  };

  const unpriced = await unpricedNotice(deps.settings.models);
  if (unpriced) remark(unpriced);

  let held = 0;
  try {
    for (const { id, ...claim } of lines) {
      const { supported, problems, doubts } = await checkAgainstSources(claim, deps);
      held += Number(supported);
      if (json) printJson({ id, supported, problems, doubts });
      else print(`${id}: ${supported ? "supported" : `not supported. ${problems.join(" ")}`}`);
      if (!json && supported && doubts) remark(`${id}: in doubt. ${doubts.join(" ")}`);
    }
  } catch (error) {
    throw error instanceof FootnoteError
      ? new FootnoteError(error.code, redactor(secretsOf(settings))(error.message))
      : error;
  } finally {
    await deps.models?.close();
  }
  remark(
    `${held} of ${counted(lines.length, "claim")} held${server ? "" : ", by the checks in code alone: no model is set to judge meaning"}.`,
  );
  return EXIT.done;
}

/** The whole file is validated first, so that a slip in its last line does not waste a model's work on the others. */
async function readClaims(path: string): Promise<z.infer<typeof Line>[]> {
  const { bytes } = await readLocalFile(path, MAX_CLAIMS_BYTES).catch(naming(path));
  const lines = decodeBuffer(Buffer.from(bytes), { defaultEncoding: "utf-8", maxBytes: 4 })
    .split(/\r\n?|\n/)
    .flatMap((text, index) => {
      if (!text.trim()) return [];
      try {
        return [Line.parse(JSON.parse(text))];
      } catch (error) {
        const fault =
          error instanceof z.ZodError
            ? `has no usable "${String(error.issues[0]?.path[0] ?? "claim")}"`
            : "is not JSON";
        throw new FootnoteError("invalid", `Line ${index + 1} of ${path} ${fault}: ${FORM}.`);
      }
    });
  if (lines.length === 0) throw new FootnoteError("invalid", `${path} holds no claims: ${FORM}.`);
  return lines;
}
