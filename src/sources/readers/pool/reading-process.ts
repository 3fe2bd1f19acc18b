import { fork } from "node:child_process";
import { Socket } from "node:net";
import { FootnoteError } from "../../../support/errors.ts";
import { formatDuration } from "../../../support/text.ts";
import type { Allowance, Reply, Request } from "./child.ts";

export interface ReadingProcess {
  send(request: Request): void;
  /** Resolves once the process is gone. */
  kill(): Promise<void>;
}

interface Listeners {
  onReply: (reply: Reply) => void;
  /** With the reason to give for the input that it was reading. */
  onEnd: (reason: FootnoteError) => void;
}

const MB = 1024 * 1024;
/** The heap's share of the memory allowed. Without a limit of its own, garbage is collected too late. */
const HEAP_SHARE = 2 / 3;
const YOUNG_HEAP_MB = 8;
/** Holds the reason that V8 or the watchdog gives, and a stack trace. */
const STDERR_CHARS = 8000;

/** Starts a process that reads one input at a time. It does not keep its parent alive, and ends with it. */
export function startReadingProcess(allowance: Allowance, { onReply, onEnd }: Listeners): ReadingProcess {
  const heapMb = Math.round((allowance.memoryBytes * HEAP_SHARE) / MB);
  const child = fork(new URL("./child-entry.js", import.meta.url), {
    // The parent's flags may name loaders of its own, or a debugger's port.
    execArgv: [`--max-old-space-size=${heapMb}`, `--max-semi-space-size=${YOUNG_HEAP_MB}`],
    env: { ...process.env, NODE_OPTIONS: undefined },
    serialization: "advanced",
    stdio: ["ignore", "ignore", "pipe", "ipc"],
  });
  let stderr = "";
  child.stderr?.on("data", (chunk: Buffer) => (stderr = (stderr + chunk.toString()).slice(-STDERR_CHARS)));
  child.on("message", onReply);
  const report = (how: string): void => onEnd(reasonOf(how, stderr, allowance));
  child.on("error", (error) => report(error.message));
  child.on("close", (code, signal) => report(`its reader ended with ${signal ?? `code ${code}`}`));
  child.unref();
  child.channel?.unref();
  if (child.stderr instanceof Socket) child.stderr.unref();

  return {
    // A send fails only when the process has ended, and `onEnd` has the better reason.
    send(request) {
      if (child.connected) child.send(request, () => undefined);
    },
    async kill() {
      if (child.exitCode !== null || child.signalCode !== null || child.pid === undefined) return;
      child.ref();
      child.kill("SIGKILL");
      await new Promise((resolve) => child.once("exit", resolve));
    },
  };
}

function reasonOf(how: string, stderr: string, { processorMs }: Allowance): FootnoteError {
  if (stderr.includes("out of memory")) {
    return new FootnoteError("unusable", "needs too much memory to read: split it into smaller files");
  }
  if (stderr.includes("out of time")) return tookTooLong(processorMs);
  return new FootnoteError("unusable", `could not be read (${how})`, { cause: stderr });
}

export function tookTooLong(ms: number): FootnoteError {
  return new FootnoteError("unusable", `took over ${formatDuration(ms)} to read: split it into smaller files`);
}
