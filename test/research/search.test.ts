import { expect, onTestFinished, test } from "vitest";
import { overruling } from "../stand-ins/http.ts";
import { tagIn, verdict } from "../stand-ins/model-script.ts";
import { testApp, testWorld } from "../support/app.ts";

test.each<[string, [number, unknown]]>([
  ["names no page", [200, { result: { json_content: '{"answer":"NOT_FOUND"}', sources: [] } }]],
  ["is not in the plan", [403, { message: "No." }]],
])("when the provider's answer %s, the question is searched", async (_, reply) => {
  const world = await testWorld();
  const env = { ...world.env, ...world.search.env.olostep };
  const olostep = await overruling(env.OLOSTEP_BASE_URL, (path) => (path === "/answers" ? reply : undefined));
  onTestFinished(() => olostep.close());
  const { brief, of } = await (await testApp({ ...env, OLOSTEP_BASE_URL: olostep.url })).ask({ depth: "quick" });
  expect(of("search").map(({ hits }) => hits.length > 0)).toEqual([false, true]);
  expect(brief.status).toBe("complete");
});

test("a run kept to certain sites does not pay for an answer from anywhere", async () => {
  const world = await testWorld();
  const env = { ...world.env, ...world.search.env.olostep };
  const paths: string[] = [];
  const olostep = await overruling(env.OLOSTEP_BASE_URL, (path) => void paths.push(path));
  onTestFinished(() => olostep.close());
  await (await testApp({ ...env, OLOSTEP_BASE_URL: olostep.url })).ask({ depth: "quick", sites: ["127.0.0.1"] });
  expect(paths).toEqual(["/searches"]);
});

test.each([
  [1, "complete"],
  [Infinity, "failed"],
])("with %d searches empty beside a suspended engine, the run is %s", async (empty, status) => {
  const world = await testWorld();
  let searches = 0;
  const nothing = { results: [], unresponsive_engines: [["brave", "too many requests"]] };
  const searxng = await overruling(world.env.SEARXNG_BASE_URL, () =>
    (searches += 1) <= empty ? [200, nothing] : undefined,
  );
  onTestFinished(() => searxng.close());
  const { finished } = await (await testApp({ ...world.env, SEARXNG_BASE_URL: searxng.url })).ask();
  expect(finished.status).toBe(status);
});

test("a second judgment is told what has been searched, also when that found nothing", async () => {
  const world = await testWorld();
  world.search.results = () => ["/barrage"];
  world.model.script(({ agent }) => (agent === "judge" ? verdict(0.5, ["dredging"]) : undefined));
  const { of } = await (await testApp(world.env)).ask();
  const [first, second] = world.model.callsTo("judge");
  expect(first.input).not.toContain("<searched>");
  for (const subQuestion of of("plan")[0].subQuestions) expect(tagIn(second.input, "searched")).toContain(subQuestion);
});
