// Records a release's fixtures: TEST_DATABASE_URL=… npx tsx test/upgrade/record.ts CHECKOUT
import { resolve } from "node:path";
import { until } from "../stand-ins/slack/transport.ts";
import { releaseOf, writeFixture, type FixtureName } from "./fixture.ts";
import { startRecording, type Recording } from "./recording.ts";
import { deep, exportToCrm, quick, standard, WITH_MODEL } from "./scenarios.ts";
import { startServices } from "./services.ts";

const HOUR_MS = 3_600_000;

const [checkout] = process.argv.slice(2);
if (!checkout || !process.env.TEST_DATABASE_URL) {
  throw new Error("Name a checkout of the release with its node_modules, and set TEST_DATABASE_URL.");
}
const release = releaseOf(checkout);

await Promise.all(
  (["sqlite", "postgres"] as const).map(async (dialect) => {
    await record({ release, mode: "quotes", dialect }, playWithoutModel);
    await record({ release, mode: "model", dialect }, playWithModel);
  }),
);

async function record(name: FixtureName, play: (recording: Recording) => Promise<void>) {
  const services = await startServices(name.mode, name.dialect);
  const recording = await startRecording(services, resolve(checkout, "bin/footnote.js"));
  try {
    await play(recording);
    writeFixture(name, await recording.kill(), services);
    console.log(`Recorded ${Object.values(name).join(", ")}`);
  } finally {
    await recording.close();
    await services.close();
  }
}

async function playWithModel({ finish, leave, hangModelCall, slack, crm }: Recording) {
  // The last call is the one to hang, so that a fixture holds as many of a run's steps as it can.
  const callsLeft = new Map<string, number>();
  for (const [name, scenario] of Object.entries(WITH_MODEL)) callsLeft.set(name, await finish(name, scenario));
  await finish("export", exportToCrm);
  crm.companies.length = 0;

  for (const [name, scenario] of Object.entries(WITH_MODEL)) {
    let left = callsLeft.get(name);
    await leave(name, "interrupted", scenario, () => hangModelCall(() => (left -= 1) === 0));
  }
  await leave("deep brief at its plan", "waiting", deep, async (channel) => {
    await until(() => slack.messages(channel).some(({ buttons }) => buttons.includes("Start")), "the plan", HOUR_MS);
  });

  // These two come last: a CRM call soon times out, and Slack's outage would hold up every other thread.
  await leave("export", "interrupted", exportToCrm, async () => {
    crm.chooseFault = ({ tool }) => (tool === "create_company" && crm.companies.length === 1 ? "hang" : null);
    await until(() => crm.companies.length === 2, "the second row", HOUR_MS);
  });
  await leave("quick brief", "half-sent", quick, async () => {
    let down = false;
    slack.injectFaults((_, method) => {
      if (down) return "server_error";
      down = method === "files.completeUploadExternal";
      return down ? "lost_reply" : null;
    });
    await until(() => down, "the upload", HOUR_MS);
  });
}

async function playWithoutModel({ finish, leave, world: { search } }: Recording) {
  await finish("brief without a model", standard);
  await leave("brief without a model", "interrupted", standard, async () => {
    const earlier = search.calls.length;
    // The first round's search is answered, and those of the second are not.
    search.injectFaults(() => ((search.delayMs = search.calls.length > earlier ? HOUR_MS : 0), null));
    await until(() => search.delayMs > 0, "the second round", 60_000);
  });
}
