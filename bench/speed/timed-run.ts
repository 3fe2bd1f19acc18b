import type { Driver } from "../../test/contract/driver.ts";
import type { ModelCall } from "../../test/stand-ins/model.ts";
import type { World } from "../../test/support/world.ts";
import { filesIn, waitFor } from "../stage.ts";

export interface Timing {
  progressMs: number;
  answerMs: number;
  pdfMs: number;
  calls: ModelCall[];
}

let asked = 0;

/** One `/research` in a channel of its own, timed from the command by what the platform receives. */
export async function timeRun(world: World, driver: Driver, tag = ""): Promise<Timing> {
  const [user, channel] = [driver.addUser(), driver.addChannel()];
  const firstCall = world.model.calls.length;
  const startedAt = Date.now();
  await driver.research({ user, channel }, `What did the Varnholm tidal barrage cost, part ${(asked += 1)}${tag}?`);
  const answered = await waitFor("the answer", () =>
    driver.messages(channel).find(({ thread, text }) => !thread && text.includes("€")),
  );
  const answerMs = (answered.editedAt ?? 0) - startedAt;
  const pdf = await waitFor("the PDF", () => filesIn(driver, channel, "brief.pdf")[0]);
  await waitFor("the trace", () => filesIn(driver, channel, "trace.html")[0]);
  const progress = driver.messages(channel).find(({ thread }) => thread);
  return {
    progressMs: (progress?.postedAt ?? NaN) - startedAt,
    answerMs,
    pdfMs: pdf.postedAt - startedAt,
    calls: world.model.calls.slice(firstCall),
  };
}

/** How many calls were waited for one after another. The planner works beside the first round, and counts only if it outlasts it. */
export function callsInSeries(calls: readonly ModelCall[]): number {
  const judgedAt = calls.find(({ agent }) => agent === "judge")!.answeredAt!;
  const waited = calls.filter(({ agent, answeredAt }) => agent !== "planner" || answeredAt! > judgedAt);
  // From the last call to end, back through the one that ended last before each began.
  const chain = (before: number): number => {
    const [last] = waited
      .filter(({ answeredAt }) => answeredAt! <= before)
      .toSorted((a, b) => b.answeredAt! - a.answeredAt!);
    return last ? 1 + chain(last.startedAt) : 0;
  };
  return chain(Infinity);
}
