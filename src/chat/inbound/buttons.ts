import { z } from "zod";
import { MAX_ANSWER_CHARS, type RequestInput } from "../../research/schema/request.ts";
import { FORMATS, type Run } from "../../runs/types.ts";
import { FootnoteError } from "../../support/errors.ts";
import { clip, counted } from "../../support/text.ts";
import { checkChannel, checkPerson, isAdmin, isOpenTo } from "../access.ts";
import { button, type Action } from "./actions.ts";
import { isRepeat, submit, type Asking } from "./ask.ts";
import { addDelivery, getDelivery, stableId, placesOf, type Delivery } from "../delivery/store.ts";
import type { ChatContext } from "../context.ts";
import { answerForm, followUpForm, shareForm } from "./forms.ts";
import { hasBrief, pageOf } from "./pages.ts";
import type { Input, Origin, Place, Recipient, Reply } from "../platform.ts";
import { deleteWatch, getWatch, pauseWatch, startWatch } from "../watches/store.ts";
import { recipientSpan, saying } from "../view/wording.ts";

type Filled = Extract<Input, { type: "form" }>;

/** A button on a run's message, or the form that it opened. */
interface Press {
  context: ChatContext;
  origin: Origin;
  delivery: Delivery;
  run: Run;
  details: string[];
  form: Filled | null;
  /** Where the message's replies go. */
  thread: Place;
}

const GONE = "This brief is no longer kept: ask the question again.";
const ON_RUN = { stop, answer, followup, deeper, salvage, share, file, export: offerExport, confirm: confirmExport };

export async function press(context: ChatContext, origin: Origin, action: Action, form: Filled | null): Promise<Reply> {
  const { verb, target, details } = action;
  if (verb === "ask") return null;
  if (verb === "copy") return copy(context, origin, target);
  if (verb === "pause" || verb === "resume" || verb === "delete") return changeWatch(context, origin, verb, target);

  const delivery = await getDelivery(context.db, context.platform.name, target);
  const run = delivery?.runId ? await context.runs.get(delivery.runId) : null;
  const thread = delivery?.route.replies ?? delivery?.route.root;
  if (!delivery || !run || thread?.channel !== origin.place.channel) throw new FootnoteError("invalid", GONE);
  if (verb !== "stop" && verb !== "answer") checkPerson(context, origin.person);
  return ON_RUN[verb]({ context, origin, delivery, run, details, form, thread });
}

/** A follow-up keeps to the sites and dates of the question that it follows. */
export function followUpOf({ request: { sites, exclude, since } }: Run, question: string): RequestInput {
  return { question, kind: "followup", sites, exclude, since };
}

async function stop({ context, origin: { person }, run }: Press): Promise<Reply> {
  if (person.id !== run.asker.userId && !(await isAdmin(context, run.asker.workspace, person.id))) {
    return saying("Only ", { user: run.asker.userId }, " or an admin can stop this run.");
  }
  const stopping = await context.runs.stop(run.id, person.name);
  // A run that waits for an answer needs a worker to put its evidence away, and all of them may be busy.
  return stopping && run.status === "waiting" ? saying("Stopping. Nothing more will be spent on this run.") : null;
}

