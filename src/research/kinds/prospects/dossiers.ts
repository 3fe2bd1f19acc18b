import { canonical } from "../../../evidence/address.ts";
import type { Document, Passage } from "../../../evidence/document.ts";
import type { SearchProvider } from "../../../sources/types.ts";
import { all } from "../../../support/async.ts";
import { mentions } from "../../../verify/mentions.ts";
import { keep } from "../../gather/gather.ts";
import { beginRound, type RunContext } from "../../runtime/context.ts";
import { read, type Candidate as Page } from "../../gather/read.ts";
import { admits, search } from "../../gather/search.ts";
import type { Candidate } from "./candidates.ts";
import { domainOf, isOwnPage, sameName, websiteOf } from "./website.ts";
import type { Topic } from "../../runtime/topic.ts";

/** What was read about one company. */
export interface Dossier {
  name: string;
  website: string | null;
  /** Those on its own site, and those elsewhere that name it. Nothing else may be cited for it. */
  passages: Passage[];
}

const PAGES_PER_COMPANY = 3;

/** Looks the batches up at once: a search for each company, and one step of reading for each batch. */
export async function compileDossiers(
  run: RunContext,
  topic: Topic,
  batches: readonly Candidate[][],
): Promise<Dossier[][]> {
  const round = await beginRound(run, "Gather evidence");
  const provider = providerFor(run);
  const gathered = await all(
    batches.map(async (batch, index) => {
      const name = `round ${round}, batch ${index + 1}`;
      const pages = await all(
        batch.map((candidate, place) =>
          pagesOn(run, topic, candidate, { name: `${name}.${place + 1}`, round, provider }),
        ),
      );
      const candidates = [...new Map(pages.flat().map((page) => [canonical(page.url), page])).values()];
      return { pages, documents: await read(run, { name, round, candidates, want: candidates.length }) };
    }),
  );
  await keep(
    run,
    gathered.map(({ documents }) => documents),
  );
  return batches.map((batch, index) =>
    batch.map((candidate, place) => dossierOf(run, candidate, gathered[index]?.pages[place] ?? [])),
  );
}

/** Only one is asked: a search at each provider for each company would use up a long list's steps and money. */
function providerFor({ providers, down }: RunContext): SearchProvider | undefined {
  const working = providers.filter(({ name }) => !down.has(name));
  return working.find(({ searchesWholeWeb }) => searchesWholeWeb) ?? working[0];
}

/** The company's own pages first, and then those whose title or snippet names it. */
async function pagesOn(
  run: RunContext,
  topic: Topic,
  { name: company, sourceId }: Candidate,
  { provider, ...task }: { name: string; round: number; provider: SearchProvider | undefined },
): Promise<Page[]> {
  const { hits } = await search(
    { ...run, providers: provider ? [provider] : [] },
    topic,
    // Few of the hits are wanted, so their text is brought along only where that is free.
    { ...task, queries: [`${company} company about leadership`], withText: provider?.textIsFree },
  );
  const own = hits.filter((hit) => isOwnPage(company, hit));
  const linked = (documentOf(run, sourceId)?.links ?? []).filter(
    ({ url, label }) =>
      run.request.web &&
      sameName(label, company) &&
      isOwnPage(company, { url, title: label }) &&
      admits(run, { url, published: null }),
  );
  const domains = own.map(({ url }) => domainOf(url));
  const onSite = hits.filter(({ url }) => domains.includes(domainOf(url)));
  const naming = hits.filter(({ title, snippet }) => mentions(`${title}\n${snippet}`, company));
  const best = own.length > 0 ? [...own, ...onSite] : linked.slice(0, 1).map(({ url }) => ({ url }));
  return [...new Set<Page>([...best, ...naming])].slice(0, PAGES_PER_COMPANY);
}

function dossierOf({ ledger }: RunContext, { name, sourceId }: Candidate, pages: readonly Page[]): Dossier {
  const website = websiteOf(name, ledger.documents);
  const domain = website && domainOf(website);
  const found = new Set(pages.map(({ url }) => canonical(url)));
  const passages = ledger.sources.flatMap(({ id, url }) => {
    if (domain && domainOf(url) === domain) return ledger.passagesOf(id);
    if (id !== sourceId && !found.has(canonical(url))) return [];
    return ledger
      .passagesOf(id)
      .filter((passage) => mentions(`${ledger.headingOf(passage.id)}\n${passage.text}`, name));
  });
  return { name, website, passages };
}

function documentOf({ ledger }: RunContext, sourceId: string): Document | undefined {
  return ledger.documents[ledger.sources.findIndex(({ id }) => id === sourceId)];
}
