import { z } from "zod";
import { FootnoteError, messageOf } from "../support/errors.ts";

/**
 * Reads JSON that this or any earlier release stored. Values carry no version and are never rewritten: the schema
 * upgrades them on each load, with a default for a new field or a `preprocess` for a changed one. So a schema must
 * leave a value that is already in today's form as it is. `what` names the value in an error, such as "brief".
 */
export function parseStored<T>(schema: z.ZodType<T>, json: string, what: string): T {
  try {
    return schema.parse(JSON.parse(json));
  } catch (error) {
    const [issue] = error instanceof z.ZodError ? error.issues : [];
    const fault = issue ? `${issue.path.join(".")}: ${issue.message}` : messageOf(error);
    throw new FootnoteError(
      "unusable",
      `A stored ${what} cannot be read (${fault}): upgrade Footnote if a newer one wrote it, or restore a backup.`,
      { cause: error },
    );
  }
}
