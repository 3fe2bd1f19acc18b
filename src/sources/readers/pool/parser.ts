import { availableParallelism } from "node:os";
import type { Document } from "../../../evidence/document.ts";
import { FootnoteError } from "../../../support/errors.ts";
import type { ParseInput } from "../content.ts";
import { MAX_FILE_BYTES, overLimit } from "../limits.ts";
import type { Allowance, Reply } from "./child.ts";
import { startReadingProcess, tookTooLong, type ReadingProcess } from "./reading-process.ts";

export interface Parser {
  /** Rejects with the signal's reason, or with a `FootnoteError` that reads well after the input's name and a colon. */
  parse(input: ParseInput, signal?: AbortSignal): Promise<Document>;
  /** Starts the processes and loads the HTML reader, so that the first page does not wait for either. */
  warm(): void;
  close(): Promise<void>;
}

export interface ParserOptions extends Partial<Allowance> {
  processes?: number;
}

const MAX_PROCESSES = 2;
/** The longest PDF allowed, on a slow machine. Waiting for a turn or for a core takes no processor time. */
const PROCESSOR_MS = 120_000;
const MEMORY_BYTES = 768 * 1024 * 1024;
/** A process that holds more than this share after an input is replaced, so that the next input has its full room. */
const SWOLLEN = 0.5;
/** A frozen process uses no processor time, so it is ended by the clock. */
const FROZEN_MS = 10 * PROCESSOR_MS;
const IDLE_MS = 60_000;
/** Letting an abandoned page finish is cheaper than starting another process. */
const ABANDONED_MS = 2000;

interface Job {
  input: ParseInput;
  resolve(document: Document): void;
  reject(reason: unknown): void;
}

interface Slot {
  child: ReadingProcess;
  job?: Job;
  /** Ends the child. While there is a job, this timer is what keeps the parent alive. */
  timer?: NodeJS.Timeout;
}

/** Reads documents in child processes, so that a parser that crashes, hangs or swells costs only its own input. */
export function createParser(options: ParserOptions = {}): Parser {
  const { processes = MAX_PROCESSES, processorMs = PROCESSOR_MS, memoryBytes = MEMORY_BYTES } = options;
  const allowance = { processorMs, memoryBytes };
  const size = Math.max(1, Math.min(processes, MAX_PROCESSES, availableParallelism()));
  const slots = new Set<Slot>();
  const waiting = new Set<Job>();
  let closed = false;

  function start(): Slot {
    const slot: Slot = {
      child: startReadingProcess(allowance, {
        onReply: (reply) => settle(slot, reply),
        onEnd: (reason) => void end(slot, reason),
      }),
    };
    slots.add(slot);
    endAfter(slot, IDLE_MS).unref();
    return slot;
  }

  function settle(slot: Slot, reply: Reply): void {
    if (!slots.has(slot)) return;
    if ("document" in reply) slot.job?.resolve(reply.document);
    else slot.job?.reject(new FootnoteError(reply.code, reply.message, { cause: reply.cause }));
    slot.job = undefined;
    if (reply.memoryBytes > memoryBytes * SWOLLEN) return void end(slot);
    endAfter(slot, IDLE_MS).unref();
    dispatch();
  }

  function endAfter(slot: Slot, ms: number): NodeJS.Timeout {
    clearTimeout(slot.timer);
    slot.timer = setTimeout(() => void end(slot, tookTooLong(ms)), ms);
    return slot.timer;
  }

  async function end(slot: Slot, reason?: FootnoteError): Promise<void> {
    if (!slots.delete(slot)) return;
    clearTimeout(slot.timer);
    slot.job?.reject(reason);
    dispatch();
    await slot.child.kill();
  }

  function dispatch(): void {
    for (const job of waiting) {
      const slot = [...slots].find((each) => !each.job) ?? (slots.size < size ? start() : undefined);
      if (!slot) return;
      waiting.delete(job);
      slot.job = job;
      endAfter(slot, FROZEN_MS);
      const { bytes, url, contentType } = job.input;
      slot.child.send({ input: { bytes, url, contentType }, allowance });
    }
  }

  return {
    async parse(input, signal) {
      signal?.throwIfAborted();
      if (closed) throw shuttingDown();
      if (input.bytes.length > MAX_FILE_BYTES) throw new FootnoteError("invalid", overLimit(MAX_FILE_BYTES));
      let abandon = (): void => undefined;
      return new Promise<Document>((resolve, reject) => {
        const job = { input, resolve, reject };
        abandon = () => {
          reject(signal?.reason);
          waiting.delete(job);
          for (const slot of slots) if (slot.job === job) endAfter(slot, ABANDONED_MS).unref();
        };
        signal?.addEventListener("abort", abandon);
        waiting.add(job);
        dispatch();
      }).finally(() => signal?.removeEventListener("abort", abandon));
    },

    warm() {
      if (closed) return;
      while (slots.size < size) start().child.send("warm");
    },

    async close() {
      closed = true;
      for (const job of waiting) job.reject(shuttingDown());
      waiting.clear();
      await Promise.all([...slots].map((slot) => end(slot, shuttingDown())));
    },
  };
}

function shuttingDown(): FootnoteError {
  return new FootnoteError("unusable", "not read, because Footnote is shutting down");
}
