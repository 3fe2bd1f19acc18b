import { expect, test } from "vitest";
import { CUSTOMER, stockWorld } from "../../support/business.ts";
import { QUESTION } from "../../support/world.ts";
import { testSite } from "./site.ts";

test("a question becomes a brief with its downloads and trace", async () => {
  const site = await testSite();
  const run = await site.ask({ depth: "quick" });
  const stream = await site.text(`${run.path}/events`);
  expect(stream).toMatch(/event: step\ndata: .*Searched &quot;/);
  expect(stream).toMatch(/event: finished/);

  const page = await site.text(run.path);
  expect(page).toContain("€412 million");
  expect(page).not.toContain("brief.csv");
  const json = await site.get(`${run.path}/brief.json`);
  expect(json.headers.get("content-disposition")).toBe('attachment; filename="brief.json"');
  expect(await json.json()).toMatchObject({ runId: run.id, status: "complete" });
  expect(await site.text(`${run.path}/brief.md`)).toContain("€412 million");
  expect(await site.text(`${run.path}/trace`)).toContain(run.id);
  for (const name of ["brief.csv", "brief.exe"]) expect((await site.get(`${run.path}/${name}`)).status).toBe(404);
});

test("a stream that reconnects goes on after the last step it saw", async () => {
  const site = await testSite();
  const run = await site.ask();
  const ids = async (headers = {}) =>
    [...(await site.text(`${run.path}/events?after=0`, headers)).matchAll(/^id: (\d+)/gm)].map((match) => match[1]!);
  const all = await ids();
  expect(all.length).toBeGreaterThan(3);
  expect(await ids({ "last-event-id": all[1] })).toEqual(all.slice(2));
});

test("a form sent twice makes one run, and edited makes another", async () => {
  const site = await testSite({ work: false });
  const [first, second] = await Promise.all([site.ask({ nonce: "n" }), site.ask({ nonce: "n" })]);
  expect(second.id).toBe(first.id);
  await site.ask({ nonce: "n", depth: "quick" });
  expect(await site.listed()).toHaveLength(2);
});

test("a limit is shown as it is worded, with the question kept as text", async () => {
  const site = await testSite({ work: false, env: { FOOTNOTE_DAILY_RUNS_PER_USER: "1" } });
  await site.ask();
  const response = await site.post("/", { question: "Is </textarea><b> kept?", depth: "deep" });
  const page = await response.text();
  expect(response.status).toBe(429);
  expect(page).toContain("have the host raise FOOTNOTE_DAILY_RUNS_PER_USER");
  expect(page).toContain("Is &lt;/textarea&gt;&lt;b&gt; kept?</textarea>");
  expect(page).toContain('value="deep" checked');
});

test("bad input is turned down with its cause", async () => {
  const site = await testSite({ work: false });
  const files = Array.from({ length: 6 }, (_, index) => new File(["text"], `${index}.txt`));
  for (const [fields, cause] of [
    [{ question: " " }, "The question is empty"],
    [{ question: "x".repeat(4001) }, "too long"],
    [{ depth: "bottomless" }, "quick, standard or deep"],
    [{ kind: "export" }, '"kind"'],
    [{ kind: "prospects", count: "many" }, "from 1 to 100"],
    [{ files }, "at most 5 files"],
  ] as const) {
    const response = await site.post("/", { question: QUESTION, ...fields });
    expect([response.status, await response.text()]).toEqual([400, expect.stringContaining(cause)]);
  }
  expect(await site.listed()).toEqual([]);
});

test("a form cannot name a folder on the host, or a parent", async () => {
  const site = await testSite({ work: false });
  const { request } = await site.ask({ docsDir: site.world.folder, parentId: "1", kind: "prospects", count: "3" });
  expect(request).toMatchObject({ docsDir: null, parentId: null, kind: "prospects", count: 3 });
});

test("an attached file is read and cited under its own name", async () => {
  const site = await testSite({ hasModel: false });
  const files = [new File(["The Quillon ferry carried 48,200 passengers in 2025."], "färja.txt")];
  const run = await site.ask({ question: "How many passengers did the Quillon ferry carry?", files });
  await site.app.until(run.id, "finished");
  expect(await site.text(run.path)).toMatch(/48,200[^]*färja\.txt/);
  expect(await site.text("/")).not.toContain('value="market"');
});

test("a follow-up and a deeper run continue the brief, and a plan can be amended once", async () => {
  const site = await testSite();
  const run = await site.ask();
  await site.app.until(run.id, "finished");
  const followUp = await site.runOf(await site.post(run.path, { action: "followup", question: "Who lent the money?" }));
  expect(followUp.request).toMatchObject({ kind: "followup", parentId: run.id, question: "Who lent the money?" });
  expect((await site.app.until(followUp.id, "finished")).summary).not.toBeNull();

  const deeper = await site.runOf(await site.post(run.path, { action: "deeper" }));
  expect(deeper.request).toMatchObject({ depth: "deep", parentId: run.id, question: QUESTION });
  const { id } = await site.app.until(deeper.id, "prompt");
  const reply = async (answer: string) =>
    (await site.post(deeper.path, { action: "reply", prompt: id, answer })).status;
  expect([await reply("Cover the loan"), await reply("Cover the loan"), await reply("Start")]).toEqual([303, 303, 409]);
  expect((await site.app.until(deeper.id, "reply")).answer).toBe("Cover the loan");
});

test("a list of prospects can be downloaded as CSV", async () => {
  const site = await testSite({ stock: stockWorld });
  const run = await site.ask({ question: CUSTOMER, kind: "prospects", count: "3" });
  await site.app.until(run.id, "finished");
  expect(await site.text(run.path)).toContain(`${run.token}/brief.csv`);
  const csv = await site.get(`${run.path}/brief.csv`);
  expect(await csv.text()).toContain("Alder Freight");
  expect(csv.headers.get("content-disposition")).toBe('attachment; filename="prospects.csv"');
});

test("a failed run says why", async () => {
  const site = await testSite({ env: { OPENAI_API_KEY: "sk-wrong-0123456789" } });
  const run = await site.ask();
  await site.app.until(run.id, "finished");
  expect(await site.text(run.path)).toMatch(/role="alert">[^<]*OPENAI_API_KEY/);
});

test("earlier runs are the web's alone, and can be searched", async () => {
  const site = await testSite({ work: false });
  await site.app.submit({ question: "Asked in chat" });
  await site.ask({ question: "Eel counts" });
  await site.ask({ question: "Dredging prices" });
  const home = await site.text("/");
  expect(home).toMatch(/Dredging prices[^]*Eel counts/);
  expect(home).not.toContain("Asked in chat");
  expect(await site.text("/?search=eel")).toContain("Eel counts");
  expect(await site.text("/?search=eel")).not.toContain("Dredging prices");
});

test("an Arabic question that opens with a Latin name runs right to left", async () => {
  const site = await testSite({ work: false });
  const { path } = await site.ask({ question: "GPT-5 كم كلّف المشروع؟" });
  for (const page of [path, "/"]) expect(await site.text(page)).toContain('dir="rtl">GPT-5');
});
