import { parentPort } from "node:worker_threads";
import type { Document } from "../../../evidence/document.ts";
import { FootnoteError, type ErrorCode } from "../../../support/errors.ts";
import type { ParseInput } from "../content.ts";
import { readDocument } from "../read-document.ts";

/** An error loses its class on the way between threads, so it travels as fields. */
export type Reply = { document: Document } | { code: ErrorCode; message: string; cause: string | undefined };

async function answer(input: ParseInput): Promise<Reply> {
  try {
    return { document: await readDocument(input) };
  } catch (error) {
    if (!(error instanceof FootnoteError)) throw error;
    const cause = error.cause instanceof Error ? error.cause.stack : undefined;
    return { code: error.code, message: error.message, cause };
  }
}

// Any other failure is left unhandled: it ends the thread, which the pool reports and replaces.
parentPort?.on("message", (message: ParseInput | "warm") => {
  if (message === "warm") void import("../html/html.ts");
  else void answer(message).then((reply) => parentPort?.postMessage(reply));
});
