import { shortName } from "../evidence/document.ts";
import type { Brief, Prospect, Section } from "../research/schema/brief.ts";
import { clip } from "../support/text.ts";
import { blockHtml, claimHtml } from "./claims-html.ts";
import { appendixHtml, referencesHtml } from "./evidence-html.ts";
import { layOut, siteAddress, type Layout } from "./layout.ts";
import { directionOf, localeOf } from "./locale.ts";
import { link, markup, standalonePage, stylesheet, type Content, type Markup } from "./markup.ts";

/** Three lines of the title. A longer question is set smaller, so that the answer stays on page one. */
const HEADLINE_CHARS = 160;
/** Past this, the title is cut and the whole question follows the last section. */
const TITLE_CHARS = 600;

/** The brief as one file, for the screen and for the printer. */
export function briefHtml(brief: Brief): string {
  return standalonePage({
    title: clip(brief.question, HEADLINE_CHARS),
    language: localeOf(brief.language).tag,
    css: stylesheet("theme", "brief"),
    body: briefArticle(brief),
  });
}

/** The brief alone, for a page that brings the `theme` and `brief` stylesheets. */
export function briefArticle(brief: Brief): Markup {
  const layout = layOut(brief);
  const { labels, locale, opening, caveat } = layout;
  const sections = (list: Section[]): Markup[] => list.map((section) => sectionHtml(section, layout));
  return markup`<article class="brief" lang="${locale.tag}" dir="${locale.direction}">
${headerHtml(layout)}
${brief.notices.map((notice) => markup`<p class="notice" dir="${directionOf(notice)}">${notice}</p>`)}
${sections(opening.slice(0, 1))}
${caveat && markup`<p class="caveat"><strong>${labels.caveat}</strong> ${claimHtml(caveat, layout)}</p>`}
${sections(opening.slice(1))}
${brief.prospects.length > 0 && prospectsHtml(layout)}
${sections(layout.rest)}
${brief.question.length > TITLE_CHARS && markup`<p class="whole-question" dir="${directionOf(brief.question)}">${brief.question}</p>`}
${layout.citations.length > 0 && [referencesHtml(layout), appendixHtml(layout)]}
</article>`;
}

function headerHtml({ brief, labels, locale, tally, references }: Layout): Markup {
  const { question, createdAt, model } = brief;
  const size = question.length > HEADLINE_CHARS ? "long" : "short";
  const facts = [
    tally &&
      markup`<div class="${tally.held === tally.total ? "all-held" : "some-failed"}"><dt>${labels.held}</dt> <dd dir="ltr">${tally.held} / ${tally.total}</dd></div>`,
    references.length > 0 && markup`<div><dt>${labels.sources}</dt> <dd>${references.length}</dd></div>`,
    brief.prospects.length > 0 && markup`<div><dt>${labels.prospects}</dt> <dd>${brief.prospects.length}</dd></div>`,
  ].filter(Boolean);
  return markup`<header>
<p class="masthead"><strong>${labels.brief}</strong> <time datetime="${createdAt}">${locale.day(createdAt)}</time></p>
<h1 class="${size}" dir="${directionOf(question)}">${clip(question, TITLE_CHARS)}</h1>
${facts.length > 0 && markup`<div class="standing"><dl>${facts}</dl>${tally && markup`<p>${labels.method}${model && markup` <bdi class="model">(${model})</bdi>`}</p>`}</div>`}
</header>`;
}

function sectionHtml({ key, blocks }: Section, layout: Layout): Markup {
  return markup`<section class="${key}"><h2>${layout.labels[key]}</h2>${blocks.map((block) => blockHtml(block, layout))}</section>\n`;
}

function prospectsHtml(layout: Layout): Markup {
  const entries = layout.brief.prospects.map((prospect, index) => prospectHtml(prospect, index + 1, layout));
  return markup`<section class="prospects"><h2>${layout.labels.prospects}</h2><ol class="entries">${entries}</ol></section>`;
}

function prospectHtml(prospect: Prospect, number: number, layout: Layout): Markup {
  const { labels } = layout;
  const unknown = markup`<span class="unknown">${labels.unknown}</span>`;
  const field = (label: string, values: Content[]): Markup =>
    markup`<dt>${label}</dt> <dd>${values.length > 0 ? values.map((value) => markup`<p>${value}</p>`) : unknown}</dd>`;
  const sentences = (ids: string[]): Markup[] => layout.claims(ids).map((claim) => claimHtml(claim, layout));
  const people = prospect.people.flatMap(({ name, role, claimId }) =>
    layout.claims([claimId]).map((claim) => claimHtml(claim, layout, [name, role].filter(Boolean).join(", "))),
  );
  const site = prospect.website && siteAddress(prospect.website);
  return markup`<li><span class="number">${number}</span> <div>
<div class="company"><h3><bdi>${prospect.company}</bdi></h3> ${site ? link(site, markup`<bdi>${shortName(site)}</bdi>`) : markup`<span class="unknown">${labels.website}: ${labels.unknown}</span>`}</div>
<dl>${[field(labels.fit, sentences(prospect.fitClaimIds)), field(labels.needs, sentences(prospect.needClaimIds)), field(labels.people, people)]}</dl>
</div></li>`;
}
