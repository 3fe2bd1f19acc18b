import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { z } from "zod";
import { textOf } from "../../src/evidence/document.ts";
import { createParser } from "../../src/sources/readers/pool/parser.ts";
import { FootnoteError } from "../../src/support/errors.ts";
import { readJsonLines } from "./data.ts";
import type { Row } from "./rows.ts";

/** Strings that the text of a file must and must not hold. Lines without them are cases for whole runs. */
const Case = z.object({
  file: z.string().optional(),
  has: z.array(z.string()).optional(),
  lacks: z.array(z.string()).default([]),
});

/** Model-labelled cases for test files of other readers: Docling, Unstructured, MarkItDown and the like. */
const PUBLIC_FILES = fileURLToPath(new URL("public-files.jsonl", import.meta.url));

/** Reads the files that a folder's `cases.jsonl` names. A folder without one is taken to hold the public files. */
export async function evaluateFiles(folder: string): Promise<Row[]> {
  const own = join(folder, "cases.jsonl");
  const cases = await readJsonLines(existsSync(own) ? own : PUBLIC_FILES, Case);
  const parser = createParser({ processes: 1 });
  const faults: Row[] = [];
  let count = 0;
  try {
    for (const { file, has, lacks } of cases) {
      if (!file || !has) continue;
      count += 1;
      try {
        const bytes = await readFile(join(folder, file)).catch((cause: unknown) => {
          throw new FootnoteError("invalid", "not in the folder", { cause });
        });
        const text = `${textOf(await parser.parse({ bytes, url: `file:${file}`, contentType: null }))}\n`;
        const wrong = [...has.filter((each) => !text.includes(each)), ...lacks.filter((each) => text.includes(each))];
        if (wrong.length > 0) faults.push({ measure: `Misread: ${file}`, value: JSON.stringify(wrong) });
      } catch (error) {
        if (!(error instanceof FootnoteError)) throw error;
        faults.push({ measure: `Not read: ${file}`, value: error.message });
      }
    }
  } finally {
    await parser.close();
  }
  return [{ measure: `Files in ${folder} read rightly`, value: `${count - faults.length} of ${count}` }, ...faults];
}
