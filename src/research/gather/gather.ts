import { isWebAddress, type Document } from "../../evidence/document.ts";
import { linksIn } from "../../evidence/links.ts";
import { all } from "../../support/async.ts";
import type { RunContext } from "../runtime/context.ts";
import { read, readUploads } from "./read.ts";
import { passes, search, type Search } from "./search.ts";

const MOST_LINKS = 10;

/** Searches, and reads the best `want` pages that are new to the run. */
export async function gather(run: RunContext, task: Search & { want: number }): Promise<Document[]> {
  const hits = await search(run, task);
  if (hits.length === 0) return [];
  // Documents of our own cost nothing to read, so they do not take the place of pages.
  const want = task.want + hits.slice(0, 2 * task.want).filter(({ url }) => !isWebAddress(url)).length;
  return read(run, { name: `${task.name}: read`, round: task.round, candidates: hits, want });
}

/** The asker's files and links. A watch also returns to the pages that its last brief cited. */
export async function gatherFromAsker(run: RunContext, round: number): Promise<Document[]> {
  const { request, parent } = run;
  const last = request.kind === "watch" ? parent?.brief : null;
  const cited =
    last?.sources.filter(({ id, url }) => isWebAddress(url) && last.passages.some(({ sourceId }) => sourceId === id)) ??
    [];
  const urls = request.web
    ? [...new Set([...linksIn(request.question), ...cited.map(({ url }) => url)])].slice(0, MOST_LINKS)
    : [];
  const candidates = urls.filter((url) => passes(run.settings, url)).map((url) => ({ url }));
  if (candidates.length < urls.length)
    run.notices.add("A link was not read, because this installation's lists of sites do not allow it.");
  const pages =
    urls.length > 0 ? read(run, { name: "named pages", round, candidates, want: urls.length, named: true }) : [];
  return (await all([readUploads(run, round), pages])).flat();
}

/** Adds what parallel branches read to the ledger, in the order of the branches and so the same on every replay. */
export function keep({ ledger }: RunContext, branches: readonly (readonly Document[])[]): void {
  for (const document of branches.flat()) ledger.add(document);
}
