import type { Run } from "../../runs/types.ts";
import { StorageOutage } from "../../store/outage.ts";
import { FootnoteError } from "../../support/errors.ts";
import { checkPerson } from "../access.ts";
import { parseAction } from "./actions.ts";
import { askingOf, fitQuestion, submit, wasSubmitted } from "./ask.ts";
import { press } from "./buttons/route.ts";
import { deliveriesIn, type Delivery } from "../delivery/store.ts";
import type { ChatContext } from "../context.ts";
import { parseFlags } from "./flags.ts";
import { askForm } from "./forms.ts";
import { home, pageOf, PAGES, type Page } from "./pages.ts";
import type { Inbox, Input, Origin, Reply, TypedOptions } from "../platform.ts";
import { openPrompt } from "../view/progress.ts";
import { saying } from "../view/wording.ts";
import { kindOf } from "../../research/kinds/index.ts";
import { continuation } from "../../runs/continue.ts";

type InputOf<Type extends Input["type"]> = Extract<Input, { type: Type }>;

const STOP_WORD = /^(stop|cancel)[.!]*$/i;

/** Turns what people do into stored work. An expected failure becomes the private reply. */
export function createInbox(context: ChatContext): Inbox {
  return async (input, origin) => {
    context.ackPriority.arrived();
    try {
      return await handle(context, input, origin);
    } catch (error) {
      if (error instanceof FootnoteError || error instanceof StorageOutage) return saying(error.message);
      throw error;
    }
  };
}

async function handle(context: ChatContext, input: Input, origin: Origin): Promise<Reply> {
  if (input.type === "click" || input.type === "form") {
    const action = parseAction(input.action);
    const form = input.type === "form" ? input : null;
    if (action?.verb !== "ask" || !form) return action && press(context, origin, action, form);
    const { question, options } = parseFlags(form.values.text ?? "");
    await submit(context, origin, askingOf(question, { depth: form.values.depth, ...options }));
    return null;
  }
  checkPerson(context, origin.person);
  switch (input.type) {
    case "home":
      return { message: await home(context, origin) };
    case "manage":
      return { message: await pageOf(context, { origin, overheard: false }, input.command, input.search) };
    case "command":
      return command(context, input, origin);
    case "message":
      return message(context, input, origin);
    case "shortcut":
      return shortcut(context, input, origin);
  }
}

async function command(
  context: ChatContext,
  { text, options, files }: InputOf<"command">,
  origin: Origin,
): Promise<Reply> {
  if (!text.trim()) return { form: askForm() };
  const page = pageNamed(text);
  if (page) return { message: await pageOf(context, { origin, overheard: false }, ...page) };
  const flags = parseFlags(text);
  const typed: TypedOptions = Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined));
  await submit(context, origin, askingOf(flags.question, { ...flags.options, ...typed }, files));
  return null;
}

async function message(context: ChatContext, input: InputOf<"message">, origin: Origin): Promise<Reply> {
  const { text, forwarded = "", files, messageId, replyToId } = input;
  const page = text.trim() || forwarded || files.length > 0 ? pageNamed(text) : (["help", ""] as const);
  const overheard = !context.platform.capabilities.privateReplies && !origin.direct;
  if (page) return { message: await pageOf(context, { origin, overheard }, page[0], page[1]) };

  // A redelivered question is ignored, or it would be taken for the answer to its own run's prompt.
  if (await wasSubmitted(context, origin)) return null;

  const { question: own, options } = parseFlags(text);
  const { question, overflow } = forwarded ? fitQuestion(`${own}\n\n${forwarded}`.trim()) : { question: own };
  const plain = Object.keys(options).length === 0;
  const replied = replyToId ? await deliveriesIn(context.db, context.platform.name, origin.place, replyToId) : [];
  const nearby = await deliveriesIn(context.db, context.platform.name, origin.place);
  const about = origin.place.thread ? [...replied, ...nearby.filter(({ job }) => job.type !== "file")] : replied;
  if (STOP_WORD.test(text.trim())) return stop(context, replied.length > 0 ? replied : nearby, origin);
  const parent = await runInQuestion(context, about);
  // Outside a thread, a message may answer a run's prompt only if it does not look like a new question.
  const mayAnswer = origin.place.thread || (!replyToId && plain && files.length === 0 && !/[?？؟]$/.test(question));
  const underWay = mayAnswer
    ? (await ownRuns(context, nearby, origin)).filter(({ finishedAt }) => finishedAt === null)
    : [];
  for (const run of [...(parent ? [parent] : []), ...underWay]) {
    if (!forwarded && (await answersPrompt(context, run, origin, input))) return null;
  }
  const contextBefore = origin.place.thread || replyToId ? messageId : null;
  const asking = askingOf(question, options, files);
  // Options ask for a brief of its own, which a follow-up does not have.
  if (parent && plain) {
    await submit(context, origin, {
      files,
      request: continuation(parent, { offer: "followup", question }),
      parent,
      contextBefore,
      overflow,
    });
  } else {
    await submit(context, origin, { ...asking, contextBefore, overflow });
  }
  return null;
}

