import type { IncomingHttpHeaders } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { listen, readJson, sendJson } from "./http.ts";
import { escapeHtml, type Web, type WebPage } from "./web.ts";

export type SearchService = "searxng" | "olostep" | "tavily" | "wikipedia";
export type SearchFault = "rate_limit" | "server_error" | "lost_reply";

export interface SearchCall {
  provider: SearchService;
  /** The query, the question put to Olostep's Answer, the address scraped or the Wikipedia title read. */
  query: string;
  /** False when it was turned away with a 429 or a 500. */
  billed: boolean;
  /** When a successful reply went out. */
  answeredAt: number | null;
}

export interface SearchStandInOptions {
  delayMs?: number;
  /** False gives SearXNG as it is installed, with JSON not among its formats. */
  searxngJson?: boolean;
  /** What a rate limit asks callers to wait. */
  retryAfterSeconds?: number;
}

export interface Search {
  /** For each service, the settings that select it. */
  env: Record<SearchService, Record<string, string>>;
  calls: SearchCall[];
  /** The latest request as it arrived. */
  lastRequest: Asked | null;
  delayMs: number;
  /** Decides a query's hits by path; `undefined` leaves them to the ranking. */
  results: ((query: string) => string[] | undefined) | null;
  injectFaults(choose: ((query: string) => SearchFault | null) | null): void;
  close(): Promise<void>;
}

interface Asked {
  path: string;
  headers: IncomingHttpHeaders;
  /** The query string or the JSON body. */
  params: any;
}

/** A string body is sent as HTML. */
type Reply = [status: number, body: unknown, headers?: Record<string, string>];

interface Service {
  queryOf(params: any): string;
  reply(asked: Asked, found: WebPage[]): Reply;
  busy: Reply;
}

const OLOSTEP_KEY = "olostep-stand-in-key";
const TAVILY_KEY = "tvly-stand-in-key";

/** SearXNG, Olostep, Tavily and Wikipedia on one loopback port, each searching the pages that `web` holds now. */
export async function startSearch(web: Web, options: SearchStandInOptions = {}): Promise<Search> {
  const wait = options.retryAfterSeconds ?? 1;
  const services: Record<SearchService, Service> = {
    searxng: searxng(web, wait, options.searxngJson ?? true),
    olostep: olostep(web, wait),
    tavily: tavily(web, wait),
    wikipedia: wikipedia(web, wait),
  };
  let chooseFault: ((query: string) => SearchFault | null) | null = null;

  const server = await listen(async (request, response) => {
    const url = new URL(request.url ?? "/", "http://stand-in");
    const [, provider, ...path] = url.pathname.split("/") as [string, SearchService, ...string[]];
    const service = services[provider];
    if (!service) return sendJson(response, 404, { error: "Not found" });
    const params = request.method === "POST" ? await readJson(request) : Object.fromEntries(url.searchParams);
    const asked = { path: `/${path.join("/")}`, headers: request.headers, params };
    const query = service.queryOf(params) ?? "";
    const fault = chooseFault?.(query);
    const call: SearchCall = { provider, query, billed: !fault || fault === "lost_reply", answeredAt: null };
    search.calls.push(call);
    search.lastRequest = asked;

    await sleep(search.delayMs, undefined, { ref: false });
    if (fault === "lost_reply" || request.socket.destroyed) return request.socket.destroy();
    if (fault === "server_error") return response.writeHead(500).end("Internal Server Error");
    const found =
      search
        .results?.(call.query)
        ?.map((at) => web.pages.find((page) => page.path === at) ?? { path: at, title: at }) ??
      rank(call.query, web.pages);
    const [status, body, headers] = fault === "rate_limit" ? service.busy : service.reply(asked, found);
    if (status === 200) call.answeredAt = Date.now();
    if (typeof body !== "string") return sendJson(response, status, body, headers);
    return response.writeHead(status, { "content-type": "text/html", ...headers }).end(body);
  });

  const select = (name: SearchService, settings: Record<string, string>) => ({
    FOOTNOTE_SEARCH: name,
    FOOTNOTE_ALLOW_HOSTS: new URL(web.url).host,
    ...settings,
  });
  const search: Search = {
    env: {
      searxng: select("searxng", { SEARXNG_BASE_URL: `${server.url}/searxng` }),
      olostep: select("olostep", { OLOSTEP_API_KEY: OLOSTEP_KEY, OLOSTEP_BASE_URL: `${server.url}/olostep/v1` }),
      tavily: select("tavily", { TAVILY_API_KEY: TAVILY_KEY, TAVILY_BASE_URL: `${server.url}/tavily` }),
      wikipedia: select("wikipedia", { WIKIPEDIA_BASE_URL: `${server.url}/wikipedia` }),
    },
    calls: [],
    lastRequest: null,
    delayMs: options.delayMs ?? 0,
    results: null,
    injectFaults(choose) {
      chooseFault = choose;
    },
    close: () => server.close(),
  };
  return search;
}

