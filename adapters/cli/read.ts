import { Keyv } from "keyv";
import pLimit from "p-limit";
import { readerConfigOf } from "../../src/app/configs.ts";
import { textOf, type Document } from "../../src/evidence/document.ts";
import { createReader } from "../../src/sources/reader.ts";
import { createParser } from "../../src/sources/readers/pool/parser.ts";
import { FootnoteError } from "../../src/support/errors.ts";
import { localSettings, readLocalFile } from "./local.ts";
import { EXIT, print, printError, printJson, remark, type ExitStatus } from "./terminal.ts";

const AT_ONCE = 4;

/** Prints each input in the order given. One that cannot be read does not stop the rest, but makes the status 1. */
export async function read(inputs: readonly string[], { json }: { json?: boolean }): Promise<ExitStatus> {
  const config = readerConfigOf(localSettings());
  const parser = createParser();
  const reader = createReader({ ...config, parser, cache: new Keyv(), cacheMs: 0 });
  const limited = pLimit(AT_ONCE);

  async function readOne(input: string): Promise<Document | FootnoteError> {
    try {
      if (!/^[a-z][a-z\d+.-]+:\/\//i.test(input)) return await reader.file(await readLocalFile(input));
      return (await reader.page(input, { signal: new AbortController().signal, fresh: true })).document;
    } catch (error) {
      if (error instanceof FootnoteError) return error;
      throw error;
    }
  }

  let status: ExitStatus = EXIT.done;
  try {
    for (const [input, reading] of inputs.map((given) => [given, limited(() => readOne(given))] as const)) {
      const result = await reading;
      if (result instanceof FootnoteError) {
        status = EXIT.failed;
        if (json) printJson({ input, error: result.message });
        else printError(`${input}: ${result.message}`);
        continue;
      }
      const { title, published, updated } = result;
      const dates = [published, updated && `updated ${updated}`].filter(Boolean).join(" · ") || "undated";
      if (json) printJson({ input, title, published, updated, text: textOf(result) });
      else print(`${title}\n${input} · ${dates}\n\n${textOf(result)}\n`);
      if (result.unread) remark(`${input} was read in part: ${result.unread}.`);
    }
  } finally {
    await Promise.all([reader.close(), parser.close()]);
  }
  return status;
}
