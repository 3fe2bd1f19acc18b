export interface QueueOptions {
  /** The most calls in flight. */
  size: number;
  timeoutMs: number;
  /** Whether the server may keep calls waiting in a queue of its own, as local ones do. */
  serverQueues: boolean;
}

export interface Turn {
  runId: string;
  signal: AbortSignal;
  /** Called when another run's call has held this one up, from `since` until now. */
  onWait(since: number): void;
}

interface Entry extends Turn {
  queuedAt: number;
  /** Null until the call is sent. `clockFrom` is when its time began to count. */
  sent: { at: number; clockFrom: number; timer: NodeJS.Timeout } | null;
  start(): void;
}

/** Calls that are sent this close together can reach the server in either order. */
const REORDER_MS = 1000;

/**
 * Limits the calls in flight and times each one, without the time that it waits. A wait in the server's own queue cannot
 * be seen, so there a call's time starts again whenever a call ahead of it ends.
 */
export class CallQueue {
  private readonly options: QueueOptions;
  /** In order of arrival. The first `size` are in flight. */
  private readonly entries: Entry[] = [];
  private lastTimedOut = false;

  constructor(options: QueueOptions) {
    this.options = options;
  }

  /** The signal that `send` gets aborts with the turn's, or with a `TimeoutError`. */
  async run<T>(turn: Turn, send: (signal: AbortSignal) => Promise<T>): Promise<T> {
    turn.signal.throwIfAborted();
    const timeout = new AbortController();
    let wake = (): void => undefined;
    const woken = new Promise<void>((resolve) => (wake = resolve));
    const expire = (): void => {
      this.leave(entry, true);
      timeout.abort(new DOMException("The call took too long.", "TimeoutError"));
    };
    const entry: Entry = {
      ...turn,
      queuedAt: Date.now(),
      sent: null,
      start: () => {
        clearTimeout(entry.sent?.timer);
        const timer = setTimeout(expire, Math.min(this.options.timeoutMs, 2 ** 31 - 1));
        entry.sent = { at: entry.sent?.at ?? Date.now(), clockFrom: Date.now(), timer };
        wake();
      },
    };
    turn.signal.addEventListener("abort", wake);
    if (this.entries.push(entry) <= this.options.size) entry.start();
    try {
      await woken;
      turn.signal.throwIfAborted();
      return await send(AbortSignal.any([turn.signal, timeout.signal]));
    } finally {
      turn.signal.removeEventListener("abort", wake);
      this.leave(entry, false);
    }
  }

  private leave(entry: Entry, timedOut: boolean): void {
    const index = this.entries.indexOf(entry);
    if (index < 0) return;
    this.entries.splice(index, 1);
    if (!entry.sent) return;
    const { at, clockFrom, timer } = entry.sent;
    clearTimeout(timer);
    // Two timeouts in a row mean that the server has hung, and is not working through its queue.
    const movedUp = this.options.serverQueues && !(timedOut && this.lastTimedOut);
    this.lastTimedOut = timedOut;

    for (const [place, other] of this.entries.entries()) {
      if (other.sent && !(movedUp && at <= other.sent.at + REORDER_MS)) continue;
      if (other.runId !== entry.runId && !timedOut) other.onWait(Math.max(other.queuedAt, clockFrom));
      if (place < this.options.size) other.start();
    }
  }
}
