import { afterEach, beforeEach, describe, expect, test } from "vitest";
import { createHostedAgent } from "../../../src/sources/hosted/choose.ts";
import { finished } from "../../../src/sources/hosted/job.ts";
import { startHostedAgents, type HostedAgents } from "../../stand-ins/hosted-agents.ts";

const report = "A crossing costs 14 crowns.";
const urls = ["https://ferry.example/fares", "https://wiki.example/Ferry_(boat)"];
const task = { runId: "run-1", question: "What does the ferry cost?", maxUsd: 0.29 };
const { signal } = new AbortController();

let hosted: HostedAgents;
beforeEach(async () => void (hosted = await startHostedAgents({ report, urls })));
afterEach(() => hosted.close());

describe.each([
  ["openai", "OPENAI_API_KEY", { spend_control: { limit: 29 } }, 0.12],
  ["antigravity", "GEMINI_API_KEY", { agent_config: { max_total_tokens: "145000" } }, null],
] as const)("%s", (name, keySetting, cap, costUsd) => {
  const open = (changes = {}) => createHostedAgent({ ...hosted.config[name], ...changes });

  test("a job is created with a cap, runs, and ends in a lead with its pages", async () => {
    const agent = open();
    const id = await agent.create(task, signal);
    expect(hosted.jobs).toMatchObject([{ id, request: { input: task.question, ...cap } }]);
    hosted.hold = true;
    for (const state of ["queued", "running"] as const) {
      hosted.jobs[0]!.state = state;
      expect(await agent.poll(id, signal)).toEqual({ state: "running" });
    }
    hosted.hold = false;
    const lead = expect.stringContaining(report);
    expect(await agent.poll(id, signal)).toEqual({ state: "done", lead, urls, costUsd });
  });

  test.each(["lost_reply", "server_error"] as const)("%s on create is a lost reply, and one job", async (fault) => {
    hosted.createFaults.push(fault);
    await expect(open().create(task, signal)).rejects.toMatchObject({ code: "reply_lost" });
    expect(hosted.jobs).toHaveLength(1);
  });

  test("a create that provably started nothing may be sent again", async () => {
    hosted.createFaults.push("rate_limit");
    await expect(open().create(task, signal)).rejects.toMatchObject({ code: "unavailable", retryAfterMs: 1000 });
    expect(hosted.jobs).toEqual([]);
    const down = await startHostedAgents({ report, urls });
    await down.close();
    await expect(open(down.config[name]).create(task, signal)).rejects.toMatchObject({ code: "unavailable" });
  });

  test("a wrong key names its setting", async () => {
    const error = { code: "key_rejected", message: expect.stringContaining(keySetting) };
    await expect(open({ apiKey: "wrong" }).create(task, signal)).rejects.toMatchObject(error);
  });

  test.each([
    ["failed", /crashed|failed/],
    ["out_of_budget", /FOOTNOTE_HOSTED_AGENT_MAX_USD/],
  ] as const)("a job that is %s says why", async (state, reason) => {
    const id = await open().create(task, signal);
    hosted.jobs[0]!.state = state;
    expect(await open().poll(id, signal)).toEqual({ state: "failed", reason: expect.stringMatching(reason), costUsd });
  });

  test("a job can be cancelled, also twice", async () => {
    const id = await open().create(task, signal);
    await open().cancel(id);
    await open().cancel(id);
    expect(await open().poll(id, signal)).toMatchObject({
      state: "failed",
      reason: expect.stringContaining("cancelled"),
    });
  });

  test("after a lost reply, the run's own job is found where the API can list jobs", async () => {
    await open().create({ ...task, runId: "another-run" }, signal);
    hosted.createFaults.push("lost_reply");
    await expect(open().create(task, signal)).rejects.toThrow("did not reply");
    hosted.listLags = true;
    expect(await open().find(task.runId, signal)).toBeNull();
    hosted.listLags = false;
    expect(await open().find(task.runId, signal)).toBe(name === "openai" ? hosted.jobs[1]!.id : null);
  });
});

test("addresses are taken from prose without the punctuation around them", () => {
  const prose = "See https://a.example/x, (https://b.example/y) and <https://c.example/>. Also https://a.example/x.";
  const found = ["https://a.example/x", "https://b.example/y", "https://c.example/"];
  expect(finished(prose, ["file:notes.txt"], null)).toMatchObject({ urls: found });
});
