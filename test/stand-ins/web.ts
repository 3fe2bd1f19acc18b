import { setTimeout as sleep } from "node:timers/promises";
import { listen } from "./http.ts";

export interface WebPage {
  /** With its leading slash, and its query string if it has one. */
  path: string;
  title: string;
  /** Served as an article, a paragraph for each line. Search ranks on it also when `body` is served instead. */
  text?: string;
  /** `YYYY-MM-DD`. */
  published?: string;
  body?: string | Uint8Array;
  contentType?: string;
  status?: number;
  delayMs?: number;
  /** Starts its reply and then sends a byte a second, for good. */
  hang?: boolean;
}

export interface WebOptions {
  /** For pages without a delay of their own. */
  delayMs?: number;
  /** Pads each article with scripts and menus to about this size, as real pages are. */
  pageBytes?: number;
}

export interface Web {
  url: string;
  urlOf(path: string): string;
  readonly pages: readonly WebPage[];
  /** The path of each request, in order. */
  requests: string[];
  setPages(pages: readonly WebPage[]): void;
  close(): Promise<void>;
}

/** A web site on loopback. Reading it takes its host in FOOTNOTE_ALLOW_HOSTS. */
export async function startWeb(firstPages: readonly WebPage[], options: WebOptions = {}): Promise<Web> {
  let pages = firstPages;
  const requests: string[] = [];
  const urlOf = (path: string) => new URL(path, server.url).href;

  const server = await listen(async (request, response) => {
    const path = request.url ?? "/";
    requests.push(path);
    const page = pages.find((candidate) => candidate.path === path || encodeURI(candidate.path) === path);
    if (!page) return response.writeHead(404, { "content-type": "text/html" }).end("<h1>Not found</h1>");
    await sleep(page.delayMs ?? options.delayMs ?? 0, undefined, { ref: false });
    response.writeHead(page.status ?? 200, { "content-type": page.contentType ?? "text/html; charset=utf-8" });
    if (!page.hang) return response.end(page.body ?? article(page, options.pageBytes ?? 0));
    response.write("<");
    const drip = setInterval(() => response.write(" "), 1000);
    return response.on("close", () => clearInterval(drip));
  });

  return {
    ...server,
    urlOf,
    requests,
    get pages() {
      return pages;
    },
    setPages(next) {
      pages = next;
    },
  };
}

export function escapeHtml(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;").replaceAll('"', "&quot;");
}

function article({ title, text = "", published }: WebPage, pageBytes: number): string {
  const paragraphs = text.split("\n").filter((line) => line.trim());
  const menuItem = '<li class="menu-item"><a href="/sections">Section</a></li>';
  return `<!doctype html>
<html>
<head>
<meta charset="utf-8">
<title>${escapeHtml(title)}</title>
${published ? `<meta property="article:published_time" content="${published}T09:00:00Z">` : ""}
<script>window.analytics = "${"0".repeat(pageBytes * 0.8)}";</script>
</head>
<body>
<header><nav><ul>${menuItem.repeat(3 + (pageBytes * 0.2) / menuItem.length)}</ul></nav></header>
<main><article>
<h1>${escapeHtml(title)}</h1>
${paragraphs.map((paragraph) => `<p>${escapeHtml(paragraph)}</p>`).join("\n")}
</article></main>
<footer><a href="/privacy">Privacy</a> <a href="/newsletter">Newsletter</a></footer>
</body>
</html>`;
}
