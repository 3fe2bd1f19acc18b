import { bylineDay, changeDay, isAboutChange } from "./byline.ts";
import { dayOfAddress, dayOfField, daysApart } from "./dates.ts";
import type { Page } from "./page.ts";

const PUBLISHED_META =
  /publi(sh|cation).*(time|date|at$)|published$|(date|time).*publi|pub[-_]?date|issued|citation_(online_)?date|posted/;
const DATED_META = /(^|[.:_-])date$|creat(ed|ion|e)[-_]?(date|time|at)?$|date[._]?created|(display|release)[-_]?date/;
/** Searched for rather than parsed: much of the JSON-LD on real pages is not valid JSON. */
const STRUCTURED = /"datePublished"\s*:\s*"([^"]+)"/g;
const MODIFIED = /"dateModified"\s*:\s*"([^"]+)"/;
const UPDATED_META = /(modified|updated)([-_]?(time|date|at))?$/;
const IN_SCRIPT =
  /["'](?:date_?(?:published|created)|(?:first_?)?publi(?:sh(?:ed)?|cation)_?(?:date|time|at)|pub_?date)\\?["']\s*:\s*\\?["']([^"']{8,40})/gi;

/** The day on which a page was first published, as its publisher wrote it. */
export function publishedOf(page: Page, url: string): string | null {
  const { metas, scripts, language } = page;
  const inScripts = (type: string, pattern: RegExp): string | null =>
    first(
      scripts.filter((script) => script.type.includes(type)),
      ({ text }) => first(text.matchAll(pattern), (match) => dayOfField(match[1]?.replaceAll("\\/", "/"), language)),
    );
  const inMeta = (names: RegExp): string | null =>
    first(metas, ({ name, content }) =>
      names.test(name) && !isAboutChange(name) ? dayOfField(content, language) : null,
    );

  const addressed = first([url, page.canonicalUrl, metas.find(({ name }) => name === "og:url")?.content], dayOfAddress);
  const declared = inScripts("ld+json", STRUCTURED) ?? inMeta(PUBLISHED_META);
  if (declared && declared === addressed) return declared;

  const shown = bylineDay(page);
  if (!declared) return addressed ?? shown ?? inMeta(DATED_META) ?? inScripts("", IN_SCRIPT);
  // Markup is often in UTC, and then a day off from the one that the publisher shows.
  return [addressed, shown].find((day) => day && daysApart(day, declared) <= 1) ?? declared;
}

/** The day on which a page says that it was last changed. */
export function updatedOf(page: Page): string | null {
  const { metas, scripts, language } = page;
  return (
    first(scripts, ({ type, text }) =>
      type.includes("ld+json") ? dayOfField(MODIFIED.exec(text)?.[1], language) : null,
    ) ??
    first(metas, ({ name, content }) => (UPDATED_META.test(name) ? dayOfField(content, language) : null)) ??
    changeDay(page)
  );
}

function first<T>(items: Iterable<T>, dayOf: (item: T) => string | null): string | null {
  for (const item of items) {
    const day = dayOf(item);
    if (day) return day;
  }
  return null;
}
