import { expect, test } from "vitest";
import { priceOf } from "../../src/models/prices.ts";
import { testChecker } from "./checker.ts";

test("Azure keeps the schema, the effort and the limit, and is turned down only once", async () => {
  const { model, ask } = await testChecker({ unsupported: ["max_tokens"] });
  await ask();
  await ask();
  const kept = { max_completion_tokens: 700, reasoning_effort: "none", response_format: { type: "json_schema" } };
  expect(model.calls.map(({ body }) => body)).toMatchObject([kept, kept]);
  expect(model.requests).toBe(3);
});

test("a model that takes no effort loses that option alone", async () => {
  const { model, ask } = await testChecker({ unsupported: ["reasoning_effort"] });
  await ask();
  expect(model.calls[0].body).toMatchObject({ max_tokens: 700, response_format: { type: "json_schema" } });
});

test("a 400 that names no option does not turn the schema off for later calls", async () => {
  const { model, ask } = await testChecker();
  model.chooseFault = () => (model.requests === 1 ? "unexplained" : null);
  await ask();
  await ask();
  expect(model.calls.map(({ body }) => [body.max_tokens, "response_format" in body])).toEqual([
    [700, false],
    [700, true],
  ]);
});

test("a name with its maker's prefix gets that model's low effort", async () => {
  const { model, ask } = await testChecker({}, { OPENAI_MODEL: "openai/gpt-5.4-mini" });
  await ask();
  expect(model.calls[0].body.reasoning_effort).toBe("none");
});

test.each([
  ["openai/gpt-5.4-mini", "gpt-5.4-mini"],
  ["openai/gpt-5.4-mini:nitro", "gpt-5.4-mini"],
  ["anthropic/claude-sonnet-4.5", "claude-sonnet-4-5"],
  ["models/gemini-2.5-flash", "gemini-2.5-flash"],
])("%s has the price of %s", async (name, listed) => {
  const tokens = { inputTokens: 1000, outputTokens: 1000 };
  expect(await priceOf(name, tokens)).toBeCloseTo((await priceOf(listed, tokens))!, 9);
});

test("a model with Ollama's tag is not priced as its hosted namesake", async () => {
  expect(await priceOf("deepseek-r1:8b", { inputTokens: 1000, outputTokens: 1000 })).toBeNull();
});
