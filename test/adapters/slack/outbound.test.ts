import { describe, expect, it } from "vitest";
import { createSlack } from "../../../adapters/slack/platform.ts";
import { attempt, connect, says } from "./harness.ts";

const PDF = { name: "brief.pdf", bytes: new TextEncoder().encode("%PDF-1.7 brief") };

function failOnce(slack, method, fault) {
  slack.injectFaults((_, called) => {
    if (called !== method) return null;
    slack.injectFaults(null);
    return fault;
  });
}

describe("a post", () => {
  it.each([
    ["lost_reply", "channel"],
    ["lost_reply", "thread"],
    ["server_error", "thread"],
  ])("appears once after a %s in a %s, though another process tries again", async (fault, kind) => {
    const { slack, bot, config, place, channel } = await connect();
    const root = await bot.post(place, says("Root"), attempt());
    const target = kind === "thread" ? await bot.openThread(place, root, "Title") : place;
    const first = attempt();
    failOnce(slack, "chat.postMessage", fault);

    await expect(bot.post(target, says("Once"), first)).rejects.toMatchObject({ kind: "retry" });
    expect(slack.state.calls["chat.postMessage"]).toBe(2);
    const id = await createSlack(config).post(target, says("Once"), first.again());

    expect(slack.messages(channel)).toMatchObject([{ id: root }, { id, text: "Once", thread: target.thread }]);
  });

  it.each(["metadata", "blocks"])("is found again under 450 later messages, without its %s", async (dropped) => {
    const { slack, bot, place, where, channel } = await connect();
    const first = attempt();
    const id = await bot.post(place, says("Once"), first);
    delete slack.state.messages.get(id)[dropped];
    for (let count = 0; count < 450; count += 1) await slack.say(where, "Chatter");

    expect(await bot.post(place, says("Once"), first.again())).toBe(id);
    expect(slack.messages(channel)).toHaveLength(1);
  });

  it("joins a public channel, and says how to be let into a private one", async () => {
    const { slack, bot, place } = await connect();
    const channel = slack.addChannel("unjoined");
    await bot.post({ ...place, channel }, says("Here"), attempt().again());
    expect(slack.messages(channel)).toMatchObject([{ text: "Here" }]);

    await expect(
      bot.post({ ...place, channel: slack.addChannel("closed") }, says("No"), attempt()),
    ).rejects.toMatchObject({
      kind: "unreachable",
      message: expect.stringContaining("/invite"),
    });
  });

  it("leaves nothing in the channel when its thread was deleted", async () => {
    const { slack, bot, place, channel } = await connect();
    const root = await bot.post(place, says("Root"), attempt());
    slack.deleteMessage(root);
    const unreachable = { kind: "unreachable" };
    await expect(bot.post({ ...place, thread: root }, says("Late"), attempt())).rejects.toMatchObject(unreachable);
    await expect(bot.edit(place, root, says("Late"), false)).rejects.toMatchObject(unreachable);
    expect(slack.messages(channel)).toEqual([]);
  });

  it("is rejected for good when Slack can never take it", async () => {
    const { bot, place } = await connect();
    await expect(bot.post(place, says("x".repeat(20_000)), attempt())).rejects.toMatchObject({ kind: "rejected" });
  });
});

describe("an upload", () => {
  it("is in the thread, with its caption, before the next post", async () => {
    const { slack, bot, place, channel } = await connect();
    const thread = { ...place, thread: await bot.post(place, says("Root"), attempt()) };
    slack.state.shareDelayMs = 200;
    await bot.upload(thread, PDF, { lines: [[{ link: "https://example.com/t", label: "Trace" }]] }, attempt());
    await bot.post(thread, says("After"), attempt());
    expect(slack.messages(channel).slice(1)).toMatchObject([
      { files: [PDF], text: "Trace", links: ["https://example.com/t"], thread: thread.thread },
      { text: "After" },
    ]);
  });

  const steps = ["files.getUploadURLExternal", "upload", "files.completeUploadExternal"];
  it.each(steps.flatMap((step) => ["lost_reply", "server_error"].map((fault) => [fault, step])))(
    "appears once after a %s at %s",
    async (fault, step) => {
      const { slack, bot, place, channel } = await connect();
      const first = attempt();
      failOnce(slack, step, fault);
      await expect(bot.upload(place, PDF, says("Brief"), first)).rejects.toMatchObject({ kind: "retry" });
      await bot.upload(place, PDF, says("Brief"), first.again());
      await bot.upload(place, PDF, says("Brief"), first.again());
      expect(slack.messages(channel)).toMatchObject([{ files: [PDF] }]);
      expect(slack.violations).toEqual([]);
    },
  );

  it("starts over when an outage outlasts what Slack keeps of it", async () => {
    const { slack, bot, place, channel } = await connect();
    const first = attempt();
    failOnce(slack, "files.completeUploadExternal", "server_error");
    await expect(bot.upload(place, PDF, says("Brief"), first)).rejects.toMatchObject({ kind: "retry" });
    slack.passTime(24 * 3_600_000);
    await bot.upload(place, PDF, says("Brief"), first.again());
    expect(slack.messages(channel)).toMatchObject([{ files: [PDF] }]);
  });
});

describe("rate limits", () => {
  it("skips optional edits while there is still room for required ones", async () => {
    const { slack, bot, place, channel } = await connect();
    const id = await bot.post(place, says("Root"), attempt());
    const made = await Promise.all(Array.from({ length: 100 }, () => bot.edit(place, id, says("Busy"), true)));
    expect(made.filter(Boolean)).toHaveLength(13);

    expect(await bot.edit(place, id, says("Done"), false)).toBe(true);
    expect(slack.messages(channel)).toMatchObject([{ text: "Done", edits: 14 }]);
    expect(slack.violations).toEqual([]);
  });

  it("holds a flood in one channel back, lets another through, and does not hold up a shutdown", async () => {
    const { slack, bot, place, channel } = await connect();
    const flood = Promise.allSettled(Array.from({ length: 40 }, () => bot.post(place, says("Flood"), attempt())));
    await bot.post({ ...place, channel: slack.addChannel() }, says("Elsewhere"), attempt());
    await bot.stop();
    const failed = (await flood).filter(({ status }) => status === "rejected");

    expect(failed.at(-1)).toMatchObject({ reason: { kind: "retry" } });
    expect(slack.messages(channel)).toHaveLength(40 - failed.length);
    expect(slack.violations).toEqual([]);
  });

  it("would be over Slack's limit without its pacing", async () => {
    const { slack, config, place } = await connect();
    const unpaced = createSlack({ ...config, pacing: false });
    await Promise.allSettled(Array.from({ length: 40 }, () => unpaced.post(place, says("Flood"), attempt())));
    expect(slack.violations).toContain("chat.postMessage: over the rate limit");
  });

  it("waits as long as Retry-After says, even with pacing off", async () => {
    const { slack, bot, place } = await connect({ rateLimits: false });
    const id = await bot.post(place, says("Root"), attempt());
    failOnce(slack, "chat.update", "rate_limit");
    const before = performance.now();
    await expect(bot.edit(place, id, says("A"), false)).rejects.toMatchObject({ kind: "retry", retryAfterMs: 1000 });
    await bot.edit(place, id, says("B"), false);
    expect(performance.now() - before).toBeGreaterThanOrEqual(1000);
  });
});

it("logs no warning for a post outside a thread", async () => {
  const { bot, place, warnings } = await connect();
  await bot.post(place, says("Researching"), attempt());
  expect(warnings).toEqual([]);
});
