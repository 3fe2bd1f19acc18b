import { expect, test } from "vitest";
import { testChecker } from "../models/checker.ts";

test("a claim's checker is reminded after a malformed reply, and given more room after a cut-off one", async () => {
  const { model, check } = await testChecker();
  model.replies(
    "checker",
    "All good.",
    { cutOff: '{"failures": [' },
    { failures: [{ number: 1, reason: "It closed." }] },
  );
  expect(await check()).toEqual({ supported: false, problems: ["It closed."] });
  expect(model.calls.map(({ input, body }) => [input.includes("could not be read"), body.max_tokens])).toEqual([
    [false, 700],
    [true, 700],
    [true, 2100],
  ]);
});

test("a checker that stays malformed is asked twice, and passes nothing", async () => {
  const { model, check } = await testChecker();
  model.script(() => "All good.");
  expect(await check()).toEqual({ supported: false, problems: [expect.stringContaining("no verdict")] });
  expect(model.calls).toHaveLength(2);
});

test("a claim's calls are held to a run's limits", async () => {
  const { model, check } = await testChecker({}, { FOOTNOTE_RUN_MAX_USD: "0.001" });
  await expect(check()).rejects.toThrow("FOOTNOTE_RUN_MAX_USD");
  expect(model.requests).toBe(0);
});
