import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, it } from "vitest";
import type { Form } from "../../../src/chat/platform.ts";
import { BOT_USER } from "../../stand-ins/slack/workspace.ts";
import { attempt, connect, says } from "./harness.ts";

const FORM: Form = {
  action: "share:1",
  title: "A title that is longer than Slack allows",
  submit: "Send",
  fields: [
    { type: "text", name: "note", label: "Note", maxChars: 4000 },
    { type: "choice", name: "depth", label: "Depth", options: [{ value: "quick", label: "Quick" }], initial: "quick" },
    { type: "recipient", label: "To" },
  ],
};
const texts = (act) => act.told().map(({ text }) => text);

describe.each(["socket", "http"] as const)("input over %s", (mode) => {
  it("passes a command on as typed, and answers in the acknowledgement with no Web API call", async () => {
    const { slack, inbox, where, user, place } = await connect({ mode });
    inbox.answer = async () => ({ message: says("Queued") });
    const question = "Is R&D <5% at https://example.com/?a=1&b=2, @channel?";
    const act = await slack.research(where, question, { depth: "quick", site: "example.org", to: { user } });

    expect(inbox.got).toMatchObject([
      {
        input: { type: "command", text: `${question} --quick --site example.org --to <@${user}>` },
        origin: { person: { id: user, name: "asker" }, place, direct: false },
      },
    ]);
    expect(texts(act)).toEqual(["Queued"]);
    expect(Object.keys(slack.state.calls).filter((name) => !/^(auth|apps)\./.test(name))).toEqual([]);
  });

  it.each(["command", "mention"])("acknowledges a %s only once the inbox has stored it", async (kind) => {
    const { slack, inbox, where } = await connect({ mode });
    const order = [];
    inbox.answer = async () => {
      await sleep(50);
      order.push("stored");
      return null;
    };
    await (kind === "command" ? slack.research(where, "Why?") : slack.say(where, "Why?", { mention: true }));
    order.push("acknowledged");
    expect(order).toEqual(["stored", "acknowledged"]);
  });

  it("gives every delivery of one act the same key, and each act its own", async () => {
    const { slack, inbox, where } = await connect({ mode });
    await (await slack.say(where, "Why?", { mention: true })).redeliver();
    await (await slack.research(where, "Why?")).redeliver();
    await slack.research(where, "Why?");
    const keys = inbox.got.map(({ origin }) => origin.key);
    expect(keys.map((key) => keys.indexOf(key))).toEqual([0, 0, 2, 2, 4]);
  });

  it("carries a click through a form and back to the thread where it began", async () => {
    const { slack, bot, inbox, user, place } = await connect({ mode });
    const thread = { ...place, thread: await bot.post(place, says("Root"), attempt()) };
    const id = await bot.post(thread, { ...says("Done"), buttons: [{ action: "open:1", label: "Share" }] }, attempt());
    inbox.answer = async (input) => (input.type === "click" ? { form: FORM } : { message: says("Sent") });
    const manager = slack.addUser({ name: "manager" });

    const submitted = await (await slack.click(user, id, "Share")).submit({ Note: "a < b", To: { user: manager } });

    expect(inbox.got.map(({ input }) => input)).toEqual([
      { type: "click", action: "open:1" },
      { type: "form", action: "share:1", values: { note: "a < b", depth: "quick" }, recipient: { user: manager } },
    ]);
    expect(inbox.got.map(({ origin }) => origin.place)).toEqual([thread, thread]);
    await expect.poll(() => submitted.told()).toMatchObject([{ text: "Sent", thread: thread.thread }]);
    expect(slack.violations).toEqual([]);
  });
});

describe("an input that could not be stored", () => {
  it.each(["socket", "http"] as const)("is left for Slack to deliver again, over %s", async (mode) => {
    const { slack, inbox, where } = await connect({ mode });
    inbox.answer = async () => {
      if (inbox.got.length === 1) throw new Error("The database is away");
      return null;
    };
    await slack.say(where, "Why?", { mention: true });
    expect(inbox.got).toHaveLength(2);
  });

  it("fails in front of the person, if it is a command", async () => {
    const { slack, inbox, where } = await connect({ mode: "http" });
    inbox.answer = () => Promise.reject(new Error("The database is away"));
    await expect(slack.research(where, "Why?")).rejects.toThrow("status 500");
  });
});

