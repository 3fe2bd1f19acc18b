import { expect, test } from "vitest";
import { testApp, testWorld } from "../support/app.ts";
import { testChecker } from "./checker.ts";

test.each([
  ["counted, over Responses", "responses", undefined],
  ["counted, over Chat Completions", "chat", undefined],
  ["shown", "chat", "reasoning"],
] as const)("a model whose thoughts are %s is cut off once, and then has room", async (_, api, thoughtsIn) => {
  const { model, check } = await testChecker(
    { thinks: 2200, thoughtsIn },
    { OPENAI_MODEL: "gpt-6-luna", FOOTNOTE_MODEL_API: api },
  );
  expect([await check(), await check()]).toMatchObject([{ supported: true }, { supported: true }]);
  expect(model.calls.map(({ outputTokens }) => outputTokens > 2200)).toEqual([false, true, true]);
});

test("the room is remembered by the next process", async () => {
  const world = await testWorld({ model: { thinks: 9000 } });
  const env = { ...world.env, OPENAI_MODEL: "qwen3:8b" };
  const errorsOfRun = async () => {
    const app = await testApp(env);
    const { brief, of } = await app.ask({ depth: "quick" });
    await app.close();
    expect(brief.status).toBe("complete");
    return of("model").flatMap(({ error }) => error ?? []);
  };
  expect(await errorsOfRun()).toContainEqual(expect.stringContaining("FOOTNOTE_REASONING_EFFORT"));
  expect(await errorsOfRun()).toEqual([]);
});

test.each(["none", "low"])("the effort %s is sent, and nothing has to be learnt", async (effort) => {
  const env = { OPENAI_MODEL: "qwen3", FOOTNOTE_REASONING_EFFORT: effort };
  const { model, ask } = await testChecker({ thinks: 2200 }, env);
  await ask();
  expect(model.calls.map(({ body }) => body.reasoning_effort)).toEqual([effort]);
});

test("a dear model's room to think is a share of the run's limit, and a call that used it all is not repeated", async () => {
  const env = { OPENAI_MODEL: "gpt-6-astra", FOOTNOTE_REASONING_EFFORT: "high" };
  const { model, check } = await testChecker({ thinks: 50_000 }, env);
  expect(await check()).toEqual({ supported: false, problems: [expect.stringContaining("FOOTNOTE_REASONING_EFFORT")] });
  expect(model.calls.map(({ body }) => body.max_tokens)).toEqual([700 + 2000]);
});

test.each([
  ["DeepSeek", { thinks: 900, thoughtsIn: "reasoning_content" }, {}],
  ["OpenAI, which stores nothing,", { thinks: 900 }, { FOOTNOTE_MODEL_API: "responses" }],
  ["a model that does not think", {}, { FOOTNOTE_MODEL_API: "responses" }],
] as const)("a searcher on %s gets past its first tool call", async (_, options, env) => {
  const world = await testWorld({ model: options });
  const app = await testApp({ ...world.env, ...env, FOOTNOTE_SEARCHER_MODEL: "thinker" });
  const { of } = await app.ask({ depth: "deep" });
  expect(world.model.callsTo("searcher").some(({ toolResults }) => toolResults.length > 1)).toBe(true);
  expect(of("model").filter(({ error }) => error?.includes("400"))).toEqual([]);
  for (const { api, body } of world.model.calls) expect(body.store).toBe(api === "responses" ? false : undefined);
});