function searxng(web: Web, wait: number, json: boolean): Service {
  return {
    queryOf: (params) => params.q,
    busy: [429, "Too Many Requests", { "retry-after": String(wait) }],
    reply({ path, params }, found) {
      if (path !== "/search") return [404, "<h1>Page not found</h1>"];
      if (!json || params.format !== "json") return [403, "<h1>Forbidden</h1>"];
      if (!params.q) return [400, { error: "No query" }];
      if (/(^|\s)!!/.test(params.q)) return [302, "", { location: web.urlOf("/another-engine") }];
      const results = found.slice(0, 30).map((page) => ({
        url: web.urlOf(page.path),
        title: page.title,
        content: snippet(page),
        engine: "stand-in",
        publishedDate: page.published ? `${page.published}T00:00:00` : null,
      }));
      return [200, { query: params.q, results, answers: [], infoboxes: [], unresponsive_engines: [] }];
    },
  };
}

function olostep(web: Web, wait: number): Service {
  const envelope = (result: unknown, rest = {}): Reply => [200, { id: "stand-in", metadata: {}, result, ...rest }];
  return {
    queryOf: (params) => params.query ?? params.task ?? params.url_to_scrape,
    busy: [501, { max_capacity_reached: true }, { "retry-after": String(wait) }],
    reply({ path, headers, params }, found) {
      if (headers.authorization !== `Bearer ${OLOSTEP_KEY}`) return [401, { invalid_api_key: true }];
      if (path === "/v1/answers") {
        const answer = found[0] ? snippet(found[0]) : "NOT_FOUND";
        const sources = found.slice(0, 3).map((page) => web.urlOf(page.path));
        return envelope({ json_content: JSON.stringify({ answer }), sources });
      }
      if (path === "/v1/scrapes") {
        const page = web.pages.find((candidate) => web.urlOf(candidate.path) === params.url_to_scrape);
        const page_metadata = { status_code: page ? 200 : 404, title: page?.title ?? "Not found" };
        const markdown_content = page ? markdown(page) : "# Not found";
        return envelope({ markdown_content, page_metadata }, { credits_consumed: 1, cost_usd: 0.002 });
      }
      if (path !== "/v1/searches") return [403, { message: "Missing Authentication Token" }];
      if (Object.values(params).includes(null) || params.limit > 25) return [400, { message: "Invalid body" }];
      const links = found.slice(0, params.limit ?? 12).map((page) => ({
        url: web.urlOf(page.path),
        title: page.title,
        description: snippet(page),
        ...(params.scrape_options && { markdown_content: markdown(page) }),
      }));
      return envelope({ links }, { credits_consumed: 5 + (params.scrape_options ? links.length : 0) });
    },
  };
}

function tavily(web: Web, wait: number): Service {
  return {
    queryOf: (params) => params.query,
    busy: [429, { error: { code: "rate_limited", message: "Limit reached", retry_after_seconds: wait } }],
    reply({ path, headers, params }, found) {
      const admitted = headers.authorization
        ? headers.authorization === `Bearer ${TAVILY_KEY}`
        : headers["x-tavily-access-mode"] === "keyless";
      if (!admitted) return [401, { detail: { error: "Unauthorized: missing or invalid API key." } }];
      if (path !== "/search") return [404, { detail: "Not Found" }];
      if (params.query.length > 400) return [400, { detail: { error: "Query is too long." } }];
      if (params.max_results > 20) return [400, { detail: { error: "Invalid max_results." } }];
      const results = found.slice(0, params.max_results ?? 5).map((page) => ({
        url: web.urlOf(page.path),
        title: page.title,
        content: snippet(page),
        raw_content: params.include_raw_content ? markdown(page) : null,
        published_date: page.published && new Date(page.published).toUTCString(),
      }));
      return [200, { query: params.query, answer: null, results }];
    },
  };
}

