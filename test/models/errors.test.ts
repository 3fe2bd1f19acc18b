import { expect, test } from "vitest";
import { createOpenAiSearch } from "../../src/sources/providers/openai.ts";
import { searchOptions } from "../sources/options.ts";
import { testApp, testWorld } from "../support/app.ts";
import { testChecker } from "./checker.ts";

test.each([
  ["openai_no_credit", "key_rejected", /no credit left for OPENAI_API_KEY/],
  ["anthropic_no_credit", "key_rejected", /no credit left for OPENAI_API_KEY/],
  ["openai_spend_limit", "key_rejected", /spending limit.*raise it/],
  ["anthropic_spend_limit", "key_rejected", /spending limit.*raise it/],
  ["openai_region", "key_rejected", /denied access.*Country, region/],
  ["openai_no_access", "invalid", /no access to "gpt-5.4-mini".*OPENAI_MODEL/],
  ["openrouter_data_policy", "invalid", /data policy/],
  ["azure_filter", "unusable", /content filter.*reword/],
] as const)(
  "%s is named alike by the model and by OpenAI's search, and is not sent again",
  async (fault, code, says) => {
    const { model, ask } = await testChecker();
    model.chooseFault = () => fault;
    const error = { code, message: expect.stringMatching(says) };
    await expect(ask()).rejects.toMatchObject(error);
    expect(model.requests).toBe(1);

    const search = createOpenAiSearch({ apiKey: model.env.OPENAI_API_KEY, baseUrl: model.url, model: "gpt-5.4-mini" });
    await expect(search.search("tides", searchOptions())).rejects.toMatchObject(error);
  },
);

test("a rate limit that speaks of too many tokens is waited out, with the whole prompt", async () => {
  const { model, ask } = await testChecker();
  model.chooseFault = () => (model.requests === 1 ? "cerebras_rate_limit" : null);
  await ask((room) => `Room: ${room}`);
  expect(model.calls.map(({ input }) => input)).toEqual(["Room: 1"]);
});

test("once the model has no credit, a run asks nothing more of it", async () => {
  const world = await testWorld({ web: { delayMs: 200 } });
  world.model.chooseFault = () => "openai_no_credit";
  const { finished } = await (await testApp(world.env)).ask();
  expect(finished).toMatchObject({ status: "failed", misconfigured: true, reason: expect.stringMatching(/no credit/) });
  expect(world.model.requests).toBe(1);
});

test("a searcher whose model has no tools is replaced by a search in code", async () => {
  const world = await testWorld();
  world.model.chooseFault = ({ agent }) => (agent === "searcher" ? "openrouter_no_tools" : null);
  const { brief, of } = await (await testApp(world.env)).ask({ depth: "deep" });
  expect(brief.status).toBe("complete");
  expect(of("model").find(({ agent }) => agent === "Searcher")?.error).toContain("FOOTNOTE_SEARCHER_MODEL");
});

test("a request that is larger than the rate limit is made smaller, since waiting cannot help", async () => {
  const { model, ask } = await testChecker({}, { FOOTNOTE_EVIDENCE_CHARS: "140000" });
  model.chooseFault = ({ input }) => (input.length > 120_000 ? "openai_too_large" : null);
  await ask((room) => "word ".repeat(28_000 * room));
  expect(model.requests).toBe(2);
});

test.each(["chat", "responses"])(
  "a reply that a filter ended (%s) is called so, and not asked for again",
  async (api) => {
    const { model, ask, context } = await testChecker({}, { FOOTNOTE_MODEL_API: api });
    model.chooseFault = () => "filtered";
    const run = context();
    await expect(ask(undefined, run)).rejects.toThrow("content filter");
    expect((await run).steps.events).toMatchObject([{ outputTokens: model.calls[0].outputTokens }]);
  },
);

test.each(["chat", "responses"])(
  "a reply that failed on the server (%s) is an outage, and is tried again",
  async (api) => {
    const { model, ask } = await testChecker({}, { FOOTNOTE_MODEL_API: api });
    model.chooseFault = () => (model.requests === 1 ? "failed" : null);
    await ask();
    expect(model.calls[1].body).toEqual(model.calls[0].body);
  },
);

test("after a model had no credit, later runs pay for no search until it answers again", async () => {
  const world = await testWorld();
  world.model.chooseFault = () => "openai_no_credit";
  const app = await testApp(world.env);
  await app.ask();
  const second = await app.ask();
  expect([second.finished.status, second.of("search")]).toEqual(["failed", []]);
  world.model.chooseFault = null;
  expect((await app.ask()).brief.status).toBe("complete");
});
