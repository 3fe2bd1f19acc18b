import { describe, expect, it } from "vitest";
import { CHANNEL } from "../../stand-ins/discord/world.ts";
import { attempt, setUp, text } from "./bot.ts";

const brief = { name: "brief.pdf", bytes: new TextEncoder().encode("%PDF-1.7") };
const failure = (kind: string, message = "") => ({
  name: "PlatformError",
  kind,
  message: expect.stringContaining(message),
});

describe("posting", () => {
  it("pings nobody and unfurls nothing, in posts, edits and captions", async () => {
    const { discord, platform, place, user } = await setUp();
    const loud = { lines: [[`@everyone <@${user}> `, { user }, " ", { link: "https://a.example/", label: "@here" }]] };
    const flags = [];
    discord.onRequest(({ body }) => flags.push(body.flags));
    await platform.edit(place, await platform.post(place, loud, attempt()), loud, false);
    await platform.upload(place, brief, loud, attempt());
    const quiet = { text: `@everyone <@${user}> @asker @here`, pings: [] };
    expect(discord.messages(place.channel)).toMatchObject([quiet, quiet]);
    expect(flags).toEqual([4, 4, 4]);
  });

  it("sends the largest message that fits, and takes its buttons away in an edit", async () => {
    const { discord, platform, place } = await setUp();
    const buttons = Array.from({ length: 20 }, () => ({ action: "a".repeat(90), label: "b".repeat(100) }));
    const id = await platform.post(place, { ...text("a".repeat(1980)), buttons }, attempt());
    expect(discord.messages(place.channel)[0].buttons).toHaveLength(20);
    await platform.edit(place, id, { lines: [] }, false);
    expect(discord.messages(place.channel)).toMatchObject([{ text: "", buttons: [] }]);
  });

  it("names each missing permission before anything is posted", async () => {
    const { discord, platform, place, caughtUp } = await setUp();
    discord.deny(place.channel, ["attach", "history"]);
    await caughtUp();
    const refused = failure("unreachable", "grant it Attach Files and Read Message History under");
    await expect(platform.post(place, text("Hello"), attempt())).rejects.toMatchObject(refused);
    expect(discord.messages(place.channel)).toEqual([]);
  });

  it("tells a deleted thread, a closed DM and an oversized file from an outage", async () => {
    const { discord, platform, place, user } = await setUp();
    const root = await platform.post(place, text("Root"), attempt());
    const thread = await platform.openThread(place, root, "Title");
    const direct = await platform.openDirect(place.workspace, user);
    discord.deleteMessage(root);
    discord.world.users.get(user).member = false;

    await expect(platform.post(thread, text("Hi"), attempt())).rejects.toMatchObject(failure("unreachable", "deleted"));
    await expect(platform.edit(place, root, text("Hi"), false)).rejects.toMatchObject(
      failure("unreachable", "deleted"),
    );
    await expect(platform.post(direct, text("Hi"), attempt())).rejects.toMatchObject(failure("unreachable", "Privacy"));
    const large = { name: "large.pdf", bytes: new Uint8Array(11 * 2 ** 20) };
    await expect(platform.upload(place, large, text("Hi"), attempt())).rejects.toMatchObject(failure("rejected"));
    expect(discord.violations.splice(0)).toHaveLength(1);
  });
});

describe("exactly once", () => {
  it.each(["lost_reply", "server_error", "rate_limit"] as const)(
    "leaves resending to the caller after a %s",
    async (fault) => {
      const { discord, platform, place } = await setUp();
      let requests = 0;
      discord.injectFaults(() => (++requests === 1 ? fault : null));
      const began = Date.now();
      await expect(platform.post(place, text("Once"), attempt("key"))).rejects.toMatchObject({
        kind: "retry",
        retryAfterMs: fault === "rate_limit" ? 100 : undefined,
      });
      expect(requests).toBe(1);
      const id = await platform.post(place, text("Once"), attempt("key", began));
      expect(discord.messages(place.channel)).toMatchObject([{ id }]);
    },
  );

  it("finds a message and a file after the nonce window, behind pages of other messages", async () => {
    const { discord, platform, place, where } = await setUp();
    const began = Date.now();
    for (let count = 0; count < 230; count++) await discord.say(where, "chatter");
    discord.injectFaults(() => "lost_reply");
    await expect(platform.post(place, text("Once"), attempt("post"))).rejects.toMatchObject(failure("retry"));
    await expect(platform.upload(place, brief, { lines: [] }, attempt("file"))).rejects.toMatchObject(failure("retry"));
    discord.injectFaults(null);
    discord.passTime(3_600_000);

    const id = await platform.post(place, text("Other words by now"), attempt("post", began));
    const fileId = await platform.upload(place, brief, { lines: [] }, attempt("file", began));
    expect(discord.messages(place.channel)).toMatchObject([
      { id, text: "Once" },
      { id: fileId, files: [brief] },
    ]);
  });

  it("does not take another message with the same text for its own", async () => {
    const { discord, platform, place } = await setUp();
    const began = Date.now();
    const first = await platform.post(place, text("Judge: enough"), attempt("first"));
    const second = await platform.post(place, text("Judge: enough"), attempt("second", began));
    expect(discord.messages(place.channel).map(({ id }) => id)).toEqual([first, second]);
  });

  it("posts once when two attempts race and neither sees the other", async () => {
    const { discord, platform, place } = await setUp();
    const ids = await Promise.all([1, 2].map(() => platform.post(place, text("Once"), attempt("key"))));
    expect(discord.messages(place.channel).flatMap(({ id }) => [id, id])).toEqual(ids);
  });
});