describe("messages", () => {
  it("passes on a mention in a thread, and a DM with its files", async () => {
    const { slack, bot, inbox, where, user, place } = await connect();
    const { messageId: thread } = await slack.say(where, "Sales fell.");
    await slack.say({ ...where, thread }, "Why?", { mention: true });
    const file = { name: "sales.csv", bytes: Buffer.from("year,sales") };
    await slack.say({ user, channel: slack.directChannel(user) }, "And here?", { files: [file] });

    expect(inbox.got).toMatchObject([
      { input: { type: "message", text: "Why?" }, origin: { place: { ...place, thread }, direct: false } },
      { input: { text: "And here?" }, origin: { direct: true, person: { name: "asker" } } },
    ]);
    expect(await bot.download(inbox.got[1].input.files[0], 100)).toEqual(file);
  });

  it.each([
    ["its own", { user: BOT_USER }],
    ["another bot's", { bot_id: "BOTHER" }],
    ["Slackbot's", { user: "USLACKBOT" }],
    ["an edited", { subtype: "message_changed" }],
  ])("acknowledges and ignores %s message", async (_, fields) => {
    const { slack, inbox, user } = await connect();
    const message = { user, channel: slack.directChannel(user), ts: "1.000001", text: "Why?", ...fields };
    await slack.sendEvent("message.im", { type: "message", channel_type: "im", ...message });
    await slack.sendEvent("app_mention", { type: "app_mention", ...message });
    expect(inbox.got).toEqual([]);
  });

  it("passes on the message that the shortcut was used on", async () => {
    const { slack, inbox, where } = await connect();
    const { messageId } = await slack.say({ ...where, user: slack.addUser() }, "Tea & coffee cost more");
    await slack.shortcut(where, messageId);
    expect(inbox.got).toMatchObject([
      {
        input: { type: "shortcut", messageId, text: "Tea & coffee cost more" },
        origin: { person: { id: where.user } },
      },
    ]);
  });

  it("keeps workspaces apart", async () => {
    const { slack, inbox } = await connect();
    const user = slack.addUser({ workspace: slack.otherWorkspace });
    await slack.research({ user, channel: slack.addChannel("open", [user]) }, "Why?");
    expect(inbox.got[0].origin.place.workspace).toBe(slack.otherWorkspace);
  });
});

describe("private replies", () => {
  it("reach the person who mentioned the bot, and nobody else", async () => {
    const { slack, inbox, where, channel } = await connect();
    inbox.answer = async () => ({ message: says("Over your limit") });
    const act = await slack.say(where, "Why?", { mention: true });
    await expect.poll(() => texts(act)).toEqual(["Over your limit"]);
    expect(slack.messages(channel)).toEqual([]);
  });

  it("reach a channel that the bot is not in, and a DM once the response address has expired", async () => {
    const { slack, inbox, user } = await connect();
    const act = await slack.research({ user, channel: slack.addChannel("closed") }, "Why?");
    await inbox.got[0].origin.tell(says("Soon"));
    slack.passTime(31 * 60_000);
    await inbox.got[0].origin.tell(says("Later"));
    expect(texts(act)).toEqual(["Soon"]);
    expect(slack.messages(slack.directChannel(user))).toMatchObject([{ text: "Later" }]);
  });

  it("fill the App Home, whose buttons are answered in the DM", async () => {
    const { slack, inbox, user } = await connect();
    const page = { ...says("Your watches"), buttons: [{ action: "pause:1", label: "Pause" }] };
    inbox.answer = async (input) => ({ message: input.type === "home" ? page : says("Paused") });
    expect(await slack.openHome(user)).toMatchObject({ text: "Your watches", buttons: ["Pause"] });
    const act = await slack.clickHome(user, "Pause");
    await expect.poll(() => act.told()).toMatchObject([{ text: "Paused", channel: slack.directChannel(user) }]);
  });
});