/** Wikimedia allows a client 200 requests a minute if its User-Agent has an email address or a link, and otherwise 10. */
function wikipedia(web: Web, wait: number): Service {
  const servedAt: number[] = [];
  return {
    queryOf: (params) => params.gsrsearch ?? params.page,
    busy: [429, "Too many requests", { "retry-after": String(wait) }],
    reply({ path, headers, params }, found) {
      if (path !== "/w/api.php") return [404, "<h1>Not Found</h1>"];
      if (!/^\S+\/\d\S* \(.+\)/.test(headers["user-agent"] ?? "")) return [403, "Please set a user-agent"];
      const allowed = /\S@\S+\.\w|https?:\/\//.test(headers["user-agent"]!) ? 200 : 10;
      const waitMs = (servedAt.at(-allowed) ?? 0) + 60_000 - Date.now();
      if (waitMs > 0) return [429, "Too many requests", { "retry-after": String(Math.ceil(waitMs / 1000)) }];
      servedAt.push(Date.now());
      if (params.action === "parse") {
        const page = web.pages.find(({ title }) => title === params.page);
        if (!page) return [200, { error: { code: "missingtitle", info: "No such page." } }];
        const html = page.body ?? (page.text ?? "").replace(/.+/g, (line) => `<p>${escapeHtml(line)}</p>`);
        return [200, { parse: { title: page.title, text: `<div class="mw-parser-output">${String(html)}</div>` } }];
      }
      if (params.gsrsearch.length > 300) return [200, { error: { code: "request_too_long", info: "Too long." } }];
      // As a generator, search lists its pages by id, gives their rank in `index`, and leaves `query` out for no hits.
      const pages = found.slice(0, Number(params.gsrlimit ?? 10)).map((page, rank) => ({
        title: page.title,
        index: rank + 1,
        fullurl: web.urlOf(page.path),
        ...(params.rvprop === "timestamp" && { revisions: [{ timestamp: "2026-05-04T10:00:00Z" }] }),
        extract: params.explaintext ? snippet(page) : `<p>${escapeHtml(snippet(page))}</p>`,
      }));
      return [200, { batchcomplete: true, ...(pages.length > 0 && { query: { pages: pages.toReversed() } }) }];
    },
  };
}

const snippet = (page: WebPage) => (page.text ?? "").replace(/\s+/g, " ").slice(0, 200);

const markdown = (page: WebPage) =>
  page.text === undefined || page.hang ? null : `# ${page.title}\n\n${page.text.replace(/\n+/g, "\n\n")}`;

const STOP_WORDS = new Set(
  "a an and are at by did do does for how in is it of on or the to was what when which who why with".split(" "),
);

/** Words without a plural "s"; scripts written without spaces count by the character. */
function runSettingsOf(text: string): Set<string> {
  const words = text.toLowerCase().match(/[\p{sc=Han}\p{sc=Katakana}]|(?:(?!\p{sc=Han})[\p{L}\p{M}\p{N}])+/gu) ?? [];
  return new Set(words.filter((word) => !STOP_WORDS.has(word)).map((word) => word.replace(/(?<=..)s$/, "")));
}

const indexed = new WeakMap<WebPage, Set<string>>();

/** The pages that share a term with the query, rarer terms counting for more. */
function rank(query: string, pages: readonly WebPage[]): WebPage[] {
  const scores = new Map<WebPage, number>();
  for (const page of pages)
    if (!indexed.has(page)) indexed.set(page, runSettingsOf(`${page.title} ${page.text ?? ""}`));
  for (const term of runSettingsOf(query.replace(/-?site:\S+/g, ""))) {
    const holders = pages.filter((page) => indexed.get(page)?.has(term));
    for (const page of holders) scores.set(page, (scores.get(page) ?? 0) + Math.log(1 + pages.length / holders.length));
  }
  return [...scores].toSorted((a, b) => b[1] - a[1]).map(([page]) => page);
}
