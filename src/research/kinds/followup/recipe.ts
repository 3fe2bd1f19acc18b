import { clip } from "../../../support/text.ts";
import { inheritLedger } from "../../gather/gather.ts";
import { investigate } from "../../gather/ladder.ts";
import { summarize } from "../../present/summary.ts";
import { withMeaning } from "../../runtime/ask-user.ts";
import { FOLLOW_UP } from "../../write/templates.ts";
import { write } from "../../write/write.ts";
import type { RunContext } from "../../runtime/context.ts";
import type { Topic } from "../../runtime/topic.ts";
import type { DraftBrief } from "../../write/assemble.ts";

export async function answerFollowUp(run: RunContext, asked: Topic): Promise<DraftBrief> {
  await inheritLedger(run);
  return write(run, await investigate(run, asked, { conversation: conversationOf(run), newQuestion: true }), [
    FOLLOW_UP,
  ]);
}

function conversationOf({ request, parent }: RunContext): string | null {
  if (!parent) return request.context;
  const { answer = [], findings = [] } = parent.brief ? summarize(parent.brief) : {};
  return [
    `Asked earlier: ${withMeaning(clip(parent.question, 600), parent.meaning)}`,
    `Answered: ${clip([...answer, ...findings].map(({ text }) => text).join(" "), 2000)}`,
    request.context,
  ]
    .filter(Boolean)
    .join("\n");
}