describe("threads", () => {
  it.each([
    ["  \n", "Research"],
    ["a".repeat(300), `${"a".repeat(99)}…`],
  ])("opens one, safely twice, whatever the title", async (title, name) => {
    const { discord, platform, place } = await setUp();
    const root = await platform.post(place, text("Root"), attempt());
    expect(await platform.openThread(place, root, title)).toEqual({ ...place, thread: root });
    expect(await platform.openThread(place, root, title)).toEqual({ ...place, thread: root });
    expect(discord.world.channels.get(root).name).toBe(name);
  });

  it("posts in place in a DM, a voice chat, a forum post and a channel without threads", async () => {
    const { discord, platform, placeIn, place, user, caughtUp } = await setUp();
    const forum = discord.world.addChannel({ type: CHANNEL.forum });
    const places = [
      await platform.openDirect(place.workspace, user),
      placeIn(discord.world.addChannel({ type: CHANNEL.voice }).id),
      { ...placeIn(forum.id), thread: discord.world.addChannel({ type: CHANNEL.thread, parent: forum }).id },
      placeIn(discord.addChannel("threadless")),
    ];
    await caughtUp();
    for (const each of places) {
      expect(await platform.openThread(each, await platform.post(each, text("Root"), attempt()), "Title")).toEqual(
        each,
      );
    }
  });

  it("reopens an archived thread to edit in it, but not a locked one", async () => {
    const { discord, platform, place } = await setUp();
    const thread = await platform.openThread(place, await platform.post(place, text("Root"), attempt()), "Title");
    const id = await platform.post(thread, text("Before"), attempt());
    const state = discord.world.channels.get(thread.thread);
    state.archived = true;
    await platform.edit(thread, id, text("After"), false);
    expect(discord.messages(place.channel)[1]).toMatchObject({ text: "After", thread: thread.thread });

    Object.assign(state, { archived: true, locked: true });
    await expect(platform.edit(thread, id, text("Again"), false)).rejects.toMatchObject(
      failure("unreachable", "locked"),
    );
  });
});

describe("rate limits", () => {
  it("waits its turn in a channel and overall, skips optional edits, and acknowledges ahead of the queue", async () => {
    const { discord, platform, place, placeIn, where } = await setUp({ rateLimits: true });
    const id = await platform.post(place, text("Root"), attempt());
    const edits = await Promise.all(
      [1, 2, 3, 4, 5].map((step) => platform.edit(place, id, text(`Step ${step}`), true)),
    );
    expect(edits).toEqual([true, true, true, false, false]);
    expect(await platform.edit(place, id, text("The answer"), false)).toBe(true);

    const places = [...Array(6).fill(place), ...Array.from({ length: 110 }, () => placeIn(discord.addChannel()))];
    const posts = Promise.all(places.map((each) => platform.post(each, text("Hello"), attempt())));
    await discord.research(where, "Why?");
    expect(discord.messages(places.at(-1).channel)).toEqual([]);
    expect(new Set(await posts).size).toBe(116);
    expect(discord.violations).toEqual([]);
  });
});

it.each([160006, 160007])("works in the channel when it has too many threads (%i)", async (code) => {
  const { discord, platform, place } = await setUp();
  discord.world.threadLimit = code;
  expect(await platform.openThread(place, await platform.post(place, text("Why?"), attempt()), "Why?")).toEqual(place);
});
