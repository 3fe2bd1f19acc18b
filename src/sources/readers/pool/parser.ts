import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import type { Document } from "../../../evidence/document.ts";
import { FootnoteError, messageOf } from "../../../support/errors.ts";
import { formatDuration } from "../../../support/text.ts";
import type { ParseInput } from "../content.ts";
import { MAX_FILE_BYTES, overLimit } from "../limits.ts";
import type { Reply } from "./worker.ts";

export interface Parser {
  /** Rejects with the signal's reason, or with a `FootnoteError` that reads well after the input's name and a colon. */
  parse(input: ParseInput, signal?: AbortSignal): Promise<Document>;
  /** Starts the threads and loads the HTML reader, so that the first page does not wait for either. */
  warm(): void;
  close(): Promise<void>;
}

export interface ParserOptions {
  threads?: number;
  /** For one input, from the moment that a thread takes it. */
  deadlineMs?: number;
  /** For each thread. */
  heapMb?: number;
}

const MAX_THREADS = 2;
/** The longest PDF allowed, on a busy machine. */
const DEADLINE_MS = 60_000;
/** Holds the tree of the largest page allowed, and leaves most of a 600 MB process to the rest. */
const HEAP_MB = 160;
const YOUNG_HEAP_MB = 24;
/** More than the process grows while a thread fills its heap. */
const MAX_GROWTH_BYTES = 300 * 1024 * 1024;
const MEMORY_WATCH_MS = 50;
const IDLE_MS = 60_000;
/** Letting an abandoned page finish is cheaper than starting another thread. */
const ABANDONED_MS = 2000;

interface Job {
  input: ParseInput;
  resolve(document: Document): void;
  reject(reason: unknown): void;
}

interface Thread {
  worker: Worker;
  job?: Job;
  /** Ends the thread. While there is a job, this timer is what keeps the process alive. */
  timer?: NodeJS.Timeout;
  memoryWatch?: NodeJS.Timeout;
}

/** Reads documents in worker threads, so that no input can stall the event loop or exhaust the process's memory. */
export function createParser(options: ParserOptions = {}): Parser {
  const { deadlineMs = DEADLINE_MS, heapMb = HEAP_MB } = options;
  const size = Math.max(1, Math.min(options.threads ?? MAX_THREADS, MAX_THREADS, availableParallelism()));
  const threads = new Set<Thread>();
  const waiting = new Set<Job>();
  let closed = false;

  function start(): Thread {
    const worker = new Worker(new URL("./worker-entry.js", import.meta.url), {
      // The parent's flags may name loaders of its own, or be ones that a thread refuses.
      execArgv: [],
      resourceLimits: { maxOldGenerationSizeMb: heapMb, maxYoungGenerationSizeMb: YOUNG_HEAP_MB },
    });
    const thread: Thread = { worker };
    worker.on("message", (reply: Reply) => {
      if (!threads.has(thread)) return;
      if ("document" in reply) thread.job?.resolve(reply.document);
      else thread.job?.reject(new FootnoteError(reply.code, reply.message, { cause: reply.cause }));
      rest(thread);
      dispatch();
    });
    worker.on("error", (error) => void end(thread, crashed(error)));
    worker.on("exit", () => void end(thread, crashed("its thread ended")));
    worker.unref();
    threads.add(thread);
    rest(thread);
    return thread;
  }

  function rest(thread: Thread): void {
    thread.job = undefined;
    clearInterval(thread.memoryWatch);
    endAfter(thread, IDLE_MS).unref();
  }

  function endAfter(thread: Thread, ms: number): NodeJS.Timeout {
    clearTimeout(thread.timer);
    thread.timer = setTimeout(() => {
      const message = `took over ${formatDuration(ms)} to read: split it into smaller files`;
      void end(thread, new FootnoteError("unusable", message));
    }, ms);
    return thread.timer;
  }

  /** A thread's limit covers its heap alone, and a PDF's streams are unpacked into buffers outside it. */
  function watchMemory(thread: Thread): void {
    const ceiling = process.memoryUsage.rss() + MAX_GROWTH_BYTES;
    thread.memoryWatch = setInterval(() => {
      if (process.memoryUsage.rss() > ceiling) void end(thread, outOfMemory());
    }, MEMORY_WATCH_MS).unref();
  }

  async function end(thread: Thread, reason: FootnoteError): Promise<void> {
    if (!threads.delete(thread)) return;
    clearTimeout(thread.timer);
    clearInterval(thread.memoryWatch);
    thread.job?.reject(reason);
    dispatch();
    await thread.worker.terminate();
  }

  function dispatch(): void {
    for (const job of waiting) {
      const thread = [...threads].find((each) => !each.job) ?? (threads.size < size ? start() : undefined);
      if (!thread) return;
      waiting.delete(job);
      thread.job = job;
      endAfter(thread, deadlineMs);
      watchMemory(thread);
      // A copy, because the caller keeps its bytes and they may be a view into a larger buffer.
      const bytes = new Uint8Array(job.input.bytes);
      const input: ParseInput = { bytes, url: job.input.url, contentType: job.input.contentType };
      thread.worker.postMessage(input, [bytes.buffer]);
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
          for (const thread of threads) if (thread.job === job) endAfter(thread, ABANDONED_MS).unref();
        };
        signal?.addEventListener("abort", abandon);
        waiting.add(job);
        dispatch();
      }).finally(() => signal?.removeEventListener("abort", abandon));
    },

    warm() {
      if (closed) return;
      while (threads.size < size) start().worker.postMessage("warm");
    },

    async close() {
      closed = true;
      for (const job of waiting) job.reject(shuttingDown());
      waiting.clear();
      await Promise.all([...threads].map((thread) => end(thread, shuttingDown())));
    },
  };
}

function crashed(cause: unknown): FootnoteError {
  if (cause instanceof Error && "code" in cause && cause.code === "ERR_WORKER_OUT_OF_MEMORY") return outOfMemory();
  return new FootnoteError("unusable", `could not be read (${messageOf(cause)})`, { cause });
}

function outOfMemory(): FootnoteError {
  return new FootnoteError("unusable", "needs too much memory to read: split it into smaller files");
}

function shuttingDown(): FootnoteError {
  return new FootnoteError("unusable", "not read, because Footnote is shutting down");
}
