import { sleep } from "../support/async.ts";

const MESSAGES = {
  locked: "Footnote's database is locked by another program: try again in a minute.",
  unreachable: "Footnote's database does not answer: try again in a minute.",
  full: "Footnote's disk is full or cannot be written: try again when the host has made room.",
};

/**
 * The database cannot do this now, and will later. The message is for the asker and the cause for the host. It is no
 * `FootnoteError`, because code that catches one of those gives its work up for good.
 */
export class StorageOutage extends Error {
  override readonly name = "StorageOutage";
  readonly kind: keyof typeof MESSAGES;

  constructor(kind: keyof typeof MESSAGES, cause: unknown) {
    super(MESSAGES[kind], { cause });
    this.kind = kind;
  }
}

/** Slack waits 3 s for an acknowledgement, so its asker has to be told before then. */
const BRIEFLY_MS = 2000;
const FIRST_PAUSE_MS = 5;
const LONGEST_PAUSE_MS = 250;

/** Tries `work` again after an outage, for as long as `goOn` says. A try that failed may still have taken effect. */
export async function retry<T>(
  work: () => Promise<T>,
  goOn: (outage: StorageOutage, elapsedMs: number) => boolean,
): Promise<T> {
  const startedAt = Date.now();
  for (let pauseMs = FIRST_PAUSE_MS; ; pauseMs = Math.min(2 * pauseMs, LONGEST_PAUSE_MS)) {
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof StorageOutage) || !goOn(error, Date.now() - startedAt)) throw error;
    }
    await sleep(pauseMs);
  }
}

/** Outlasts a cut connection or another process's turn at a lock. A disk does not empty that soon. */
export function retryBriefly<T>(work: () => Promise<T>): Promise<T> {
  return retry(work, ({ kind }, elapsedMs) => kind !== "full" && elapsedMs < BRIEFLY_MS);
}

/** Outlasts an outage of any length, unless `signal` aborts. */
export function waitOut<T>(work: () => Promise<T>, signal?: AbortSignal): Promise<T> {
  return retry(work, () => !signal?.aborted);
}
