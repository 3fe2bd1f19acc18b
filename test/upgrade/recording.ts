import { setTimeout as sleep } from "node:timers/promises";
import type { Prompt } from "../stand-ins/model-script.ts";
import { until } from "../stand-ins/slack/transport.ts";
import { startBot } from "../support/command.ts";
import { openDatabases } from "./databases.ts";
import { dumpSlack, type Fixture, type RecordedRun } from "./fixture.ts";
import type { Scenario } from "./scenarios.ts";
import type { Services } from "./services.ts";

export type Recording = Awaited<ReturnType<typeof startRecording>>;

const PATIENCE_MS = 120_000;
/** Long enough for a bot to store what it has been answered, and to bring its threads up to date. */
const LULL_MS = 3000;

/** A release's bot as a process of its own, and one person who works it through Slack, one run at a time. */
export async function startRecording(services: Services, bin: string) {
  const { world, slack, hosted, crm } = services;
  const user = slack.addUser({ timeZone: "Europe/Lisbon" });
  // Calls are left hanging for as long as the recording takes.
  const env = { ...services.env, FOOTNOTE_CRM_USERS: user, FOOTNOTE_MODEL_TIMEOUT_SECONDS: "900" };
  const bot = await startBot(env, world.folder, bin);
  await slack.connected(bot.url);
  const databases = openDatabases(env);
  const runs: RecordedRun[] = [];
  const paid: Fixture["paid"] = { searches: [], pages: [] };

  const runsIn = (channel: string) =>
    databases.query(`select id, finished_at from runs where channel = '${channel}' order by created_at`);

  /** Waits until the channel has this many runs, all ended and delivered. */
  async function settled(channel: string, count: number) {
    const owed = `select 1 from deliveries join runs on runs.id = run_id where runs.channel = '${channel}' and free_at is not null`;
    for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(100)) {
      const ended = (await runsIn(channel)).filter((run) => run.finished_at);
      if (ended.length === count && (await databases.query(owed)).length === 0) return;
    }
    throw new Error(`Run ${count} never ended:\n${JSON.stringify(slack.messages(channel).map(({ text }) => text))}`);
  }

  const recording = {
    ...services,
    user,
    databases,
    settled,
    ask: (channel: string, text: string) => slack.research({ user, channel }, text),

    /** Waits for the button to appear. */
    press: async (channel: string, label: string) => {
      const find = () => slack.messages(channel).findLast(({ buttons }) => buttons.includes(label));
      return slack.click(user, (await until(find, `a button "${label}"`, PATIENCE_MS)).id, label);
    },

    /** Never answers the next call that meets the test, and resolves with its agent when it comes. */
    hangModelCall: (meets: (prompt: Prompt) => boolean) =>
      new Promise<Prompt["agent"]>((resolve) => {
        world.model.chooseFault = (prompt) => {
          if (!meets(prompt)) return null;
          world.model.chooseFault = null;
          resolve(prompt.agent);
          return "hang";
        };
      }),

    /** Plays a scenario to its end, and gives the number of model calls that its run made. */
    finish: async (name: string, scenario: Scenario): Promise<number> => {
      const channel = slack.addChannel();
      const start = await scenario(recording, channel);
      const [earlierRuns, earlierCalls] = [(await runsIn(channel)).length, world.model.calls.length];
      await start();
      await settled(channel, earlierRuns + 1);
      runs.push({ name, state: "finished", channel, id: (await runsIn(channel)).at(-1).id });
      return world.model.calls.length - earlierCalls;
    },

    /** Plays a scenario up to the point where `halt` stops it. `halt` resolves once the run is there. */
    leave: async (
      name: string,
      state: RecordedRun["state"],
      scenario: Scenario,
      halt: (channel: string) => Promise<Prompt["agent"] | void>,
    ) => {
      const channel = slack.addChannel();
      const start = await scenario(recording, channel);
      const [searches, pages] = [world.search.calls.length, world.web.requests.length];
      const [askingAgent] = await Promise.all([halt(channel), start()]);
      await sleep(LULL_MS);
      const answered = world.search.calls.slice(searches).filter(({ answeredAt }) => answeredAt);
      paid.searches.push(...answered.map(({ query }) => query));
      paid.pages.push(...world.web.requests.slice(pages));
      runs.push({ name, state, channel, id: (await runsIn(channel)).at(-1).id, ...(askingAgent && { askingAgent }) });
    },

    async kill(): Promise<Fixture> {
      await bot.kill("SIGKILL");
      return {
        killedAt: Date.now(),
        asker: user,
        runs,
        paid,
        databases: await databases.dump(),
        slack: dumpSlack(slack.state),
        hostedJobs: hosted.jobs,
        crmCompanies: crm.companies,
      };
    },

    async close() {
      await Promise.all([bot.kill(), databases.close()]);
    },
  };
  return recording;
}
