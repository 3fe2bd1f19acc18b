import pLimit from "p-limit";
import type { Brief } from "../research/schema/brief.ts";
import { FootnoteError, messageOf } from "../support/errors.ts";
import type { Logger } from "../support/log.ts";
import { clip } from "../support/text.ts";
import { briefHtml } from "./html.ts";
import { launchBrowser, type RunningBrowser } from "./launch.ts";

export interface PrinterConfig {
  executablePath?: string;
  /** The browser keeps its profile here while it runs. */
  dataDir: string;
  log: Logger;
  deadlineMs?: number;
  idleMs?: number;
}

export interface Printer {
  /** Rejects with a `FootnoteError` that says why there is no PDF. */
  print(brief: Brief): Promise<Uint8Array>;
  /** Starts the browser ahead of need. A failure is left for `print` to report. */
  warm(): void;
  close(): Promise<void>;
}

/** Each page is a process of its own, and printing is bound by the CPU. */
const PAGES_AT_ONCE = 2;
/** A list of 100 prospects prints in seconds; this only ends a browser that hangs. */
const DEADLINE_MS = 60_000;
/** Longer than most runs, so that a browser warmed at the start is still there at the end. */
const IDLE_MS = 5 * 60_000;

export function createPrinter(config: PrinterConfig): Printer {
  const { log, deadlineMs = DEADLINE_MS, idleMs = IDLE_MS } = config;
  const limited = pLimit(PAGES_AT_ONCE);
  let current: Promise<RunningBrowser> | undefined;
  let ending: Promise<unknown> = Promise.resolve();
  let idleTimer: NodeJS.Timeout | undefined;
  let printing = 0;
  let closed = false;

  function retire(browser: Promise<RunningBrowser> | undefined): void {
    if (!browser || browser !== current) return;
    current = undefined;
    ending = Promise.allSettled([ending, browser.then((running) => running.end())]);
  }

  function open(): Promise<RunningBrowser> {
    if (closed) return Promise.reject(new FootnoteError("unavailable", "Footnote was shutting down."));
    if (current) return current;
    const launching = launchBrowser(config.executablePath, config.dataDir);
    launching.then(
      ({ browser }) => browser.once("disconnected", () => retire(launching)),
      () => retire(launching),
    );
    return (current = launching);
  }

  function restWhenIdle(): void {
    clearTimeout(idleTimer);
    if (printing === 0) idleTimer = setTimeout(() => retire(current), idleMs).unref();
  }

  async function attempt(html: string): Promise<Uint8Array> {
    const launching = open();
    const { print } = await launching;
    let timer: NodeJS.Timeout | undefined;
    const deadline = new Promise<never>((_, reject) => {
      const message = `The browser did not print within ${deadlineMs / 1000} s: check that the machine has memory to spare.`;
      timer = setTimeout(() => reject(new FootnoteError("unavailable", message)), deadlineMs);
    });
    try {
      return await Promise.race([print(html), deadline]);
    } catch (error) {
      retire(launching);
      throw error;
    } finally {
      clearTimeout(timer);
    }
  }

  /** Anything but our own error means that the browser died under the page, and a new one may do better. */
  async function printWithRetry(html: string): Promise<Uint8Array> {
    try {
      return await attempt(html);
    } catch (error) {
      if (error instanceof FootnoteError) throw error;
      log.warn({ err: error }, "The browser failed while printing; starting another");
    }
    return attempt(html).catch((error: unknown) => {
      if (error instanceof FootnoteError) throw error;
      const message = `The browser failed twice while printing (${clip(messageOf(error), 160)}): run footnote doctor.`;
      throw new FootnoteError("unusable", message, { cause: error });
    });
  }

  return {
    async print(brief) {
      printing += 1;
      clearTimeout(idleTimer);
      try {
        return await limited(() => printWithRetry(briefHtml(brief)));
      } finally {
        printing -= 1;
        restWhenIdle();
      }
    },
    warm() {
      open().catch((error: unknown) => log.debug({ err: error }, "The browser could not be warmed"));
      restWhenIdle();
    },
    async close() {
      closed = true;
      clearTimeout(idleTimer);
      retire(current);
      await ending;
    },
  };
}
