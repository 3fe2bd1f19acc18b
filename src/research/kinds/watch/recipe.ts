import { investigate } from "../../gather/ladder.ts";
import { writeBrief } from "../../write/write.ts";
import { withChanges } from "./changes.ts";
import type { RunContext } from "../../runtime/context.ts";
import type { Topic } from "../../runtime/topic.ts";
import type { DraftBrief } from "../../write/assemble.ts";

export async function checkWatch(run: RunContext, asked: Topic): Promise<DraftBrief> {
  const topic = await investigate(run, asked, { conversation: run.request.context, revisit: citedPages(run) });
  return withChanges(run, await writeBrief(run, topic));
}

/** The pages that the last brief cited. Private documents are left out, since they are not to be fetched from the web. */
function citedPages({ parent }: RunContext): string[] {
  const { sources = [], passages = [] } = parent?.brief ?? {};
  return sources
    .filter(({ id, standing }) => standing !== "own" && passages.some(({ sourceId }) => sourceId === id))
    .map(({ url }) => url);
}