async function answer({ context, origin, delivery, run, details: [seq, option], form }: Press): Promise<Reply> {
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

async function followup({ context, origin, delivery, run, form, thread }: Press): Promise<Reply> {
  if (!form) return { form: followUpForm(delivery.id) };
  await submit(context, origin, { request: followUpOf(run, form.values.text ?? ""), parent: run, place: thread });
  return null;
}

function deeper(pressed: Press): Promise<Reply> {
  const request = { ...pressed.run.request, kind: "brief", depth: "deep" } as const;
  return continueOnce(pressed, "deeper", { request, place: pressed.delivery.route.root ?? pressed.thread });
}

function salvage(pressed: Press): Promise<Reply> {
  const request = { ...pressed.run.request, kind: "salvage", count: null } as const;
  const { job } = pressed.delivery;
  // A brief is sent in the name of whoever asks for it, so only its asker's press sends it on.
  const to = job.type === "thread" && job.owner.userId === pressed.origin.person.id ? job.to : null;
  return continueOnce(pressed, "salvage", { request, place: pressed.thread, to });
}

/** Two presses make one run, unless that one came to nothing. */
async function continueOnce(pressed: Press, name: string, asking: Asking): Promise<Reply> {
  const cameToNothing = ({ status }: Run): boolean => status === "failed" || status === "stopped";
  const begun = await submitOnce(pressed, name, pressed.delivery.id, asking, cameToNothing);
  return begun ? null : saying("That has been asked for already.");
}

/** False when an earlier press made a run that stands. Each try is keyed by the one before, so two presses share it. */
async function submitOnce(
  { context, origin, run }: Press,
  name: string,
  subject: string,
  asking: Asking,
  mayRedo: (earlier: Run) => boolean | Promise<boolean>,
): Promise<boolean> {
  for (let after = subject; ;) {
    const made = await submit(context, origin, { ...asking, parent: run, key: `${name}:${after}` });
    if (!made.repeat) return true;
    if (!(await mayRedo(made.run))) return false;
    after = made.run.id;
  }
}

async function share({ context, origin, delivery, run, form }: Press): Promise<Reply> {
  if (!form) return { form: shareForm(delivery.id) };
  if (!form.recipient) throw new FootnoteError("invalid", "Nobody was chosen: pick a person or a channel.");
  if ("channel" in form.recipient) checkChannel(context, form.recipient);
  await send(context, origin, run, form.recipient);
  return saying("Sending the brief to ", recipientSpan(form.recipient), ". You will get a DM if it cannot be sent.");
}

async function copy(context: ChatContext, origin: Origin, runId: string): Promise<Reply> {
  const { place, person } = origin;
  checkPerson(context, person);
  const run = await context.runs.get(runId);
  const ours = run?.asker.surface === context.platform.name && run.asker.workspace === place.workspace;
  const askedIn = (await placesOf(context.db, [runId])).get(runId);
  const visible = ours && (run.asker.userId === person.id || isOpenTo(place, askedIn));
  if (!visible || !hasBrief(run)) throw new FootnoteError("invalid", GONE);
  await send(context, origin, run, { user: person.id });
  return saying("The brief is on its way to your DMs.");
}

async function send(context: ChatContext, origin: Origin, run: Run, to: Recipient): Promise<void> {
  const id = stableId(context.platform.name, origin.key, "share");
  const owner = { workspace: run.asker.workspace, userId: origin.person.id };
  const job = { type: "share", owner, to, onlyNews: false } as const;
  await addDelivery(context.db, context.platform.name, { id, runId: run.id, watchId: null, job });
  context.dispatch(id, origin);
}

async function file({ context, origin, delivery, run, details, thread }: Press): Promise<Reply> {
  const format = z.enum(FORMATS).parse(details[0]);
  let id = stableId(delivery.id, format);
  // A file that had to go to somebody's DM is not below the brief.
  while (await wasDiverted(context, origin, id)) id = stableId(id, "again");
  const owner = { workspace: run.asker.workspace, userId: origin.person.id };
  const job = { type: "file", owner, act: origin.key, place: thread, format } as const;
  const added = await addDelivery(context.db, context.platform.name, { id, runId: run.id, watchId: null, job });
  if (!added) return (await isRepeat(context, origin, id)) ? saying("That file is already below the brief.") : null;
  context.dispatch(id, origin);
  return saying("The file is on its way, below the brief.");
}

/** Whether an earlier act's delivery ended in a DM. */
async function wasDiverted({ db, platform }: ChatContext, origin: Origin, id: string): Promise<boolean> {
  const earlier = await getDelivery(db, platform.name, id);
  return Boolean(earlier?.route.diverted) && earlier?.job.act !== origin.key;
}

async function offerExport(pressed: Press): Promise<Reply> {
  checkExporter(pressed);
  const companies = counted(
    (await pressed.context.runs.brief(pressed.run.id))?.prospects.length ?? 0,
    "company",
    "companies",
  );
  const { message } = saying(
    `Export ${companies} to the CRM? Read the list first. Those already there are left alone, and nobody is contacted.`,
  );
  return {
    message: {
      ...message,
      buttons: [{ ...button("Confirm export", "confirm", pressed.delivery.id), style: "danger" }],
    },
  };
}

async function confirmExport(pressed: Press): Promise<Reply> {
  checkExporter(pressed);
  const { context, run, thread } = pressed;
  const asking = { request: { question: run.request.question, kind: "export" }, place: thread } as const;
  const begun = await submitOnce(pressed, "export", run.id, asking, (earlier) => failedUnsent(context, earlier));
  return saying(
    begun ? "Exporting. Each row's outcome appears below the list." : "This list has already been sent for export.",
  );
}

/** A write to the CRM is counted before it goes out, so an export with no count cannot have created anything. */
async function failedUnsent({ db }: ChatContext, { id, status, finishedAt }: Run): Promise<boolean> {
  if (finishedAt === null || status === "complete") return false;
  const writes = db.selectFrom("attempts").select("call").where("run_id", "=", id).where("count", ">", 0);
  return !(await writes.executeTakeFirst());
}

function checkExporter({ context: { config }, origin }: Press): void {
  if (config.crm && config.crmUsers.includes(origin.person.id)) return;
  throw new FootnoteError("refused", "You may not export to the CRM: ask somebody named in FOOTNOTE_CRM_USERS.");
}

async function changeWatch(
  context: ChatContext,
  origin: Origin,
  verb: "pause" | "resume" | "delete",
  id: string,
): Promise<Reply> {
  const watch = await getWatch(context.db, context.platform.name, id);
  if (!watch) return saying("That watch has been deleted.");
  if (watch.person.id !== origin.person.id && !(await isAdmin(context, watch.place.workspace, origin.person.id)))
    return saying("Only ", { user: watch.person.id }, " or an admin can change this watch.");
  if (verb === "resume") await startWatch(context, id);
  else await (verb === "pause" ? pauseWatch : deleteWatch)(context.db, id);
  const list = await pageOf(context, { origin, overheard: false }, "watches");
  return { message: { ...list, footer: [`The watch was ${verb}d.`] } };
}
