import { startCrm } from "../stand-ins/crm.ts";
import { startHostedAgents } from "../stand-ins/hosted-agents.ts";
import { sentence, verdict, type Prompt, type Reply } from "../stand-ins/model-script.ts";
import { startSlack } from "../stand-ins/slack/driver.ts";
import { stockWorld } from "../support/business.ts";
import { createDatabase } from "../support/postgres.ts";
import { startWorld } from "../support/world.ts";

export type Mode = "model" | "quotes";
export type Dialect = "sqlite" | "postgres";
export type Services = Awaited<ReturnType<typeof startServices>>;

/** A question with these words leaves the judge wanting more, until the page about eels has been read. */
export const THOROUGHLY = "and what harm did it do";
/** A question with these words finds only the page that `publishToll` changes. */
export const TOLL = "toll on the barrage road";

const DECADES_IN_SECONDS = String(50 * 365 * 86_400);

/** All that a bot talks to, the same when a fixture is recorded and when it is resumed. */
export async function startServices(mode: Mode, dialect: Dialect) {
  const world = await startWorld();
  const { web, search, model } = world;
  const hosted = await startHostedAgents({ report: "Silt is building up.", urls: [web.urlOf("/dredging")] });
  const crm = await startCrm();
  const slack = await startSlack({ rateLimits: false, deadlineMs: 90_000 });
  const database = dialect === "postgres" ? await createDatabase(process.env.TEST_DATABASE_URL) : null;

  const businessEnv = stockWorld(world);
  const businessHits = search.results;
  search.results = (query) => {
    if (/route planning|guild|leadership/.test(query)) return businessHits(query);
    if (/toll/.test(query)) return ["/toll"];
    return /eel/i.test(query) ? ["/eels"] : ["/barrage", "/budget"];
  };
  model.script(reply, { optional: true });

  const env: Record<string, string> = {
    ...(mode === "model" ? { ...businessEnv, ...hosted.env.antigravity, ...crm.env } : world.quotesEnv),
    ...slack.env,
    ...(database && { DATABASE_URL: database.url }),
    FOOTNOTE_MAX_RUNS: "40",
    FOOTNOTE_RUN_MAX_USD: "2",
    // A fixture is opened long after it was recorded, and neither its runs nor its prompt may have expired by then.
    FOOTNOTE_KEEP_DAYS: "0",
    FOOTNOTE_REPLY_SECONDS: DECADES_IN_SECONDS,
  };
  return {
    world,
    hosted,
    crm,
    slack,
    env,
    /** The addresses that find their way into a database, by the placeholder that a fixture has for each. */
    hosts: {
      "{{web}}": new URL(web.url).host,
      "{{model}}": new URL(model.url).host,
      "{{slack}}": new URL(slack.state.url).host,
    },
    publishToll: (euros: number) => {
      const page = { path: "/toll", title: "Road toll", text: `The ${TOLL} is €${euros} for a car.` };
      web.setPages([...web.pages.filter(({ path }) => path !== page.path), page]);
    },
    async close() {
      await Promise.all([hosted.close(), crm.close(), slack.close(), database?.drop()]);
      await world.close();
    },
  };
}

/** Takes runs off the shortest path, so that a fixture has later rounds, revisions and a watch's comparison. */
function reply(prompt: Prompt): Reply {
  const { agent, question, passages, sentences, sections } = prompt;
  if (agent === "judge" && question.includes(THOROUGHLY) && !passages.some(({ text }) => text.includes("Eel")))
    return verdict(0.5, ["Sorrel estuary eel counts"]);
  if (agent === "checker") {
    const doubted = sentences.filter(({ text }) => text.includes("after six years of work"));
    return { failures: doubted.map(({ number }) => ({ number, reason: "It says more than is needed." })) };
  }
  if (agent === "reviser" && sentences[0]?.text.includes("after six years of work"))
    return { revisions: [{ number: 1, ...sentence(prompt, "It opened on 9 March 2026.", "9 March 2026") }] };
  if (!sections.includes("changed")) return undefined;
  const toll = /The toll.*car\./.exec(passages.map(({ text }) => text).join("\n"))[0];
  return { added: [], changed: [sentence(prompt, toll, toll)], gone: [] };
}
