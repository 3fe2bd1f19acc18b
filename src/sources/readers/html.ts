import { Readability } from "@mozilla/readability";
import { removeClutter, removePointers } from "./clutter.ts";
import { oneLine, type Content } from "./content.ts";
import { blocksOf, linksOf } from "./dom.ts";
import { parsePage, type Page } from "./page.ts";
import { publishedOf } from "./published.ts";

/** Below this, Readability starts again with looser rules. Its default of 500 swaps a short notice for the whole page. */
const MIN_ARTICLE_CHARS = 250;

export function readHtml(html: string, url: string): Content {
  const page = parsePage(html);
  const { document } = page;
  const published = publishedOf(page, url);
  const title = titleOf(page);
  // Readability leaves out a heading that repeats the title.
  document.title = title;
  removeClutter(document.body);
  const options = { charThreshold: MIN_ARTICLE_CHARS, keepClasses: true, serializer: (node: Node) => node as Element };
  const main = new Readability(document, options).parse()?.content ?? document.body;
  const links = linksOf(main);
  removePointers(main);
  const lines = blocksOf(main).map((block) => block.text);
  return { title, published, parts: [{ text: lines.join("\n"), locator: null }], links, baseUrl: baseOf(page, url) };
}

/** The headline, without the site's name that titles carry before or after it. */
function titleOf({ document, metas, title }: Page): string {
  const meta = (name: string): string => oneLine(metas.find((each) => each.name === name)?.content ?? "");
  const site = meta("og:site_name");
  const stated = [meta("citation_title"), meta("og:title"), oneLine(title)].find((each) => each && each !== site);
  const headings = [...document.querySelectorAll("h1")].map((heading) => oneLine(heading.textContent));
  if (!stated) return headings[0] || oneLine(title);
  const headline = headings.find(
    (heading) => heading !== site && heading.length > stated.length / 2 && stated.includes(heading),
  );
  return (
    headline ??
    (site && stated.endsWith(` ${site}`) ? stated.slice(0, -site.length).replace(/ [-–—|·:»]+ $/, "") : stated)
  );
}

/** A saved page has no address of its own, but often names the one that it came from. */
function baseOf({ baseUrl, canonicalUrl }: Page, url: string): string {
  const address = url.startsWith("file:") ? (canonicalUrl ?? url) : url;
  return baseUrl && URL.canParse(baseUrl, address) ? new URL(baseUrl, address).href : address;
}
