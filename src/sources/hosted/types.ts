interface HostedTask {
  runId: string;
  question: string;
  maxUsd: number;
}

export type HostedState =
  | { state: "running" }
  /** `lead` steers the search and is never cited. `urls` are the pages that it names, for Footnote to read itself. */
  | { state: "done"; lead: string; urls: string[]; costUsd: number | null }
  | { state: "failed"; reason: string; costUsd: number | null };

/** A research agent that runs at its maker's. No method retries; each rejects with a `FootnoteError`. */
export interface HostedAgent {
  readonly name: string;
  /** Sends exactly one request, and gives the job's id. After `reply_lost` or an abort, the job may exist. */
  create(task: HostedTask, signal: AbortSignal): Promise<string>;
  /** The job that was created for this run. Null means that there is no telling, not that there is none. */
  find(runId: string, signal: AbortSignal): Promise<string | null>;
  poll(jobId: string, signal: AbortSignal): Promise<HostedState>;
  /** Also succeeds for a job that has already ended. */
  cancel(jobId: string): Promise<void>;
}

export interface HostedConfig {
  name: "openai" | "antigravity";
  apiKey: string;
  baseUrl?: string;
  /** For OpenAI's agent. Antigravity brings its own. */
  model: string;
}
