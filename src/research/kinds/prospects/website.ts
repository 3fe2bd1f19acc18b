import { parse } from "tldts";
import { isWebAddress, textOf, type Document } from "../../../evidence/document.ts";
import { mentions } from "../../../verify/mentions.ts";

/** Tenants of a host such as github.io are different companies. */
const SUFFIXES = { allowPrivateDomains: true };
/** A site's root, or its root in one language, such as `/en-gb/`. */
const HOME_PATH = /^\/(?:[a-z]{2}(?:-[a-z]{2})?\/?)?$/i;

/** The registrable domain of an address or a host name: "example.co.uk" for "https://shop.example.co.uk/a". */
export function domainOf(website: string): string | null {
  return parse(website, SUFFIXES).domain;
}

/** Whether two spellings differ only in case, accents, punctuation, spacing and legal form. */
export function sameName(one: string, other: string): boolean {
  return mentions(one, other) && mentions(other, one);
}

/** Whether a page is on the company's own site: its domain spells the name, or it is a home page titled with it. */
export function isOwnPage(company: string, { url, title }: { url: string; title: string }): boolean {
  const label = isWebAddress(url) && parse(url, SUFFIXES).domainWithoutSuffix;
  if (!label) return false;
  const { pathname, search } = new URL(url);
  return sameName(label, company) || (HOME_PATH.test(pathname + search) && mentions(title, company));
}

/** The site of a page that was read, is the company's own and names it. No model has a say in this. */
export function websiteOf(company: string, documents: readonly Document[]): string | null {
  const page = documents
    .filter((document) => isOwnPage(company, document) && mentions(`${document.title}\n${textOf(document)}`, company))
    // The shortest address is the main site rather than its shop or its job board.
    .toSorted((a, b) => a.url.length - b.url.length)[0];
  return page ? new URL(page.url).origin : null;
}
