import type { Db } from "../../src/store/database.ts";
import type { Act, Driver } from "../../test/contract/driver.ts";
import type { World } from "../../test/support/world.ts";
import { filesIn } from "../stage.ts";

export interface Asked {
  driver: Driver;
  channel: string;
  tag: string;
  act: Act;
}

/** A command that was answered with the reason why it could not be taken is not owed. */
export function wasRefused({ act }: Asked): boolean {
  return act.told().some(({ text }) => /Footnote's (database|disk)|The queue is full/.test(text));
}

/** What askers and paid services saw. Only a kill excuses a repeat: an outage of the database excuses none. */
export async function count(
  world: World,
  db: Db,
  asked: readonly Asked[],
  kills: { at: readonly number[]; inFlightMs: number },
): Promise<Record<string, number>> {
  const runs = await db.selectFrom("runs").select(["question", "status"]).execute();
  const verdictsOf = await db
    .selectFrom("events")
    .innerJoin("runs", "runs.id", "run_id")
    .select("question")
    .where("key", "like", "%verdict")
    .execute();
  const runsOf = ({ tag }: Asked) => runs.filter(({ question }) => question.includes(tag));
  const ended = ({ driver, channel }: Asked): boolean =>
    driver.messages(channel)[0]?.buttons.includes("Stop") === false;
  const got = (run: Asked, name: string): boolean => ended(run) && filesIn(run.driver, run.channel, name).length > 0;
  // A browser whose profile is on a full disk may not print.
  const delivered = (run: Asked): boolean => got(run, "brief.pdf") || got(run, "brief.html");
  // A search whose reply is lost twice is given up, and the asker is told so.
  const toldOfFailure = (run: Asked): boolean => ended(run) && runsOf(run)[0]?.status === "failed";

  const calls = [
    ...world.model.calls.map(({ instructions, input, startedAt, answeredAt }) => ({
      key: instructions + input,
      startedAt,
      answeredAt,
    })),
    ...world.search.calls
      .filter(({ billed }) => billed)
      .map(({ query, answeredAt }) => ({ key: query, startedAt: answeredAt ?? 0, answeredAt })),
  ];
  const byKey = new Map<string, typeof calls>();
  for (const call of calls) byKey.set(call.key, [...(byKey.get(call.key) ?? []), call]);
  const repeats = [...byKey.values()].filter((same) => same.length > 1);
  const finished = ({ startedAt, answeredAt }: (typeof calls)[number]): boolean =>
    answeredAt !== null &&
    !kills.at.some((at) => at > startedAt - kills.inFlightMs && at < answeredAt + kills.inFlightMs);
  for (const run of asked.filter(toldOfFailure))
    console.error(`Failed: ${run.driver.messages(run.channel)[0].text.replaceAll("\n", " ")}`);
  const paidTwice = repeats.flatMap((same) => same.slice(0, -1).filter(finished));
  const doubled = asked.flatMap(({ driver, channel, tag }) => {
    const kinds = driver
      .messages(channel)
      .map(({ thread, text, files }) => (thread ? (files[0]?.name ?? /^Round \d/.exec(text)?.[0] ?? text) : "root"));
    // Two judgments can agree to the letter, so only a message beyond those that the log calls for is a double.
    const verdicts = verdictsOf.filter(({ question }) => question.includes(tag)).length;
    const others = kinds.filter((kind) => !kind.startsWith("Judge"));
    return [
      ...others.filter((kind, index) => others.indexOf(kind) < index),
      ...kinds.filter((kind) => kind.startsWith("Judge")).slice(verdicts),
    ].map((kind) => `${driver.name} ${tag}: ${kind}`);
  });
  for (const offender of [...doubled, ...paidTwice.map(({ key }) => key.slice(-160))].slice(0, 10))
    console.error(`Twice: ${offender}`);
  // Discord gives a command to every process, and one may store it after another has refused it.
  const owed = asked.filter((run) => !wasRefused(run) || runsOf(run).length > 0);
  const lost = owed.filter((run) => !delivered(run) && !toldOfFailure(run));
  for (const run of lost.slice(0, 10))
    console.error(`Lost: ${run.driver.name} ${run.tag}, ${runsOf(run)[0]?.status ?? run.act.told()[0]?.text}`);
  return {
    "Runs accepted": owed.length,
    "Commands refused in an outage or a full queue, with the reason": asked.length - owed.length,
    "Briefs delivered": asked.filter(delivered).length,
    "Of those, as HTML": asked.filter((run) => got(run, "brief.html")).length,
    "Ended with a failure shown in the thread": asked.filter(toldOfFailure).length,
    "Calls in flight that were repeated": repeats.length,
    "Repeats shown in traces": (
      await db.selectFrom("events").select("seq").where("key", "like", "% repeated").execute()
    ).length,
    "Must be 0: runs lost": lost.length,
    "Must be 0: runs doubled": asked.filter((run) => runsOf(run).length > 1).length,
    "Must be 0: messages or files doubled": doubled.length,
    "Must be 0: finished calls repeated": paidTwice.length,
    "Must be 0: calls made a third time": repeats.filter((same) => same.length > 2).length,
  };
}
