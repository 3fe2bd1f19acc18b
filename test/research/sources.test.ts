import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { startHostedAgents } from "../stand-ins/hosted-agents.ts";
import { tagIn, verdict } from "../stand-ins/model-script.ts";
import { testApp, testWorld } from "../support/app.ts";

const CITED = "The Varnholm tidal barrage cost €412 million to build.";
const UNCITED = "Salaries of the board are kept secret.";

/** An app whose only source is a private wiki. Its links are web addresses, which the web stand-in would answer. */
async function withWiki() {
  const world = await testWorld();
  const app = await testApp(world.quotesEnv);
  const page = { url: world.web.urlOf("/barrage"), title: "Barrage", published: null };
  const parts = [CITED, UNCITED].map((text) => ({ text, locator: null }));
  app.services.providersFor = () => [
    {
      name: "wiki",
      visibility: "private",
      cacheKey: null,
      maxCostUsd: () => 0,
      search: async () => ({ hits: [{ ...page, snippet: "", document: null }], lead: null, costUsd: 0, cached: false }),
      read: async () => ({
        document: { ...page, retrievedAt: "2026-10-01", parts, links: [] },
        costUsd: 0,
        cached: false,
      }),
    },
  ];
  return { world, app };
}

test("a private source with web links is read through the source, also when a watch returns to it", async () => {
  const { world, app } = await withWiki();
  const first = await app.ask({ kind: "watch", exclude: ["127.0.0.1"] });
  expect(first.brief.sources).toMatchObject([{ standing: "own" }]);
  expect((await app.ask({ kind: "watch", parentId: first.id })).brief.claims[0].text).toBe(CITED);
  expect(world.web.requests).toEqual([]);
});

test("somebody who was only sent a brief cannot question the rest of a private page", async () => {
  const { app } = await withWiki();
  const { id: parentId } = await app.ask();
  app.services.providersFor = () => [];
  const followUp = { kind: "followup", parentId, question: "Are the salaries of the board kept secret?" } as const;
  expect(JSON.stringify((await app.ask(followUp)).brief)).toContain(UNCITED);
  expect(JSON.stringify((await app.ask({ ...followUp, sharedOnly: true })).brief)).not.toContain(UNCITED);
});

test.each(["0.02", "0.04", "0.06"])("a run never passes a limit of $%s on a provider's dearer calls", async (limit) => {
  const world = await testWorld();
  const app = await testApp({ ...world.quotesEnv, ...world.search.env.olostep, FOOTNOTE_RUN_MAX_USD: limit });
  const { finished } = await app.ask({ question: "Who painted the Varnholm barrage, and how many eels live there?" });
  expect(finished.usage.costUsd).toBeGreaterThan(0);
  expect(finished.usage.costUsd).toBeLessThanOrEqual(Number(limit));
});

test("the library's documents and attachments do not use up the limit on pages", async () => {
  const world = await testWorld();
  const docsDir = join(world.folder, "docs");
  mkdirSync(docsDir);
  for (const n of [1, 2, 3]) writeFileSync(join(docsDir, `${n}.md`), `Memo ${n} on the Varnholm tidal barrage cost.`);
  world.search.results = () => ["/barrage", "/budget"];
  const app = await testApp({ ...world.env, FOOTNOTE_RUN_MAX_PAGES: "2" });
  const { brief } = await app.ask({ docsDir }, { files: [{ name: "note.txt", bytes: Buffer.from(UNCITED) }] });
  expect([brief.status, brief.sources.length]).toEqual(["complete", 6]);
});

test("a hosted agent's report reaches the sceptic as a lead, and never the writer", async () => {
  const world = await testWorld();
  const report = "A second audit put the cost far higher.";
  const agents = await startHostedAgents({ report, urls: [world.web.urlOf("/eels")] });
  onTestFinished(() => agents.close());
  world.model.forward = { path: "/v1/agents", to: agents.config.openai };
  await (await testApp({ ...world.env, FOOTNOTE_HOSTED_AGENT: "openai" })).ask({ depth: "deep" });
  expect(tagIn(world.model.callsTo("sceptic")[0].input, "leads")).toContain(report);
  expect(world.model.callsTo("analyst").filter(({ input }) => input.includes(report))).toEqual([]);
});

test("at quick, the library is searched for the judge's gap, and the web is not", async () => {
  const world = await testWorld();
  const docsDir = join(world.folder, "docs");
  mkdirSync(docsDir);
  writeFileSync(join(docsDir, "memo.md"), UNCITED);
  world.model.replies("judge", verdict(0.5, ["board salaries"]), verdict(0.9));
  const { brief } = await (await testApp(world.env)).ask({ docsDir, depth: "quick" });
  expect([brief.answered, brief.sources.at(-1)?.url, world.search.calls.length]).toEqual(["yes", "file:memo.md", 1]);
});