/** Researches a message as it stands. Flags in it are not parsed, because somebody else wrote it. */
async function shortcut(
  context: ChatContext,
  { text, files, messageId }: InputOf<"shortcut">,
  origin: Origin,
): Promise<Reply> {
  if (!text.trim()) throw new FootnoteError("invalid", "That message has no text to research: ask in your own words.");
  const { question, overflow } = fitQuestion(text);
  const contextBefore = origin.place.thread ? messageId : null;
  await submit(context, origin, { request: { question }, overflow, files, under: messageId, contextBefore });
  return null;
}

/** Only the whole text names a page: "history of the euro" is a question, and "history: euro" a search. */
function pageNamed(text: string): [page: Page, search: string] | null {
  const search = /^\s*history:(.*)$/is.exec(text)?.[1];
  if (search !== undefined) return ["history", search];
  const page = PAGES.find((name) => name === text.trim().toLowerCase());
  return page ? [page, ""] : null;
}

/** The first of these runs that has evidence or may yet have. */
async function runInQuestion({ runs }: ChatContext, deliveries: Delivery[]): Promise<Run | null> {
  for (const { runId, job, route } of deliveries) {
    if (!runId || (job.type === "share" && route.diverted)) continue;
    const run = await runs.get(runId);
    if (run && !isBarren(run)) return run;
  }
  return null;
}

async function ownRuns({ runs }: ChatContext, deliveries: Delivery[], { person }: Origin): Promise<Run[]> {
  const own = deliveries.filter(({ job }) => job.type === "thread" && job.owner.userId === person.id);
  const found = await Promise.all(own.flatMap(({ runId }) => (runId ? [runs.get(runId)] : [])));
  return found.filter((run) => run !== null);
}

function isBarren({ status, request }: Run): boolean {
  const { output } = kindOf(request);
  if (status === "stopped") return output !== "document";
  return status === "failed" || status === "no_evidence" || output === "receipt";
}

/** Handles a typed "stop" or "cancel", which would otherwise be researched or taken as approval of a plan. */
async function stop(context: ChatContext, deliveries: Delivery[], origin: Origin): Promise<Reply> {
  const own = await ownRuns(context, deliveries, origin);
  const open = own.filter(({ finishedAt }) => finishedAt === null);
  // Says nothing if the latest run is already stopped, since this may be the same message delivered again.
  if (open.length === 0 && own[0]?.status === "stopped") return null;
  if (open.length === 0) return saying("Nothing of yours is under way here. To end a run, press Stop on its message.");
  if (open.length > 1 && !origin.place.thread)
    return saying("You have several runs here: press Stop on the one to end.");
  for (const { id } of open) await context.runs.stop(id, origin.person.name);
  return null;
}

/** The asker may answer a run's question in writing. The same message delivered again is that answer too. */
async function answersPrompt(
  { runs }: ChatContext,
  run: Run,
  origin: Origin,
  input: InputOf<"message">,
): Promise<boolean> {
  if (run.asker.userId !== origin.person.id) return false;
  const events = await runs.events(run.id);
  if (events.some((event) => event.type === "reply" && event.act === origin.key)) return true;
  const prompt = openPrompt(events);
  if (!prompt) return false;
  if (input.files.length > 0) {
    throw new FootnoteError(
      "invalid",
      "A run that has begun cannot take more files: answer without them and attach them to a follow-up, or stop it and ask again.",
    );
  }
  const text = input.text.trim();
  const option = prompt.options.find((each) => each.toLowerCase() === text.toLowerCase());
  await runs.reply(run.id, prompt.id, option ?? text, origin.key);
  return true;
}
