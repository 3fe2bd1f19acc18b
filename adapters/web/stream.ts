import type { Context } from "hono";
import { streamSSE } from "hono/streaming";
import { markup, type Content } from "../../src/report/markup.ts";
import type { Run, Runs } from "../../src/runs/types.ts";
import { loop } from "../../src/support/async.ts";
import type { Logger } from "../../src/support/log.ts";
import { answerHtml, promptHtml, statusTextOf, stepHtml } from "./pages/progress.ts";

interface Watched {
  runs: Runs;
  log: Logger;
  closing: AbortSignal;
  run: Run;
  canSteer: boolean;
}

/** How often the place in line is refreshed. It also keeps a proxy from closing a quiet stream. */
const STANDING_MS = 3000;

/** Sends the parts of a run's page that change, rendered as the page renders them. Each message is named for its part. */
export function streamRun(c: Context, { runs, log, closing, run, canSteer }: Watched): Response {
  const afterSeq = Number.parseInt(c.req.header("last-event-id") ?? c.req.query("after") ?? "") || 0;
  // Without this, nginx holds the steps back until the run has ended.
  c.header("X-Accel-Buffering", "no");

  return streamSSE(c, async (stream) => {
    const over = new AbortController();
    const end = (): void => over.abort();
    const onError = (err: unknown): void => log.warn({ err, runId: run.id }, "A run's page could not be updated");
    const send = (event: string, content: Content, seq?: number): Promise<void> =>
      stream.writeSSE({ event, data: markup`${content}`.source, id: seq?.toString() });
    const sendStanding = async (): Promise<void> => {
      const now = await runs.get(run.id);
      if (now) await send("standing", statusTextOf(now.status, await runs.placeInLine(run.id)));
    };

    stream.onAbort(end);
    closing.addEventListener("abort", end);
    const standing = loop(sendStanding, STANDING_MS, onError);
    try {
      for await (const event of runs.follow(run.id, { afterSeq, signal: over.signal })) {
        const step = stepHtml(event);
        if (step) await send("step", step, event.seq);
        if (event.type === "prompt") await send("prompt", promptHtml(event, canSteer), event.seq);
        if (event.type === "reply") await send("prompt", null, event.seq);
        if (event.type === "answer") await send("answer", answerHtml(event.summary), event.seq);
        if (event.type === "started") await sendStanding();
      }
      if (!over.signal.aborted) await send("finished", null);
    } catch (error) {
      onError(error);
    } finally {
      closing.removeEventListener("abort", end);
      await standing.stop();
    }
  });
}
