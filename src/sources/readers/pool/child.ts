import { Worker } from "node:worker_threads";
import type { Document } from "../../../evidence/document.ts";
import { FootnoteError, type ErrorCode } from "../../../support/errors.ts";
import type { ParseInput } from "../content.ts";
import { readDocument } from "../read-document.ts";

/** What reading one input may take. */
export interface Allowance {
  processorMs: number;
  /** Of the whole reading process, since a parser's buffers lie outside the heap. */
  memoryBytes: number;
}

export type Watch = Allowance & { since: NodeJS.CpuUsage };
export type Request = { input: ParseInput; allowance: Allowance } | "warm";
/** An error loses its class on the way between processes, so it travels as fields. */
type Outcome = { document: Document } | { code: ErrorCode; message: string; cause: string | undefined };
export type Reply = Outcome & { memoryBytes: number };

const watchdog = new Worker(new URL("./watchdog.js", import.meta.url), { execArgv: [] });

async function read(input: ParseInput): Promise<Outcome> {
  try {
    return { document: await readDocument(input) };
  } catch (error) {
    if (!(error instanceof FootnoteError)) throw error;
    const cause = error.cause instanceof Error ? error.cause.stack : undefined;
    return { code: error.code, message: error.message, cause };
  }
}

async function answer({ input, allowance }: Exclude<Request, "warm">): Promise<void> {
  watchdog.postMessage({ ...allowance, since: process.cpuUsage() } satisfies Watch);
  const outcome = await read(input);
  watchdog.postMessage(null);
  process.send?.({ ...outcome, memoryBytes: process.memoryUsage.rss() } satisfies Reply);
}

// Any other failure is left unhandled: it ends the process, which the pool reports and replaces.
process.on("message", (request: Request) => {
  if (request === "warm") void import("../html/html.ts");
  else void answer(request);
});
process.on("disconnect", () => process.exit());
if (!process.connected) process.exit();
// A terminal and a service manager signal the whole group, while the parent may still want to finish its runs.
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => undefined);
