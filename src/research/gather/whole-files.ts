import { fileAddress, shortName, type Passage, type Source } from "../../evidence/document.ts";
import { fill } from "../../evidence/ranking.ts";
import { all } from "../../support/async.ts";
import { briefing, evidence, joined, withinRoom } from "../agents/prompt.ts";
import { skimmer } from "../agents/skimmer.ts";
import { askAgent } from "../runtime/call-agent.ts";
import type { RunContext } from "../runtime/context.ts";
import { withFallback } from "../runtime/failures.ts";
import { stepFor } from "../runtime/step-name.ts";
import type { Topic } from "../runtime/topic.ts";
import { passageIdsIn } from "../write/draft.ts";
import { querySheets } from "./sheets.ts";

/** Attachments are shown whole while they leave this much of a prompt to other sources. */
const LEFT_FOR_OTHERS = 0.25;
/** Each stretch of a long document is one call. Past this many, the stretches are thinned out. */
const MOST_STRETCHES = 8;

/** Pins what ranking alone would miss: the results of queries over sheets, and attachments whole or skimmed. */
export async function withWholeFiles(run: RunContext, topic: Topic): Promise<Topic> {
  const { ledger, settings, counts } = run;
  const name = `files ${counts.judgments + 1}`;
  const results = await querySheets(run, name, topic);
  if (!settings.models) return { ...topic, pinned: results };
  const attached = attachments(run).flatMap(({ id }) => ledger.passagesOf(id));
  const room = settings.evidenceChars * (topic.aboutFiles ? 1 : 1 - LEFT_FOR_OTHERS) - lengthOf(results);
  if (lengthOf(attached) <= room) return { ...topic, pinned: [...results, ...attached] };
  const skims = topic.aboutFiles === "whole" && results.length === 0;
  return { ...topic, pinned: [...results, ...(skims ? await skim(run, name, topic, attached) : [])] };
}

/** Names the attachments of which the writer saw only some passages, unless all of them were skimmed or queried. */
export function noteUnseen(run: RunContext, { pinned }: Topic, shown: readonly Passage[]): void {
  const seen = new Set(shown);
  const names = attachments(run)
    .filter(
      ({ id }) =>
        lengthOf(run.ledger.passagesOf(id).filter((passage) => !seen.has(passage))) >
        run.settings.evidenceChars * LEFT_FOR_OTHERS,
    )
    .filter(
      ({ id, url }) =>
        !pinned.some(({ sourceId }) => sourceId === id || run.ledger.source(sourceId)?.url.startsWith(`${url}, `)),
    )
    .map(({ url }) => shortName(url));
  if (names.length > 0)
    run.notices.add(`Only the parts of ${names.join(" and ")} that bear most on the question were used.`);
}

function attachments({ ledger, uploads }: RunContext): Source[] {
  return ledger.sources.filter(({ url }) => uploads.some(({ name }) => fileAddress(name) === url));
}

/** Reads passages in stretches that each fit a prompt, and gives every stretch an equal share of one prompt's room. */
async function skim(run: RunContext, name: string, topic: Topic, passages: readonly Passage[]): Promise<Passage[]> {
  const { ledger, settings } = run;
  const needed = Math.ceil(lengthOf(passages) / settings.evidenceChars);
  const count = Math.min(MOST_STRETCHES, needed);
  const stride = Math.ceil(needed / count);
  if (stride > 1)
    run.notices.add(
      `The attachments are too long to read whole, so 1 passage in ${stride} was read, from the first to the last: attach the part that matters for more.`,
    );

  const size = Math.ceil(passages.length / count);
  const picks = Array.from({ length: count }, async (_, index) => {
    const stretch = passages.slice(index * size, (index + 1) * size).filter((_passage, place) => place % stride === 0);
    const step = await stepFor(run, `${name}: skim ${index + 1}`, evidence(ledger, stretch));
    const prompt = (room: number): string => joined(evidence(ledger, withinRoom(stretch, room)), briefing(run, topic));
    const reply = await withFallback(run, askAgent(run, step, "gathering", skimmer, prompt), () => null);
    if (!reply)
      run.notices.add(
        `Part ${index + 1} of ${count} of the attachments could not be read through, and only its beginning was used.`,
      );
    const picked = passageIdsIn(reply?.picks ?? []).flatMap((id) => stretch.filter((passage) => passage.id === id));
    return fill(picked.length > 0 ? picked : stretch, settings.evidenceChars / count);
  });
  return (await all(picks)).flat();
}

function lengthOf(passages: readonly Passage[]): number {
  return passages.reduce((sum, { text }) => sum + text.length, 0);
}
