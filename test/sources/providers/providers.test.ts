import { Keyv } from "keyv";
import { afterAll, afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { textOf } from "../../../src/evidence/document.ts";
import { createProviders, type SearchConfig } from "../../../src/sources/providers/choose.ts";
import { wikipediaOf } from "../../../src/sources/providers/wikipedia.ts";
import { createParser } from "../../../src/sources/readers/pool/parser.ts";
import type { ProviderName } from "../../../src/sources/types.ts";
import { listen, readJson, sendJson } from "../../stand-ins/http.ts";
import { startSearch, type Search } from "../../stand-ins/search.ts";
import { startWeb } from "../../stand-ins/web.ts";
import { searchOptions } from "../options.ts";

const parser = createParser({ processes: 1 });
const web = await startWeb([
  { path: "/bridge", title: "Bridge tolls", text: "The toll is lower than the ferry." },
  { path: "/ferry", title: "Ferry fares", text: "A ferry crossing costs 14 crowns.", published: "2026-03-01" },
]);
let search: Search;
beforeEach(async () => void (search = await startSearch(web, { retryAfterSeconds: 7 })));
afterEach(() => search.close());
afterAll(() => Promise.all([web.close(), parser.close()]));

function configWith(changes: Partial<SearchConfig>): SearchConfig {
  const { olostep, searxng, tavily, wikipedia } = search.env;
  return {
    names: [],
    olostep: { apiKey: olostep.OLOSTEP_API_KEY, baseUrl: olostep.OLOSTEP_BASE_URL! },
    searxng: { baseUrl: searxng.SEARXNG_BASE_URL },
    tavily: { apiKey: tavily.TAVILY_API_KEY, baseUrl: tavily.TAVILY_BASE_URL! },
    wikipedia: { baseUrl: wikipedia.WIKIPEDIA_BASE_URL, contact: "ops@example.org" },
    openai: { model: "gpt-5.4-mini" },
    ...changes,
  };
}
const choose = (changes: Partial<SearchConfig>) =>
  createProviders(configWith(changes), { parser, cache: new Keyv(), cacheMs: 60_000 });
const open = (name: ProviderName, settings = {}) =>
  choose({ names: [name], [name]: { ...configWith({})[name], ...settings } }).providers[0]!;
const ask = (name: ProviderName, settings = {}) => open(name, settings).search("ferry fares", searchOptions());
const naming = (code: string, words: string) => ({ code, message: expect.stringContaining(words) });

/** A server with one reply for every request. A string is sent as it is. */
async function replying(status: number, body: unknown, headers = {}) {
  const requests: { headers: any; body: any }[] = [];
  const server = await listen(async (request, response) => {
    requests.push({ headers: request.headers, body: await readJson(request) });
    if (typeof body === "string") response.writeHead(status, headers).end(body);
    else sendJson(response, status, body, headers);
  });
  onTestFinished(() => server.close());
  return { baseUrl: server.url, requests };
}

describe.each(["olostep", "searxng", "tavily", "wikipedia"] as const)("%s", (name) => {
  const urlSetting = `${name.toUpperCase()}_BASE_URL`;

  test("gives the hits best first, up to the limit", async () => {
    const { hits } = await open(name).search("ferry fares", searchOptions({ limit: 99 }));
    expect(hits.map((hit) => hit.url)).toEqual([web.urlOf("/ferry"), web.urlOf("/bridge")]);
    expect(hits[0]).toMatchObject({ title: "Ferry fares", snippet: expect.stringContaining("14"), document: null });
    expect((await open(name).search("ferry", searchOptions({ limit: 1 }))).hits).toHaveLength(1);
  });

  test("nothing found is no error, and is not cached", async () => {
    const provider = open(name);
    await provider.search("zeppelin", searchOptions());
    expect(await provider.search("zeppelin", searchOptions())).toMatchObject({ hits: [], cached: false });
  });

  test("a 2,000-character question goes out as a short query", async () => {
    const question = `${"Our office has been talking about travel for a while. ".repeat(37)}What does a ferry cost?`;
    expect((await open(name).search(question, searchOptions())).hits).not.toEqual([]);
    expect(search.calls[0]!.query.length).toBeLessThanOrEqual(300);
  });

  test("a repeated search is free, unless it is fresh or differs", async () => {
    const provider = open(name);
    const first = await provider.search("ferry", searchOptions());
    expect(await provider.search("ferry", searchOptions())).toEqual({ ...first, cached: true, costUsd: 0 });
    await provider.search("ferry", searchOptions({ fresh: true }));
    await provider.search("ferry", searchOptions({ sites: ["example.org"] }));
    expect(search.calls).toHaveLength(3);
  });

  test.each([
    ["rate_limit", { code: "unavailable", retryAfterMs: 7000 }],
    ["server_error", { code: "unavailable" }],
    ["lost_reply", naming("reply_lost", urlSetting)],
  ] as const)("%s is tried once, and is not cached", async (fault, error) => {
    const provider = open(name);
    search.injectFaults(() => fault);
    await expect(provider.search("ferry", searchOptions())).rejects.toMatchObject(error);
    expect(search.calls).toMatchObject([{ provider: name, query: "ferry", answeredAt: null }]);
    search.injectFaults(null);
    expect((await provider.search("ferry", searchOptions())).hits).toHaveLength(2);
  });

  test("a server that is down, or is not this API, names the setting", async () => {
    await expect(ask(name, await replying(200, "<h1>Welcome</h1>"))).rejects.toMatchObject(
      naming("unusable", urlSetting),
    );
    await search.close();
    await expect(ask(name)).rejects.toMatchObject(naming("unavailable", urlSetting));
  });

  test("a redirect is not followed", async () => {
    const elsewhere = await replying(200, {});
    const server = await replying(302, "", { location: elsewhere.baseUrl });
    await expect(ask(name, server)).rejects.toMatchObject(naming("unusable", urlSetting));
    expect(elsewhere.requests).toEqual([]);
  });

  test("an abort ends the call with the caller's reason", async () => {
    search.delayMs = 60_000;
    const stop = new AbortController();
    const asking = open(name).search("ferry", searchOptions({ signal: stop.signal }));
    await vi.waitUntil(() => search.calls.length > 0, 20_000);
    stop.abort(new Error("stopped"));
    await expect(asking).rejects.toThrow("stopped");
  });
});

test.each(["olostep", "tavily", "wikipedia"] as const)("%s brings the text when asked", async (name) => {
  const { hits } = await open(name).search("ferry fares", searchOptions({ withText: true }));
  expect(hits[0]!.document).toMatchObject({ url: web.urlOf("/ferry"), title: "Ferry fares" });
  expect(textOf(hits[0]!.document!)).toContain("A ferry crossing costs 14 crowns.");
});

test.each(["searxng", "tavily"] as const)("%s gives the date", async (name) => {
  expect((await ask(name)).hits.map((hit) => hit.published)).toEqual(["2026-03-01", null]);
});

test.each(["olostep", "tavily"] as const)("%s names a rejected key", async (name) => {
  const error = naming("key_rejected", `${name.toUpperCase()}_API_KEY`);
  for (const apiKey of ["wrong", "“quoted”"]) await expect(ask(name, { apiKey })).rejects.toMatchObject(error);
});

describe("Olostep", () => {
  test("an answer is a lead with the pages behind it", async () => {
    const result = await open("olostep").answer!("What are the ferry fares?", searchOptions());
    expect(result).toMatchObject({ lead: "A ferry crossing costs 14 crowns.", costUsd: expect.closeTo(0.036, 5) });
    expect(result.hits[0]).toMatchObject({ url: web.urlOf("/ferry"), document: null });
    expect((await open("olostep").answer!("zeppelin", searchOptions())).lead).toBeNull();
  });

  test("a scrape is paid once, and an error page is no document", async () => {
    const olostep = open("olostep");
    const scrape = (path: string) => olostep.scrape!(web.urlOf(path), searchOptions());
    expect(await scrape("/ferry")).toMatchObject({ document: { title: "Ferry fares" }, costUsd: 0.002 });
    expect(await scrape("/ferry")).toMatchObject({ cached: true, costUsd: 0 });
    await expect(scrape("/gone")).rejects.toThrow("(404)");
  });

  test.each([
    [402, { usage_limit_reached: true }, naming("key_rejected", "no credit")],
    [402, {}, naming("key_rejected", "rejected the key")],
    [401, {}, naming("unusable", "this site")],
    [504, { message: "network" }, { code: "unavailable" }],
    [504, "<h1>Gateway Timeout</h1>", { code: "reply_lost" }],
  ])("%i with %j", async (status, body, error) => {
    await expect(ask("olostep", await replying(status, body))).rejects.toMatchObject(error);
  });
});

describe("SearXNG", () => {
  test("JSON turned off names search.formats", async () => {
    const plain = await startSearch(web, { searxngJson: false });
    onTestFinished(() => plain.close());
    await expect(ask("searxng", { baseUrl: plain.env.searxng.SEARXNG_BASE_URL })).rejects.toThrow("search.formats");
  });

  test("suspended engines are a failed search and not an empty result", async () => {
    const server = await replying(200, { results: [], unresponsive_engines: [["brave", "Suspended: CAPTCHA"]] });
    await expect(ask("searxng", server)).rejects.toMatchObject(naming("unusable", "brave: Suspended"));
  });

  test("operators in a query are sent as words", async () => {
    await open("searxng").search("!!g ferry :fr <3", searchOptions({ sites: ["a.example", "b.example"] }));
    expect(search.calls[0]!.query).toBe("g ferry fr 3 site:a.example OR site:b.example");
  });

  test("an infobox is a hit; doubles and other schemes are not; a password goes in a header", async () => {
    const url = "https://wiki.example/Ferry";
    const results = [{ url }, { url: "magnet:?xt=1" }, { title: "No address" }];
    const server = await replying(200, { results, infoboxes: [{ id: url, infobox: "Ferry" }] });
    const { hits } = await ask("searxng", { baseUrl: server.baseUrl.replace("//", "//host:p%40ss%@") });
    expect(hits).toMatchObject([{ url, title: "Ferry" }]);
    expect(server.requests[0]!.headers.authorization).toBe(`Basic ${btoa("host:p@ss%")}`);
  });
});

describe("Tavily", () => {
  test("is free without a key, and its limit names the key to set", async () => {
    expect(await ask("tavily", { apiKey: undefined })).toMatchObject({ costUsd: 0, hits: { length: 2 } });
    search.injectFaults(() => "rate_limit");
    await expect(ask("tavily", { apiKey: undefined })).rejects.toMatchObject(naming("unavailable", "TAVILY_API_KEY"));
  });

  test("passes on sites and dates", async () => {
    await open("tavily").search("ferry", searchOptions({ sites: ["a.example"], since: "2026-01-01" }));
    expect(search.lastRequest!.params).toMatchObject({ include_domains: ["a.example"], start_date: "2026-01-01" });
  });

  test("a spent plan is not worth a retry", async () => {
    await expect(ask("tavily", await replying(432, {}))).rejects.toMatchObject(naming("key_rejected", "no credit"));
  });
});

describe("Wikipedia", () => {
  test.each([
    ["pt-BR", "pt"],
    ["nb", "no"],
    [null, "en"],
    ["x.example/", "en"],
  ])("the language %s is searched at %s", (language, edition) => {
    expect(wikipediaOf(language)).toBe(`https://${edition}.wikipedia.org`);
  });

  test("an error under status 200 is an outage", async () => {
    const server = await replying(200, { error: { code: "cirrussearch-too-busy-error" } });
    await expect(ask("wikipedia", server)).rejects.toMatchObject({ code: "unavailable" });
  });

  test("an article comes with its infobox and the day of its last edit", async () => {
    const text = '<table class="infobox"><tr><th>Opened<td>9 March 1926<tr><th>Length<td>412 m</table>';
    const pages = [
      { title: "Pier", fullurl: "https://wiki.example/Pier", revisions: [{ timestamp: "2026-05-04T10:00:00Z" }] },
    ];
    const server = await replying(200, { query: { pages }, parse: { text } });
    const { hits } = await open("wikipedia", server).search("pier", searchOptions({ withText: true }));
    expect(hits[0]?.document).toMatchObject({
      published: null,
      updated: "2026-05-04",
      parts: [{ text: "Opened: 9 March 1926\nLength: 412 m" }],
    });
  });

  test("a hit outlives the failure to get its text", async () => {
    search.injectFaults((query) => (query === "Ferry fares" ? "server_error" : null));
    const { hits } = await open("wikipedia").search("ferry fares", searchOptions({ withText: true }));
    expect(hits.map((hit) => hit.document !== null)).toEqual([false, true]);
  });
});

describe("OpenAI's web search", () => {
  const apiKey = "openai-stand-in-key";

  test("gives cited pages first, its text as a lead, and its cost", async () => {
    const cited = { type: "url_citation", url: "https://b.example/", title: "Fares" };
    const sources = [{ url: "https://a.example/" }, { url: cited.url }, { type: "api", name: "weather" }];
    const server = await replying(200, {
      output: [
        { type: "web_search_call", status: "completed", action: { type: "search", sources } },
        { type: "message", content: [{ type: "output_text", text: "It is 14 crowns.", annotations: [cited] }] },
      ],
      usage: { input_tokens: 4000, output_tokens: 0 },
    });
    expect(await ask("openai", { ...server, apiKey })).toMatchObject({
      hits: [{ url: cited.url, title: "Fares", document: null }, { url: "https://a.example/" }],
      lead: "It is 14 crowns.",
      costUsd: expect.closeTo(0.013, 5),
    });
    expect(server.requests).toMatchObject([{ body: { input: "ferry fares", store: false, max_tool_calls: 1 } }]);
  });

  test.each([
    [500, {}, { code: "unavailable" }],
    [429, {}, { code: "unavailable", retryAfterMs: 2000 }],
    [429, { error: { code: "insufficient_quota" } }, naming("key_rejected", "no credit")],
    [401, {}, naming("key_rejected", "OPENAI_API_KEY")],
    [200, { output: [] }, naming("unusable", "OPENAI_MODEL")],
  ])("%i with %j is tried once", async (status, body, error) => {
    const server = await replying(status, body, { "retry-after": "2" });
    await expect(ask("openai", { ...server, apiKey })).rejects.toMatchObject(error);
    expect(server.requests).toHaveLength(1);
  });
});

describe("choosing", () => {
  const unset = { baseUrl: "http://unused.invalid" };
  const chosen = (changes: Partial<SearchConfig>) => {
    const { providers, notice } = choose(changes);
    return [providers.map((provider) => provider.name).join(), notice];
  };

  test("the configured provider is used and no other", () => {
    expect(chosen({ olostep: unset, tavily: unset })).toEqual(["searxng", null]);
    expect(chosen({})).toEqual(["olostep", expect.stringContaining("not searxng or tavily")]);
  });

  test("with none configured, the keyless two are used and the host is told", () => {
    const expected = ["tavily,wikipedia", expect.stringContaining("keyless")];
    expect(chosen({ olostep: unset, searxng: {}, tavily: unset })).toEqual(expected);
  });

  test("named providers are used outright", () => {
    expect(chosen({ names: ["wikipedia", "searxng", "wikipedia"] })).toEqual(["wikipedia,searxng", null]);
    expect(chosen({ names: ["none"] })).toEqual(["", null]);
    expect(() => chosen({ names: ["none", "tavily"] })).toThrow("both none and tavily");
  });

  test.each([
    ["olostep", "OLOSTEP_API_KEY"],
    ["searxng", "SEARXNG_BASE_URL"],
    ["openai", "OPENAI_API_KEY"],
  ] as const)("%s without %s is an error", (name, setting) => {
    const error = expect.objectContaining(naming("invalid", setting));
    expect(() => chosen({ names: [name], olostep: unset, searxng: {} })).toThrow(error);
  });
});
