import type { LookupAddress } from "node:dns";
import { getDefaultAutoSelectFamilyAttemptTimeout, isIP } from "node:net";
import { Keyv } from "keyv";
import { afterAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { createReader } from "../../../src/sources/reader.ts";
import { createParser } from "../../../src/sources/readers/pool/parser.ts";
import { neverConnected } from "../../../src/support/errors.ts";
import { setUpConnections } from "../../../src/support/network/connections.ts";
import { NO_PROXIES, proxyFor } from "../../../src/support/network/proxies.ts";
import { searchOptions } from "../../sources/options.ts";
import { startDiscord } from "../../stand-ins/discord/driver.ts";
import { startProxy } from "../../stand-ins/proxy.ts";
import { startSlack } from "../../stand-ins/slack/driver.ts";
import { behindTls, makeCertificate } from "../../stand-ins/tls.ts";
import { testWorld } from "../app.ts";
import { startBot } from "../command.ts";
import { QUESTION } from "../world.ts";

function closeLater<T extends { close(): Promise<void> }>(thing: T): T {
  onTestFinished(() => thing.close());
  return thing;
}

test("with HTTPS_PROXY as the only way out, the bot connects, searches, reads and answers", async () => {
  const [world, proxy] = [await testWorld(), closeLater(await startProxy())];
  const [slack, discord] = [closeLater(await startSlack()), closeLater(await startDiscord())];
  const names = ["model", "search", "pages", "slack", "discord", "gateway"].map((name) => `${name}.test`);
  const certificate = makeCertificate(world.folder, names);
  const outside = async (url: string, name: string) =>
    closeLater(await behindTls(url, `${name}.test`, certificate)).url;
  slack.state.url = await outside(slack.state.url, "slack");
  discord.world.gatewayUrl = await outside(discord.world.gatewayUrl, "gateway");
  const page = await outside(world.web.urlOf("/barrage"), "pages");
  world.search.results = () => [page];

  const env = {
    ...world.env,
    ...slack.env,
    ...discord.env,
    OPENAI_BASE_URL: await outside(world.model.url, "model"),
    SEARXNG_BASE_URL: await outside(world.env.SEARXNG_BASE_URL, "search"),
    SLACK_API_URL: `${slack.state.url}/api`,
    DISCORD_API_URL: await outside(discord.env.DISCORD_API_URL, "discord"),
    FOOTNOTE_ALLOW_HOSTS: "pages.test",
    // No browser starts, which this test has no use for.
    PUPPETEER_EXECUTABLE_PATH: `${world.folder}/no-browser`,
    HTTPS_PROXY: proxy.url,
    NODE_EXTRA_CA_CERTS: certificate.path,
  };
  const bot = await startBot(env, world.folder);
  onTestFinished(() => bot.kill().then(() => undefined));
  const asking = [slack, discord].map(async (driver) => {
    await driver.connected(bot.url);
    const where = { user: driver.addUser(), channel: driver.addChannel() };
    await driver.say(where, QUESTION, { mention: true });
    await vi.waitFor(() => expect(driver.messages(where.channel)[0].links).toContain(page), 100_000);
  });
  await Promise.all(asking);
  expect(new Set(proxy.asked)).toEqual(new Set(names));
}, 180_000);

describe("the guard, behind a proxy", () => {
  const parser = createParser({ threads: 1 });
  afterAll(() => parser.close());
  /** Names are resolved here and never by DNS. The first address stands for a public one, the second for a private one. */
  const [PUBLIC, PRIVATE] = ["192.0.2.1", "192.0.2.2"];
  const ADDRESSES: Record<string, string[]> = {
    "news.test": [PUBLIC],
    "wiki.test": [PRIVATE],
    "both.test": [PUBLIC, PRIVATE],
  };

  async function resolve(name: string): Promise<LookupAddress[]> {
    if (!ADDRESSES[name]) throw Object.assign(new Error("No such name"), { code: "ENOTFOUND" });
    return ADDRESSES[name].map((address) => ({ address, family: isIP(address) }));
  }

  async function setUp(change = (url: string) => url) {
    const [world, proxy] = [await testWorld(), closeLater(await startProxy())];
    const proxies = { http: change(proxy.url), https: change(proxy.url), except: [] };
    const rules = { allowHosts: [], proxies, resolve, isPublic: (address: string) => address === PUBLIC };
    const reader = closeLater(createReader({ ...rules, parser, cache: new Keyv(), cacheMs: 0 }));
    const read = (origin: string, port = new URL(world.web.url).port) =>
      reader.page(`${origin}:${port}/barrage`, searchOptions());
    return { world, proxy, read };
  }

  test("gives the proxy the address that it checked, for http", async () => {
    const { proxy, read } = await setUp();
    expect((await read("http://news.test")).document.title).toContain("barrage opens");
    expect(proxy.asked).toEqual([PUBLIC]);
  });

  test.each(["news.test", "unresolved.example.com"])(
    "gives it the name %s for https, and reads nothing from a server without that name's certificate",
    async (name) => {
      const { world, proxy, read } = await setUp();
      const server = closeLater(await behindTls(world.web.url, name, makeCertificate(world.folder, [name])));
      await expect(read(`https://${name}`, new URL(server.url).port)).rejects.toThrow("CERT");
      expect([proxy.asked, world.web.requests]).toEqual([[name], []]);
    },
  );

  test("refuses private addresses and names that may be private, without asking the proxy", async () => {
    const { world, proxy, read } = await setUp();
    const hosts = ["wiki.test", "both.test", PRIVATE, "127.0.0.1", "unresolved.test"];
    const origins = [
      ...hosts.flatMap((host) => [`http://${host}`, `https://${host}`]),
      "http://unresolved.example.com",
    ];
    const refusal = { code: "refused", message: expect.stringContaining("FOOTNOTE_ALLOW_HOSTS") };
    for (const origin of origins) await expect(read(origin)).rejects.toMatchObject(refusal);
    expect([proxy.asked, world.web.requests]).toEqual([[], []]);
  });

  test("a proxy's refusal names the setting, and counts as never sent", async () => {
    const { proxy, read } = await setUp();
    proxy.denied.push("news.test");
    const error = await read("https://news.test").catch((thrown) => thrown);
    expect(error.message).toContain("the proxy in HTTPS_PROXY answered 403 for news.test");
    expect(neverConnected(error)).toBe(true);
    await proxy.close();
    await expect(read("https://news.test")).rejects.toThrow("the proxy in HTTPS_PROXY cannot be reached");
    const mistyped = await setUp((url) => url.replace("word", "wort"));
    await expect(mistyped.read("https://news.test")).rejects.toThrow("a password that it knows, in HTTPS_PROXY");
  });
});

test.each([
  ["", "api.test", true],
  ["*", "api.test", false],
  ["API.test", "eu.api.test", false],
  [".api.test", "api.test", false],
  ["*.api.test", "eu.api.test", false],
  ["api.test", "myapi.test", true],
  ["api.test:443", "api.test", false],
  ["api.test:8443", "api.test", true],
  ["192.0.2.0/24", "192.0.2.7", false],
  ["192.0.2.0/24", "2001:db8::1", true],
  ["[2001:db8::1]:443", "2001:db8::1", false],
  ["", "127.0.0.1", false],
  ["", "::1", false],
  ["", "searxng", false],
])("with NO_PROXY=%s, whether %s takes the proxy is %s", (entry, hostname, proxied) => {
  const proxies = { https: "http://proxy.test", except: entry ? [entry] : [] };
  expect(proxyFor(proxies, { secure: true, hostname, port: 443 }) !== null).toBe(proxied);
});

test("a handshake gets seconds, and one that times out on every address was never sent", async () => {
  await setUpConnections(NO_PROXIES);
  expect(getDefaultAutoSelectFamilyAttemptTimeout()).toBeGreaterThan(2000);
  const failure = (code: string, syscall: string) => Object.assign(new Error(code), { code, syscall });
  const tried = new AggregateError([failure("ETIMEDOUT", "connect"), failure("ENETUNREACH", "connect")]);
  expect(neverConnected(new TypeError("fetch failed", { cause: tried }))).toBe(true);
  expect(neverConnected(new TypeError("fetch failed", { cause: failure("ETIMEDOUT", "read") }))).toBe(false);
});
