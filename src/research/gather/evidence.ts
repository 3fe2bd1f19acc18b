import type { Passage } from "../../evidence/document.ts";
import { selectPassages, type EvidenceNeed } from "../../evidence/select.ts";
import type { Timing } from "../../evidence/source-quality.ts";
import type { RunContext } from "../runtime/context.ts";
import type { Topic } from "../runtime/topic.ts";

type Need = Partial<EvidenceNeed> & Pick<EvidenceNeed, "maxChars">;

export function timingOf({ today }: Pick<RunContext, "today">, { timeSensitive }: Topic): Timing {
  return { today, timeSensitive };
}

/** Runs `work`, which ranks the ledger, in a step. Its result is not reused once the passages are cut differently. */
export function rankingStep<T>({ steps, ledger }: RunContext, name: string, work: () => Promise<T>): Promise<T> {
  return steps.step(`${name}: evidence (${ledger.fingerprint})`, work);
}

/** The passages for one prompt, best first: by default, those that bear most on the question and its angles. */
export async function selectEvidence(run: RunContext, name: string, topic: Topic, need: Need): Promise<Passage[]> {
  return (await selectEvidenceEach(run, name, topic, [need])).flat();
}

/** Several selections in one step, since a run has a limited number of steps. */
export async function selectEvidenceEach(
  run: RunContext,
  name: string,
  topic: Topic,
  needs: readonly Need[],
): Promise<Passage[][]> {
  const { ledger, ranker } = run;
  const defaults = { ...timingOf(run, topic), queries: [topic.question, ...topic.angles] };
  const chosen = await rankingStep(run, name, async () => {
    const ids: string[][] = [];
    for (const need of needs)
      ids.push((await selectPassages(ledger, ranker, { ...defaults, ...need })).map(({ id }) => id));
    return ids;
  });
  return chosen.map((ids) => ids.flatMap((id) => ledger.passage(id) ?? []));
}
