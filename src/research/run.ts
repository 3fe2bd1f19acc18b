import { fileAddress } from "../evidence/document.ts";
import { FootnoteError } from "../support/errors.ts";
import { plan } from "./agents/planner.ts";
import { assemble, tally, type DraftBrief } from "./write/assemble.ts";
import type { Brief } from "./schema/brief.ts";
import { Budget } from "./runtime/budget.ts";
import { withChanges } from "./kinds/watch/changes.ts";
import { takeToMean } from "./runtime/ask-user.ts";
import { keep } from "./gather/gather.ts";
import type { RunInputs, RunContext } from "./runtime/context.ts";
import { investigate } from "./gather/ladder.ts";
import { BODY, FOLLOW_UP, LEAD } from "./write/templates.ts";
import { planInCode } from "./quotes/plan.ts";
import type { Kind } from "./schema/request.ts";
import { costOfGroup, write } from "./write/write.ts";

type Recipe = (run: RunContext) => Promise<DraftBrief>;

/** Each kind of run is a plan and a template over the same ledger, checks and budget. */
const RECIPES: Record<Exclude<Kind, "export">, Recipe> = {
  async brief(run) {
    inherit(run);
    await investigate(run);
    return writeBrief(run);
  },
  async followup(run) {
    inherit(run);
    await investigate(run);
    return write(run, [FOLLOW_UP]);
  },
  async salvage(run) {
    inherit(run);
    run.language = (await plan(run, "plan", null)).language;
    const written = await writeBrief(run);
    run.shortfalls.add("The research was stopped early: this brief rests on what had been found by then.");
    return written;
  },
  async watch(run) {
    await investigate(run);
    return withChanges(run, await writeBrief(run));
  },
  market: async (run) => (await import("./kinds/market/market.ts")).briefOnMarket(run),
  prospects: async (run) => (await import("./kinds/prospects/prospects.ts")).listProspects(run),
};

/** From a request to a checked brief. Rejects with a `FootnoteError` for a wrong key or a search outage. */
export async function research(inputs: RunInputs, kind: keyof typeof RECIPES): Promise<Brief> {
  const run = await open(inputs);
  const { parent, request } = run;
  if (parent?.meaning && parent.question === request.question) await takeToMean(run, parent.meaning);
  const written = await RECIPES[kind](run);
  reportOutages(run, written);
  if (written.mode === "model") await run.steps.emit("checked", tally(written));
  return assemble(run, written);
}

async function open(inputs: RunInputs): Promise<RunContext> {
  const { request, settings, steps } = inputs;
  // Guesses made in code serve the first search, which does not wait for the planner.
  const { language, timeSensitive } = planInCode(request.question);
  const group = await costOfGroup(settings);
  const parts = groupsToReserve(inputs);
  return {
    ...inputs,
    budget: new Budget(settings.limits, steps.events, { usd: group.usd * parts, tokens: group.tokens * parts }),
    question: request.question,
    assumption: null,
    angles: [],
    leads: [],
    language,
    timeSensitive,
    judgments: [],
    rounds: 0,
    tried: new Set(),
    down: new Map(),
    notices: new Set(),
    shortfalls: new Set(),
  };
}

/** How many parts' worth of writing and checking the gathering must leave in the budget. */
function groupsToReserve({ request: { kind, depth }, settings }: RunInputs): number {
  // Page one, four sections, and one more for the chart and the revisions.
  if (kind === "market") return 6;
  // Each batch of a wave is written before more is gathered.
  if (kind === "prospects") return settings.specialists + 1;
  return depth === "quick" || kind === "followup" ? 1 : 1 + BODY.length;
}

/** A file that is attached again takes the place of the earlier one of its name. */
function inherit(run: RunContext): void {
  const attached = new Set(run.uploads.map(({ name }) => fileAddress(name)));
  keep(run, [run.parent?.documents.filter(({ url }) => !attached.has(url)) ?? []]);
}

function writeBrief(run: RunContext): Promise<DraftBrief> {
  return write(run, run.request.depth === "quick" ? [LEAD] : [LEAD, ...BODY]);
}

/** "Nothing was found" may only be said by a search that was made, and worked. */
function reportOutages({ steps, providers, shortfalls, down, ledger }: RunContext, { claims }: DraftBrief): void {
  const searches = steps.events.filter((event) => event.type === "search");
  for (const { name } of providers) {
    const errors = searches.filter(({ provider }) => provider === name).map(({ error }) => error);
    const error = errors.findLast(Boolean);
    if (!error) continue;
    if (claims.length === 0) throw new FootnoteError("unavailable", error);
    if (down.has(name) || errors.every(Boolean)) shortfalls.add(`Some searches could not be made. ${error}`);
  }
  if (ledger.sources.length === 0 && shortfalls.size > 0) throw new FootnoteError("refused", [...shortfalls].join(" "));
}
