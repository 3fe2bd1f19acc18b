import { describe, expect, it, onTestFinished, vi } from "vitest";
import { createPacer } from "../../../adapters/slack/pacer.ts";
import { createSlack } from "../../../adapters/slack/platform.ts";
import { signedRequest } from "../../stand-ins/slack/transport.ts";
import { APP_TOKEN, BOT_TOKEN } from "../../stand-ins/slack/workspace.ts";
import { connect, standIn } from "./harness.ts";

const ignore = async () => null;

describe("starting", () => {
  it.each([
    [{ botToken: "xoxb-wrong" }, "SLACK_BOT_TOKEN"],
    [{ botToken: APP_TOKEN }, "SLACK_BOT_TOKEN"],
    [{ appToken: "xapp-wrong" }, "SLACK_APP_TOKEN"],
    [{ appToken: BOT_TOKEN }, "SLACK_APP_TOKEN"],
  ])("with %o names %s", async (wrong, setting) => {
    const { config } = await standIn();
    const error = await createSlack({ ...config, ...wrong })
      .start(ignore)
      .catch((thrown) => thrown);
    expect(error).toMatchObject({ name: "FootnoteError", code: "key_rejected" });
    expect(error.message).toContain(setting);
    expect(error.message).not.toContain(Object.values(wrong)[0]);
  });

  it("with half a configuration names both ways to finish it", async () => {
    const { config } = await standIn();
    expect(() => createSlack({ ...config, appToken: undefined })).toThrow(/SLACK_APP_TOKEN.*SLACK_SIGNING_SECRET/);
  });

  it("is refused when briefs could not be attached", async () => {
    const { slack, config } = await standIn();
    slack.state.scopes.delete("files:write");
    await expect(createSlack(config).start(ignore)).rejects.toThrow(/files:write.*manifest\.yml/);
  });
});

describe("Socket Mode", () => {
  it("takes commands while Slack refreshes its socket", async () => {
    const { slack, inbox, where } = await connect();
    slack.disconnect("refresh");
    await slack.research(where, "Why?");
    await expect.poll(() => slack.state.calls["apps.connections.open"]).toBe(2);
    expect(inbox.got).toHaveLength(1);
  });

  it("comes back after a 503 while reconnecting", async () => {
    const { slack, bot, inbox, where } = await connect();
    slack.refuseSockets(true);
    slack.disconnect("refresh");
    await expect.poll(() => slack.state.calls["apps.connections.open"]).toBe(2);
    slack.disconnect("drop");
    await expect.poll(() => bot.connected()).toBe(false);
    slack.refuseSockets(false);

    await slack.connected("");
    await slack.research(where, "Why?");
    expect(inbox.got).toHaveLength(1);
    expect(bot.connected()).toBe(true);
  });

  it("fails a command whose socket dies before the acknowledgement", async () => {
    const { slack, inbox, where } = await connect();
    inbox.answer = () => new Promise(() => slack.disconnect("drop"));
    await expect(slack.research(where, "Why?")).rejects.toThrow("socket closed");
  });
});

describe("HTTP", () => {
  const url = "http://127.0.0.1";
  const command = {
    command: "/research",
    team_id: "T1",
    channel_id: "C1",
    user_id: "U1",
    response_url: url,
    trigger_id: "1",
  };
  const signed = (how = {}) => signedRequest(url, "slash_commands", command, how);

  it.each([
    ["a signed request", () => signed(), 200],
    ["another secret", () => signed({ secret: "other" }), 401],
    ["an old timestamp", () => signed({ at: Date.now() - 360_000 }), 401],
    ["a future timestamp", () => signed({ at: Date.now() + 360_000 }), 401],
    ["a changed body", () => new Request(signed(), { method: "POST", body: "command=%2Fresearch" }), 401],
    ["no signature", () => new Request(url, { method: "POST", body: "command=%2Fresearch" }), 401],
    ["a huge body", () => new Request(url, { method: "POST", body: "x".repeat(2 ** 21) }), 413],
    ["JSON that is no object", () => signedRequest(url, "events_api", []), 400],
  ])("answers %s", async (_, request, status) => {
    const { bot, inbox } = await connect({ mode: "http" });
    expect((await bot.handle(request())).status).toBe(status);
    expect(inbox.got).toHaveLength(status === 200 ? 1 : 0);
  });

  it("turns requests away once stopped, so that Slack tries again", async () => {
    const { bot } = await connect({ mode: "http" });
    await bot.stop();
    expect((await bot.handle(signed())).status).toBe(503);
  });
});

it("forgets the allowances of channels that have gone quiet", async () => {
  vi.useFakeTimers({ toFake: ["performance"] });
  onTestFinished(() => void vi.useRealTimers());
  const pacer = createPacer();
  const post = (key) => pacer.take({ key, rate: { perMinute: 60, burst: 12 } }, new AbortController().signal);
  for (let channel = 0; channel < 1000; channel += 1) await post(`C${channel}`);
  vi.advanceTimersByTime(61_000);
  await post("C0");
  expect(pacer.size()).toBe(1);
});
