import { expect, test } from "vitest";
import { contextIn, wasCut } from "../../src/models/context-window.ts";
import { evidenceRoom } from "../../src/research/runtime/fit-prompt.ts";
import { sentence } from "../stand-ins/model-script.ts";
import { testApp, testWorld } from "../support/app.ts";
import { testChecker } from "./checker.ts";

const entries = (count: number) =>
  Array.from({ length: count }, (_, n) => `Varnholm barrage entry ${n} records routine harbour business of no note.`);
const body = ["The Varnholm tidal barrage cost €412 million to build.", ...entries(1500)].join("\n\n");
const pages = [
  { path: "/log.txt", title: "Log", text: "Varnholm tidal barrage cost", body, contentType: "text/plain" },
];

test("with the context's size told, no prompt is too long and the evidence fills the room", async () => {
  const world = await testWorld({ pages, model: { contextTokens: 8192 } });
  const env = { ...world.env, FOOTNOTE_EVIDENCE_CHARS: "90000", FOOTNOTE_MODEL_CONTEXT_TOKENS: "8192" };
  const { brief, of } = await (await testApp(env)).ask({ depth: "quick" });
  expect(brief).toMatchObject({ mode: "model", status: "complete" });
  expect(of("model").filter(({ error }) => error)).toEqual([]);
  expect(world.model.callsTo("analyst")[0].input.length).toBeGreaterThan(9000);
  for (const { inputTokens, body } of world.model.calls) expect(inputTokens + body.max_tokens).toBeLessThan(8192);
});

test("a server that cuts prompts in silence is noticed, and the next run fits them from the start", async () => {
  const world = await testWorld({ pages, model: { contextTokens: 4096, overflow: "cuts" } });
  const app = await testApp({ ...world.env, FOOTNOTE_EVIDENCE_CHARS: "48000" });
  const first = await app.ask({ depth: "quick" });
  expect(first.brief).toMatchObject({ mode: "model", status: "complete" });
  expect(first.of("model").map(({ error }) => error)).toContainEqual(expect.stringContaining("OLLAMA_CONTEXT_LENGTH"));
  expect(world.model.callsTo("analyst").at(-1)?.cut).toBe(false);
  expect((await app.ask({ depth: "quick" })).of("model").filter(({ error }) => error)).toEqual([]);
});

test("a checker that lost its instructions passes nothing, and the same prompt is not sent again", async () => {
  const { model, ask } = await testChecker({ contextTokens: 2048, overflow: "cuts" });
  await expect(ask(() => entries(150).join("\n"))).rejects.toThrow("context window");
  expect(model.calls).toMatchObject([{ cut: true }]);
});

test("sentences whose passages do not fit the context together are checked in parts", async () => {
  const sentences = Array.from({ length: 5 }, (_, n) => `Gate ${n + 1} of the Varnholm barrage was costly.`);
  const text = sentences
    .map((first) => `${first} ${"The work went on through storm and calm. ".repeat(11)}`)
    .join("\n");
  const world = await testWorld({ pages: [{ path: "/gates", title: "Varnholm tidal barrage cost", text }] });
  world.model.script((prompt) =>
    prompt.agent === "analyst" ? { summary: sentences.map((one) => sentence(prompt, one, one)) } : undefined,
  );
  world.model.chooseFault = (prompt) => (prompt.agent === "checker" && prompt.sentences.length > 2 ? "overflow" : null);
  const { brief } = await (await testApp(world.env)).ask({ depth: "quick" });
  expect(brief.claims.length).toBeGreaterThan(2);
  expect(new Set(brief.claims.map(({ verdict }) => verdict))).toEqual(new Set(["supported"]));
});

test.each([
  ["This model's maximum context length is 4096 tokens. However, you requested 5210 tokens", 4096],
  ["request (9120 tokens) exceeds the available context size (8192 tokens), try increasing it", 8192],
  ["prompt is too long: 210412 tokens > 200000 maximum", 200_000],
  ["The input token count (1200000) exceeds the maximum number of tokens allowed (1048576).", 1_048_576],
  ["Request too large for gpt-4o on tokens per min (TPM): Limit 30000, Requested 36055.", 30_000],
  ["Your input exceeds the context window of this model.", undefined],
])("the size is read from %j", (message, tokens) => {
  expect(contextIn(message)).toBe(tokens);
});

test.each([
  ["English", "The committee reviewed the harbour's accounts in 2026. ", 4.8],
  ["Russian", "Комитет рассмотрел годовую отчётность порта за этот год. ", 4.8],
  ["Chinese", "委员会审查了港口今年的财务报告和预算。", 1.5],
  ["a padded table", "| Harbour dues          |              412 |\n", 6],
])("%s is not taken for cut by a thrifty tokenizer, but is when half is gone", (_, line, charsPerToken) => {
  const prompt = line.repeat(400);
  const tokens = prompt.length / charsPerToken;
  expect([wasCut(prompt, tokens), wasCut(prompt, tokens * 0.4)]).toEqual([false, true]);
});

test("a role's room for evidence is the setting, or less where its model's context is small", () => {
  const settings = { evidenceChars: 48_000, contextTokens: { analyst: 400_000, checker: 4096 } };
  const rooms = (["analyst", "judge", "checker"] as const).map((role) => evidenceRoom({ settings }, role));
  expect(rooms).toEqual([48_000, 48_000, expect.toSatisfy((chars) => chars > 2500 && chars < 4500)]);
});
