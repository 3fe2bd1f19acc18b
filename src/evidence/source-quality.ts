import { DAY_MS } from "../support/time.ts";
import { onSite } from "./address.ts";
import { isWebAddress, type Source } from "./document.ts";
import { searchTerms, indexTerms } from "./index-terms.ts";

type Standing = Source["standing"];

/** Suffixes that only public bodies can register. A bare "gov" label elsewhere in a name proves nothing. */
const PUBLIC_BODY =
  /(^|\.)(gov|mil|int|(gov|gouv|gob|govt|mil)\.(uk|au|nz|in|sg|za|br|cn|hk|tw|ie|it|pl|pt|gr|tr|il|ua|ph|my|vn|ng|ae|sa|co|fr|es|mx|ar|cl|pe)|go\.(jp|kr|id|th|ke)|gv\.at)$/;
const ACADEMIC = /\.(edu|(edu|ac)\.(uk|au|nz|in|sg|za|br|cn|hk|tw|jp|kr|at|il|pl|mx))$/;

const OFFICIAL =
  `europa.eu un.org oecd.org imf.org worldbank.org wto.org bis.org iea.org ilo.org ipcc.ch iso.org ietf.org
  rfc-editor.org w3.org gc.ca canada.ca admin.ch bund.de bundestag.de destatis.de insee.fr overheid.nl parliament.uk
  nhs.uk bankofengland.co.uk`.split(/\s+/);

const REPUTABLE =
  `reuters.com apnews.com afp.com bbc.com bbc.co.uk ft.com economist.com bloomberg.com wsj.com nytimes.com
  washingtonpost.com theguardian.com npr.org dw.com lemonde.fr faz.net elpais.com nikkei.com nature.com science.org
  pnas.org nejm.org thelancet.com bmj.com jamanetwork.com cochrane.org ieee.org acm.org nber.org britannica.com
  ourworldindata.org pewresearch.org`.split(/\s+/);

const COMMUNITY =
  `reddit.com quora.com zhihu.com stackoverflow.com stackexchange.com news.ycombinator.com x.com twitter.com
  bsky.app facebook.com instagram.com threads.net tiktok.com youtube.com linkedin.com pinterest.com tumblr.com medium.com
  substack.com blogspot.com wordpress.com dev.to fandom.com`.split(/\s+/);
const FORUM = /^(forums?|community|discuss)\.[^.]+\./;

/** The standing of a public page. A site that the host prefers counts as official. */
export function standingOf(url: string, preferSites: readonly string[]): Standing {
  if (!isWebAddress(url)) return "ordinary";
  const { hostname } = new URL(url);
  const among = (sites: readonly string[]): boolean => sites.some((site) => onSite(url, site));
  if (among(preferSites)) return "official";
  if (FORUM.test(hostname) || among(COMMUNITY)) return "community";
  if (PUBLIC_BODY.test(hostname) || among(OFFICIAL)) return "official";
  return ACADEMIC.test(hostname) || among(REPUTABLE) ? "reputable" : "ordinary";
}

export interface Timing {
  /** `YYYY-MM-DD`. */
  today: string;
  /** Whether the answer changes over time, so that a source's age counts against it. */
  timeSensitive: boolean;
}

/** Close to 1, so that standing decides between sources of like relevance and never outweighs relevance. */
const STANDING_MERIT: Record<Standing, number> = {
  own: 1.25,
  official: 1.25,
  reputable: 1.12,
  ordinary: 1,
  community: 0.8,
};
const STALEST = 0.55;
/** Like a source of about two years of age. */
const UNDATED = 0.75;
const HALF_LIFE_DAYS = 550;

export function ageInDays(published: string | null, today: string): number | null {
  const days = (Date.parse(today) - Date.parse(published ?? "")) / DAY_MS;
  return Number.isNaN(days) ? null : Math.max(0, days);
}

/** The factor by which a source's standing and age scale its relevance. */
export function meritOf(source: Pick<Source, "standing" | "published">, timing: Timing): number {
  const merit = STANDING_MERIT[source.standing];
  if (!timing.timeSensitive) return merit;
  const age = ageInDays(source.published, timing.today);
  return merit * (age === null ? UNDATED : STALEST + (1 - STALEST) * 0.5 ** (age / HALF_LIFE_DAYS));
}

/** With this offset, an official source overtakes about three ordinary ones. */
const RANK_OFFSET = 12;
const OFF_TOPIC = 0.8;

/** Which hits to read first: the provider's order, nudged by standing and freshness. */
export function rankHits<T extends { url: string; title: string; snippet: string; published: string | null }>(
  hits: readonly T[],
  query: string,
  options: Timing & { preferSites: readonly string[] },
): T[] {
  const wanted = new Set(searchTerms(query).map(({ term }) => term));
  return hits
    .map((hit, rank) => {
      const merit = meritOf({ standing: standingOf(hit.url, options.preferSites), published: hit.published }, options);
      const onTopic = hit.snippet === "" || indexTerms(`${hit.title} ${hit.snippet}`).some((term) => wanted.has(term));
      return { hit, score: (merit * (onTopic ? 1 : OFF_TOPIC)) / (rank + RANK_OFFSET) };
    })
    .toSorted((a, b) => b.score - a.score)
    .map(({ hit }) => hit);
}
