import { expect, test } from "vitest";
import type { Input, Platform } from "../../src/chat/platform.ts";
import type { RunEvent } from "../../src/research/events.ts";
import { finished, started, textOf } from "./fixtures.ts";
import { startRig, until } from "./rig.ts";

const threadless: Partial<Platform> = { name: "discord", openThread: async (place) => place };
const saying = (text: string, replyToId: string | null = null): Input => ({
  type: "message",
  messageId: "said",
  text,
  files: [],
  replyToId,
});
const prompt: RunEvent = {
  type: "prompt",
  id: "which",
  text: "Which Mercury?",
  items: [],
  options: ["The planet"],
  freeText: null,
  expiresAt: 0,
};
const inThread = { place: { workspace: "W", channel: "C", thread: "T" } };

async function answersTo(rig: Awaited<ReturnType<typeof startRig>>["rig"]) {
  const events = await rig.runs.events((await rig.allRuns())[0].id);
  return events.flatMap((event) => (event.type === "reply" ? [event.answer] : []));
}

test.each(["brief.pdf", "trace.html"])("without threads, a reply to %s follows up its own brief", async (name) => {
  const { rig } = await startRig({}, threadless);
  const edited: string[] = [];
  rig.before = (call) => call === "edit" && edited.push(call);
  await rig.ask("Why?");
  await rig.play(started, finished());
  await rig.settled();
  const markdown = rig.sent[0].message.buttons!.find(({ label }) => label === "Markdown")!;
  // The rig stores no brief, so the one file that can be asked for is the trace.
  await rig.act({ type: "click", action: markdown.action.replace(/md$/, "trace") });
  await rig.settled();
  expect(edited).toHaveLength(1);
  await rig.ask("Something else?");
  await rig.play(started, finished());
  await rig.settled();

  await rig.act(saying("Since when?", String(rig.sent.findIndex(({ file }) => file === name))));
  const [first, , reply] = await rig.allRuns();
  expect(reply.request).toMatchObject({ kind: "followup", parentId: first.id });
});

test("what was asked in a private thread is not shown or sent to its channel's other readers", async () => {
  const { rig } = await startRig({}, { name: "discord" });
  const inside = { place: { workspace: "W", channel: "C", thread: "T", privateThread: true } } as const;
  await rig.act(saying("Whom should we buy? --every daily"), "asker", inside);
  await rig.play(started, finished());
  await rig.settled();
  const history: Input = { type: "manage", command: "history", search: "" };

  expect(textOf(await rig.act(history, "colleague"))).toBe("No briefs yet.");
  // The answer to a mention is seen by the whole channel.
  expect(textOf(await rig.act(saying("history")))).toBe("No briefs yet.");
  expect(textOf(await rig.act(saying("watches")))).toContain("No watches");
  expect(textOf(await rig.act(history))).toContain("Whom should we buy?");
  const page = await rig.act(history, "member", inside);
  expect(textOf(page)).toContain("Whom should we buy?");
  expect(textOf(await rig.click(page, "Send me 1", "colleague"))).toContain("no longer kept");
});

test("a question that is delivered again does not answer its own prompt", async () => {
  const { rig } = await startRig();
  const ask = () => rig.act(saying("How hot is Mercury?"), "asker", { ...inThread, key: "once" });
  await ask();
  await rig.play(started, prompt);
  await ask();
  expect(await answersTo(rig)).toEqual([]);
  expect(await rig.allRuns()).toHaveLength(1);
});

test("without threads, the asker's next words answer the prompt unless they are a question", async () => {
  const { rig } = await startRig({}, threadless);
  await rig.act(saying("How hot is Mercury?"));
  await rig.play(started, prompt);
  await rig.act(saying("How far is Venus?"));
  await rig.act(saying("history of the euro"), "colleague");
  await rig.act(saying("the metal"));
  expect(await answersTo(rig)).toEqual(["the metal"]);
  expect(await rig.allRuns()).toHaveLength(3);
});

test("a colleague's early follow-up does not keep the asker from answering", async () => {
  const { rig } = await startRig();
  await rig.act(saying("How hot is Mercury?"), "asker", inThread);
  await rig.play(started, prompt);
  await rig.act(saying("And at night?"), "colleague", inThread);
  await until(() => expect(rig.texts().join()).toContain("And at night?"));
  await rig.act(saying("the planet"), "asker", inThread);
  expect(await answersTo(rig)).toEqual(["The planet"]);
  expect(await rig.allRuns()).toHaveLength(2);
});
