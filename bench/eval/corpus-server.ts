import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { markup, type Markup } from "../../src/report/markup.ts";
import { searchEngine, type Article } from "./corpus.ts";

const HITS = 10;
const SNIPPET_CHARS = 200;

export interface CorpusServer {
  /** Serves `/search` in the shape of SearXNG's JSON, and the pages that it names. */
  baseUrl: string;
  /** Where the article with this address in the corpus is served. */
  addressOf(articleUrl: string): string;
  close(): Promise<void>;
}

/** A small web on loopback: each article as an HTML page, behind a BM25 search. */
export async function serveCorpus(articles: readonly Article[]): Promise<CorpusServer> {
  const search = searchEngine(articles);
  const paths = new Map(articles.map(({ url }, index) => [url, `/pages/${index}`]));
  const byPath = new Map(articles.map((article) => [paths.get(article.url), article]));

  const server = createServer((request, response) => {
    const { pathname, searchParams } = new URL(request.url ?? "/", baseUrl);
    const article = byPath.get(pathname);
    if (article) {
      response.writeHead(200, { "content-type": "text/html; charset=utf-8" }).end(pageOf(article).source);
    } else if (pathname === "/search") {
      const query = searchParams.get("q") ?? "";
      const results = search(query, HITS).map(({ url, title, text }) => ({
        url: addressOf(url),
        title,
        content: text.slice(0, SNIPPET_CHARS),
      }));
      response.writeHead(200, { "content-type": "application/json" });
      response.end(JSON.stringify({ query, results, unresponsive_engines: [] }));
    } else response.writeHead(404).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const baseUrl = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const addressOf = (articleUrl: string): string => `${baseUrl}${paths.get(articleUrl) ?? "/missing"}`;

  return {
    baseUrl,
    addressOf,
    close: async () => {
      server.close().closeAllConnections();
      await once(server, "close");
    },
  };
}

function pageOf({ title, text, lang }: Article): Markup {
  const paragraphs = text.split(/\n+/).map((line) => markup`<p>${line}</p>`);
  return markup`<!doctype html><html lang="${lang}"><head><title>${title}</title></head>
<body><article><h1>${title}</h1>${paragraphs}</article></body></html>`;
}
