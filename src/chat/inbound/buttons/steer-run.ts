import { MAX_ANSWER_CHARS } from "../../../research/schema/request.ts";
import { FootnoteError } from "../../../support/errors.ts";
import { clip } from "../../../support/text.ts";
import { isAdmin } from "../../access.ts";
import { answerForm } from "../forms.ts";
import type { Reply } from "../../platform.ts";
import { saying } from "../../view/wording.ts";
import { GONE, type Press } from "./press.ts";

export async function stop({ context, origin: { person }, run }: Press): Promise<Reply> {
  if (person.id !== run.asker.userId && !(await isAdmin(context, run.asker.workspace, person.id))) {
    return saying("Only ", { user: run.asker.userId }, " or an admin can stop this run.");
  }
  const stopping = await context.runs.stop(run.id, person.name);
  // Stopping a waiting run is confirmed here, because it ends only once a worker is free to save its evidence.
  return stopping && run.status === "waiting" ? saying("Stopping. Nothing more will be spent on this run.") : null;
}

export async function answer({ context, origin, delivery, run, details: [seq, option], form }: Press): Promise<Reply> {
  if (origin.person.id !== run.asker.userId) return saying("This question is for ", { user: run.asker.userId }, ".");
  const [prompt] = await context.runs.events(run.id, Number(seq) - 1);
  if (prompt?.type !== "prompt") throw new FootnoteError("invalid", GONE);
  if (option === undefined && !form) return { form: answerForm(delivery.id, prompt.seq) };
  const text = form ? form.values.text?.trim() : prompt.options[Number(option)];
  if (!text) throw new FootnoteError("invalid", "The answer is empty: write one, or press one of the buttons.");
  await context.runs.reply(run.id, prompt.id, text);
  const taken = (await context.runs.events(run.id, prompt.seq)).find((event) => event.type === "reply");
  return taken?.answer === clip(text, MAX_ANSWER_CHARS) ? null : saying("The run has already gone on.");
}
