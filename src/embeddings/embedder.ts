import { fork, type ChildProcess } from "node:child_process";
import pLimit from "p-limit";
import type { EmbedReply, EmbedRequest } from "./child.ts";
import { toBytes, type QueryVector, type Vector } from "./vectors.ts";

/** Turns texts into vectors, away from the event loop. */
export interface Embedder {
  /** Differs between models, whose vectors cannot be compared. */
  readonly id: string;
  query(text: string): Promise<QueryVector>;
  passages(texts: readonly string[], signal?: AbortSignal): Promise<Vector[]>;
}

export interface EmbedderProcess extends Embedder {
  close(): void;
}

export interface EmbedderOptions {
  id: string;
  folder: string;
  weights: string;
  /** Called when the model itself is at fault, so that asking again would not help. */
  onUnusable(cause: string): void;
}

/** Callers take turns of this many texts, so a query never waits long behind a library that is being indexed. */
const TEXTS_PER_TURN = 4;
/** The process gives its memory back after this long without work. */
const IDLE_MS = 600_000;
/** A run ranks for the same question and sub-questions many times. */
const REMEMBERED_QUERIES = 500;

type Embedded = Exclude<EmbedReply, { error: string }>;

/** Runs the model in a child process, which starts on first use and again after it has ended. */
export function createEmbedder(options: EmbedderOptions): EmbedderProcess {
  const inTurn = pLimit(1);
  const queries = new Map<string, QueryVector>();
  let child: ChildProcess | undefined;
  let idle: NodeJS.Timeout | undefined;
  let closed = false;

  function start(): ChildProcess {
    const started = fork(new URL("./child-entry.js", import.meta.url), [options.folder, options.weights], {
      // The parent's flags may name loaders of its own, or a debugger's port.
      execArgv: [],
      env: { ...process.env, NODE_OPTIONS: undefined },
      serialization: "advanced",
      stdio: ["ignore", "ignore", "ignore", "ipc"],
    });
    const forget = (): void => {
      if (child === started) child = undefined;
    };
    return started.on("error", forget).on("exit", forget);
  }

  function stop(): void {
    clearTimeout(idle);
    child?.kill("SIGKILL");
    child = undefined;
  }

  async function send(request: EmbedRequest): Promise<Embedded> {
    if (closed) throw new Error("Footnote is shutting down");
    clearTimeout(idle);
    const reply = await exchange((child ??= start()), request);
    idle = setTimeout(stop, IDLE_MS).unref();
    if ("vectors" in reply) return reply;
    stop();
    options.onUnusable(reply.error);
    throw new Error(reply.error);
  }

  return {
    id: options.id,

    async query(text) {
      const known = queries.get(text);
      if (known) return known;
      const { vectors, baseline } = await inTurn(send, { texts: [text], kind: "query" });
      const query = { values: vectors[0] ?? new Float32Array(), baseline };
      if (queries.size >= REMEMBERED_QUERIES) queries.clear();
      queries.set(text, query);
      return query;
    },

    async passages(texts, signal) {
      const embedded: Vector[] = [];
      for (let at = 0; at < texts.length; at += TEXTS_PER_TURN) {
        signal?.throwIfAborted();
        const { vectors } = await inTurn(send, { texts: texts.slice(at, at + TEXTS_PER_TURN), kind: "passage" });
        embedded.push(...vectors.map(toBytes));
      }
      return embedded;
    },

    close() {
      closed = true;
      stop();
    },
  };
}

function exchange(child: ChildProcess, request: EmbedRequest): Promise<EmbedReply> {
  return new Promise((resolve, reject) => {
    const onReply = (reply: EmbedReply): void => {
      child.off("exit", onEnd).off("error", onEnd);
      resolve(reply);
    };
    const onEnd = (): void => reject(new Error("the process that embeds texts ended"));
    child.once("message", onReply).once("exit", onEnd).once("error", onEnd).send(request);
  });
}
