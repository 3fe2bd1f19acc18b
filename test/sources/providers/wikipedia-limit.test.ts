import { afterAll, expect, onTestFinished, test, vi } from "vitest";
import { searchConfigOf } from "../../../src/app/configs.ts";
import { parseSettings } from "../../../src/app/settings.ts";
import { createWikipedia } from "../../../src/sources/providers/wikipedia.ts";
import { createParser } from "../../../src/sources/readers/pool/parser.ts";
import { testWorld } from "../../support/app.ts";
import { searchOptions } from "../options.ts";

const parser = createParser({ threads: 1 });
afterAll(() => parser.close());

/** Each `open()` is a process of its own. The clock stands still until the test moves it. */
async function setUp(env: Record<string, string>) {
  const { search } = await testWorld();
  vi.useFakeTimers({ toFake: ["Date"] });
  onTestFinished(() => void vi.useRealTimers());
  const config = searchConfigOf(parseSettings({ ...search.env.wikipedia, ...env })).wikipedia;
  const open = () => {
    const wikipedia = createWikipedia(config, parser);
    const once = () => wikipedia.search("barrage", searchOptions({ withText: true }));
    return { once, times: (count: number) => Promise.allSettled(Array.from({ length: count }, once)) };
  };
  return { search, open, turnedAway: () => search.calls.filter(({ answeredAt }) => answeredAt === null) };
}

test("with a contact address, which it is told, Wikipedia takes a whole run's searches", async () => {
  const { search, open, turnedAway } = await setUp({ FOOTNOTE_CONTACT: "ops@example.org" });
  expect((await open().times(12)).map(({ status }) => status)).toEqual(Array(12).fill("fulfilled"));
  expect(search.lastRequest!.headers["user-agent"]).toContain("(ops@example.org;");
  expect(turnedAway()).toEqual([]);
});

test("without one, searches past the limit are not sent, and name the setting", async () => {
  const { open, turnedAway } = await setUp({ FOOTNOTE_SEARCH: "" });
  const outcomes = await open().times(12);
  const skipped = { reason: { code: "unusable", message: expect.stringContaining("FOOTNOTE_CONTACT") } };
  expect(outcomes).toMatchObject([...Array(9).fill({ status: "fulfilled" }), skipped, skipped, skipped]);
  expect(turnedAway()).toEqual([]);
});

test("as the only search, it waits for the next minute", async () => {
  const { open, turnedAway } = await setUp({});
  const wikipedia = open();
  await wikipedia.times(9);
  vi.advanceTimersByTime(60_900);
  expect(await wikipedia.times(3)).toMatchObject(Array(3).fill({ status: "fulfilled" }));
  expect(turnedAway()).toEqual([]);
});

test("a limit that another process used up is waited out, and is no outage", async () => {
  const { open } = await setUp({});
  await open().times(9);
  const second = open();
  await second.once();
  await expect(second.once()).rejects.toMatchObject({ code: "unavailable", retryAfterMs: undefined });
  vi.advanceTimersByTime(60_000);
  expect((await second.once()).hits).not.toEqual([]);
});
