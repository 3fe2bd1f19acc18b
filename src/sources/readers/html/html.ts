import { Readability } from "@mozilla/readability";
import { isAboutOtherStories } from "./byline.ts";
import { removeClutter, removePointers } from "./clutter.ts";
import { oneLine, type Content } from "../content.ts";
import { blocksOf, linksOf } from "./dom.ts";
import { parsePage, type Page } from "./page.ts";
import { publishedOf } from "./published.ts";
import { isFeaturedCard } from "./repeats.ts";

/** Below this, Readability starts again with looser rules. Its default of 500 swaps a short notice for the whole page. */
const MIN_ARTICLE_CHARS = 250;
/** In a longer `main`, what Readability leaves out is mostly comments and other stories. */
const SHORT_PAGE_CHARS = 4000;
const KEPT_SHARE = 0.7;

export function readHtml(html: string, url: string): Content {
  const page = parsePage(html);
  const { document } = page;
  const published = publishedOf(page, url);
  const title = titleOf(page);
  // Readability leaves out a heading that repeats the title.
  document.title = title;
  removeClutter(document.body);
  const main = mainOf(document);
  const links = linksOf(main);
  removePointers(main);
  return { title, published, blocks: blocksOf(main), links, baseUrl: baseOf(page, url) };
}

/** Readability looks for one long text, and of a short page made of cards it may keep a single card. */
function mainOf(document: Document): Element {
  const whole = cardsOf(document);
  const options = { charThreshold: MIN_ARTICLE_CHARS, keepClasses: true, serializer: (node: Node) => node as Element };
  const article = new Readability(document, options).parse()?.content ?? document.body;
  return whole && proseOf(article) < proseOf(whole) * KEPT_SHARE ? whole : article;
}

/** A copy of a short page's `main`, since Readability takes the page apart. A lone article there is the text itself. */
function cardsOf(document: Document): Element | null {
  const [main] = document.getElementsByTagName("main");
  if (!main || main.getElementsByTagName("article").length === 1 || proseOf(main) >= SHORT_PAGE_CHARS) return null;
  const copy = main.cloneNode(true) as Element;
  for (const box of copy.querySelectorAll("[id], [class], aside")) {
    if (isAboutOtherStories(box) && !isFeaturedCard(box)) box.remove();
  }
  return copy;
}

/** The characters in paragraphs, without those of links. */
function proseOf(root: Element): number {
  const chars = (selector: string): number =>
    [...root.querySelectorAll(selector)].reduce((sum, { textContent }) => sum + textContent.trim().length, 0);
  return chars("p") - chars("p a");
}

/** The headline, without the site's name that titles carry before or after it. */
function titleOf({ document, metas, title }: Page): string {
  const meta = (name: string): string => oneLine(metas.find((each) => each.name === name)?.content ?? "");
  const site = meta("og:site_name");
  const stated = [meta("citation_title"), meta("og:title"), oneLine(title)].find((each) => each && each !== site);
  const headings = [...document.getElementsByTagName("h1")].map((heading) => oneLine(heading.textContent));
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
