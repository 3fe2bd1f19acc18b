import { gzipSync } from "node:zlib";
import { Keyv } from "keyv";
import { afterAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { textOf } from "../../src/evidence/document.ts";
import { createReader, type ReaderDeps } from "../../src/sources/reader.ts";
import { MAX_PAGE_BYTES } from "../../src/sources/readers/limits.ts";
import { createParser } from "../../src/sources/readers/pool/parser.ts";
import { listen, type Handler } from "../stand-ins/http.ts";
import { startWeb, type WebPage } from "../stand-ins/web.ts";
import { searchOptions } from "./options.ts";

const parser = createParser({ processes: 1 });
afterAll(() => parser.close());

const ARTICLE = { path: "/ferry", title: "Ferry fares", text: "A crossing costs 14 crowns.", published: "2026-03-01" };
const options = searchOptions();

function closeLater<T extends { close(): Promise<void> }>(thing: T): T {
  onTestFinished(() => thing.close());
  return thing;
}
const site = async (...pages: WebPage[]) => closeLater(await startWeb([ARTICLE, ...pages]));
const serve = async (handler: Handler) => closeLater(await listen(handler));
const redirectTo = (location: string) => serve((_request, response) => response.writeHead(302, { location }).end());
const hostOf = ({ url }: { url: string }) => new URL(url).host;

function open(deps: Partial<ReaderDeps> = {}) {
  const store = new Map();
  const all = { parser, cache: new Keyv({ store }), cacheMs: 60_000, allowHosts: ["127.0.0.1"], ...deps };
  return { store, reader: closeLater(createReader(all)) };
}

describe("reading", () => {
  test("a page comes back under the address that it was redirected to", async () => {
    const web = await site();
    const short = await redirectTo(web.urlOf("/ferry#fares"));
    const { document } = await open().reader.page(short.url, options);
    expect(document).toMatchObject({ url: web.urlOf("/ferry"), title: "Ferry fares", published: "2026-03-01" });
    expect(textOf(document)).toContain("A crossing costs 14 crowns.");
    expect(textOf(document)).not.toContain("Newsletter");
  });

  const refreshTo = (address: string) =>
    serve((_request, response) =>
      response
        .writeHead(200, { "content-type": "text/html" })
        .end(`<meta http-equiv="Refresh" content="0; URL='${address}'">`),
    );

  test("a meta refresh is followed, but not in a circle or past the guard", async () => {
    const web = await site();
    const stub = await refreshTo(web.urlOf("/ferry"));
    await expect(open({ allowHosts: [hostOf(stub)] }).reader.page(stub.url, options)).rejects.toMatchObject({
      code: "refused",
    });
    expect(web.requests).toEqual([]);
    expect((await open().reader.page(stub.url, options)).document.url).toBe(web.urlOf("/ferry"));
    await expect(open().reader.page((await refreshTo("on/")).url, options)).rejects.toThrow("too many times");
  });

  test("a bot wall is not cached", async () => {
    const web = await site({
      path: "/wall",
      title: "",
      body: "<p>Verify you are human.</p>",
      contentType: "text/html",
      status: 202,
    });
    const { reader, store } = open({ allowHosts: [], isPublic: () => true });
    await expect(reader.page(web.urlOf("/wall"), options)).rejects.toThrow("a check for bots");
    expect(store.size).toBe(0);
  });

  test("says who is reading, and passes on the charset of the header", async () => {
    let agent;
    const server = await serve((request, response) => {
      agent = request.headers["user-agent"];
      response.writeHead(200, { "content-type": "text/plain; charset=windows-1252" });
      response.end(Buffer.from("Café prices", "latin1"));
    });
    expect(textOf((await open().reader.page(server.url, options)).document)).toBe("Café prices");
    expect(agent).toMatch(/^Footnote\/\d/);
  });

  test.each([
    [403, "unusable", "refused (403)"],
    [404, "unusable", "not found (404)"],
    [429, "unavailable", "unavailable (429)"],
    [503, "unavailable", "unavailable (503)"],
  ])("status %i is %s", async (status, code, message) => {
    const web = await site({ ...ARTICLE, path: "/error", status });
    await expect(open().reader.page(web.urlOf("/error"), options)).rejects.toMatchObject({ code, message });
  });

  test("a dropped connection is unavailable", async () => {
    const server = await serve((request) => request.socket.destroy());
    await expect(open().reader.page(server.url, options)).rejects.toMatchObject({ code: "unavailable" });
  });

  test("a server that sends a byte a second runs into the deadline", async () => {
    const web = await site({ path: "/slow", title: "Slow", hang: true });
    await expect(open({ deadlineMs: 1200 }).reader.page(web.urlOf("/slow"), options)).rejects.toThrow("took over 1 s");
  });

  test("an abort ends the download with the caller's reason", async () => {
    const web = await site({ path: "/slow", title: "Slow", hang: true });
    const stop = new AbortController();
    const reading = open().reader.page(web.urlOf("/slow"), { signal: stop.signal, fresh: false });
    await vi.waitUntil(() => web.requests.length > 0, 20_000);
    stop.abort(new Error("stopped"));
    await expect(reading).rejects.toThrow("stopped");
  });

  test.each([
    ["once decompressed", { "content-encoding": "gzip" }, gzipSync(Buffer.alloc(MAX_PAGE_BYTES + 1, "a"))],
    ["by its declared length", { "content-length": String(MAX_PAGE_BYTES + 1) }, "<"],
  ])("a page too large %s is refused without waiting for its end", async (_how, headers, start) => {
    const server = await serve((_request, response) =>
      response.writeHead(200, { "content-type": "text/html", ...headers }).write(start),
    );
    await expect(open().reader.page(server.url, options)).rejects.toThrow("larger than the limit of 5 MB");
  });

  test("names the contact address, which the SEC asks for", async () => {
    const server = await serve((request, response) =>
      response.writeHead(/\S@\S/.test(request.headers["user-agent"]!) ? 200 : 403).end("Annual report"),
    );
    await expect(open().reader.page(server.url, options)).rejects.toThrow("403");
    const { document } = await open({ contact: "ops@example.org" }).reader.page(server.url, options);
    expect(textOf(document)).toBe("Annual report");
  });

  test.each([{}, { allowHosts: [], isPublic: () => true }])("takes 40 KB of headers (%j)", async (deps) => {
    const headers = { "content-type": "text/plain", "content-security-policy": "a".repeat(40_000) };
    const server = await serve((_request, response) => response.writeHead(200, headers).end("Share prices"));
    expect(textOf((await open(deps).reader.page(server.url, options)).document)).toBe("Share prices");
  });

  test("a cookie that a redirect sets goes back to its own host, within that download only", async () => {
    const cookies: unknown[] = [];
    const server = await serve(({ url, headers: { cookie, host } }, response) => {
      cookies.push(cookie);
      if (url === "/end") return response.writeHead(200, { "content-type": "text/plain" }).end("Welcome");
      if (cookie)
        return response.writeHead(302, { location: `//${host!.replace("127.0.0.1", "localhost")}/end` }).end();
      return response.writeHead(302, { location: "/", "set-cookie": ["seen=1; Path=/", "not a cookie"] }).end();
    });
    const { reader } = open({ allowHosts: ["127.0.0.1", "localhost"] });
    for (const _ of [1, 2]) expect(textOf((await reader.page(server.url, options)).document)).toBe("Welcome");
    expect(cookies).toEqual([undefined, "seen=1", undefined, undefined, "seen=1", undefined]);
  });

  test("a redirect loop ends", async () => {
    await expect(open().reader.page((await redirectTo("/again")).url, options)).rejects.toThrow("too many times");
  });
});

describe("the guard", () => {
  const refusal = { code: "refused", message: expect.stringContaining("FOOTNOTE_ALLOW_HOSTS") };

  test.each(["127.0.0.1", "localhost", "2130706433", "[::ffff:127.0.0.1]"])("refuses %s", async (host) => {
    const web = await site();
    const url = web.urlOf("/ferry").replace("127.0.0.1", host);
    await expect(open({ allowHosts: [] }).reader.page(url, options)).rejects.toMatchObject(refusal);
    expect(web.requests).toEqual([]);
  });

  test("refuses a redirect from an allowed port to another", async () => {
    const web = await site();
    const allowed = await redirectTo(web.urlOf("/ferry"));
    const { reader } = open({ allowHosts: [hostOf(allowed)] });
    await expect(reader.page(allowed.url, options)).rejects.toMatchObject(refusal);
    expect(web.requests).toEqual([]);
  });

  test.each([
    ["ftp://", "not an http or https address"],
    ["http://asker:secret@", "the address holds a user name or password"],
  ])("refuses an address that begins %s, also after a redirect", async (start, message) => {
    const web = await site();
    const url = web.urlOf("/ferry").replace("http://", start);
    for (const address of [url, (await redirectTo(url)).url]) {
      await expect(open().reader.page(address, options)).rejects.toMatchObject({ code: "refused", message });
    }
    expect(web.requests).toEqual([]);
  });
});

describe("the cache", () => {
  const asPublic = { allowHosts: [], isPublic: (address: string) => address === "127.0.0.1" };

  test("serves a public page again, until a fresh read replaces it", async () => {
    const web = await site();
    const { reader } = open(asPublic);
    const read = (fresh: boolean) => reader.page(web.urlOf("/ferry"), { ...options, fresh });
    const first = await read(false);
    web.setPages([{ ...ARTICLE, text: "A crossing costs 16 crowns." }]);
    expect(await read(false)).toEqual({ ...first, cached: true });
    expect((await read(true)).cached).toBe(false);
    expect(textOf((await read(false)).document)).toContain("16 crowns");
    expect(web.requests).toHaveLength(2);
  });

  test("lets a page expire", async () => {
    const web = await site();
    const { reader } = open({ ...asPublic, cacheMs: 20 });
    await reader.page(web.urlOf("/ferry"), options);
    await expect.poll(async () => (await reader.page(web.urlOf("/ferry"), options)).cached).toBe(false);
  });

  test("a cache that fails does not fail the read", async () => {
    const fail = () => Promise.reject(new Error("disk full"));
    const cache = new Keyv({ store: { get: fail, set: fail, delete: fail, clear: fail } });
    const reading = await open({ ...asPublic, cache }).reader.page((await site()).urlOf("/ferry"), options);
    expect(reading.document.title).toBe("Ferry fares");
  });

  test("holds nothing when it is off", async () => {
    const { reader, store } = open({ ...asPublic, cacheMs: 0 });
    await reader.page((await site()).urlOf("/ferry"), options);
    expect(store.size).toBe(0);
  });

  test("never holds a file or a private page, even one reached by way of a public address", async () => {
    const web = await site();
    const { reader, store } = open({ ...asPublic, allowHosts: [hostOf(web)] });
    await reader.page(web.urlOf("/ferry"), options);
    await reader.page((await redirectTo(web.urlOf("/ferry"))).url, options);
    const file = await reader.file({ name: "plan.md", bytes: Buffer.from("# Plan\n\nBuy a second ferry.") });
    expect(file).toMatchObject({ url: "file:plan.md", title: "Plan" });
    expect(store.size).toBe(0);
  });
});
