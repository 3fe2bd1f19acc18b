import { inheritLedger } from "../../gather/gather.ts";
import { investigate } from "../../gather/ladder.ts";
import { writeBrief } from "../../write/write.ts";
import type { RunContext } from "../../runtime/context.ts";
import type { Topic } from "../../runtime/topic.ts";
import type { DraftBrief } from "../../write/assemble.ts";

export async function researchBrief(run: RunContext, asked: Topic): Promise<DraftBrief> {
  await inheritLedger(run);
  return writeBrief(run, await investigate(run, asked, { conversation: run.request.context }));
}
