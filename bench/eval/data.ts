import { readFile } from "node:fs/promises";
import { z } from "zod";
import { FootnoteError, messageOf } from "../../src/support/errors.ts";

/** Every line of a JSON Lines file, checked against `schema`. Blank lines are skipped. */
export async function readJsonLines<T>(path: string, schema: z.ZodType<T>): Promise<T[]> {
  const bytes = await readFile(path).catch((cause: unknown) => {
    throw new FootnoteError("invalid", `Cannot read ${path}: check the data folder. ${messageOf(cause)}`, { cause });
  });
  const lines = new TextDecoder().decode(bytes).split("\n");
  return lines.flatMap((line, index) => {
    if (!line.trim()) return [];
    try {
      return [schema.parse(JSON.parse(line))];
    } catch (cause) {
      const reason = cause instanceof z.ZodError ? z.prettifyError(cause) : messageOf(cause);
      throw new FootnoteError("invalid", `Line ${index + 1} of ${path} cannot be used: ${reason}`, { cause });
    }
  });
}
