import { fileAddress } from "../evidence/document.ts";
import { FootnoteError } from "../support/errors.ts";
import { plan } from "./agents/planner.ts";
import { assemble, tally, type Findings } from "./write/assemble.ts";
import type { Brief } from "./schema/brief.ts";
import { Budget } from "./runtime/budget.ts";
import { withChanges } from "./kinds/watch/changes.ts";
import { takeToMean } from "./runtime/ask-user.ts";
import { keep } from "./gather/gather.ts";
import type { Assignment, Inquiry } from "./runtime/context.ts";
import { investigate } from "./gather/ladder.ts";
import { BODY, FOLLOW_UP, LEAD } from "./write/templates.ts";
import { planInCode } from "./quotes/plan.ts";
import type { Kind } from "./schema/request.ts";
import { costOfPart, write } from "./write/write.ts";

type Recipe = (inquiry: Inquiry) => Promise<Findings>;

/** Each kind of run is a plan and a template over the same ledger, checks and budget. */
const RECIPES: Record<Exclude<Kind, "export">, Recipe> = {
  async brief(inquiry) {
    inherit(inquiry);
    await investigate(inquiry);
    return writeBrief(inquiry);
  },
  async followup(inquiry) {
    inherit(inquiry);
    await investigate(inquiry);
    return write(inquiry, [FOLLOW_UP]);
  },
  async salvage(inquiry) {
    inherit(inquiry);
    inquiry.language = (await plan(inquiry, "plan", null)).language;
    const findings = await writeBrief(inquiry);
    inquiry.shortfalls.add("The research was stopped early: this brief rests on what had been found by then.");
    return findings;
  },
  async watch(inquiry) {
    await investigate(inquiry);
    return withChanges(inquiry, await writeBrief(inquiry));
  },
  market: async (inquiry) => (await import("./kinds/market/market.ts")).briefOnMarket(inquiry),
  prospects: async (inquiry) => (await import("./kinds/prospects/prospects.ts")).listProspects(inquiry),
};

/** From a request to a checked brief. Rejects with a `FootnoteError` for a wrong key or a search outage. */
export async function research(assignment: Assignment, kind: keyof typeof RECIPES): Promise<Brief> {
  const inquiry = await open(assignment);
  const { parent, request } = inquiry;
  if (parent?.meaning && parent.question === request.question) await takeToMean(inquiry, parent.meaning);
  const findings = await RECIPES[kind](inquiry);
  reportOutages(inquiry, findings);
  if (findings.mode === "model") await inquiry.journal.emit("checked", tally(findings));
  return assemble(inquiry, findings);
}

async function open(assignment: Assignment): Promise<Inquiry> {
  const { request, terms, journal } = assignment;
  // Guesses made in code serve the first search, which does not wait for the planner.
  const { language, timeSensitive } = planInCode(request.question);
  const part = await costOfPart(terms);
  const parts = partsToReserve(assignment);
  return {
    ...assignment,
    budget: new Budget(terms.limits, journal.events, { usd: part.usd * parts, tokens: part.tokens * parts }),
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
function partsToReserve({ request: { kind, depth }, terms }: Assignment): number {
  // Page one, four sections, and one more for the chart and the revisions.
  if (kind === "market") return 6;
  // Each batch of a wave is written before more is gathered.
  if (kind === "prospects") return terms.specialists + 1;
  return depth === "quick" || kind === "followup" ? 1 : 1 + BODY.length;
}

/** A file that is attached again takes the place of the earlier one of its name. */
function inherit(inquiry: Inquiry): void {
  const attached = new Set(inquiry.uploads.map(({ name }) => fileAddress(name)));
  keep(inquiry, [inquiry.parent?.documents.filter(({ url }) => !attached.has(url)) ?? []]);
}

function writeBrief(inquiry: Inquiry): Promise<Findings> {
  return write(inquiry, inquiry.request.depth === "quick" ? [LEAD] : [LEAD, ...BODY]);
}

/** "Nothing was found" may only be said by a search that was made, and worked. */
function reportOutages({ journal, providers, shortfalls, down, ledger }: Inquiry, { claims }: Findings): void {
  const searches = journal.events.filter((event) => event.type === "search");
  for (const { name } of providers) {
    const errors = searches.filter(({ provider }) => provider === name).map(({ error }) => error);
    const error = errors.findLast(Boolean);
    if (!error) continue;
    if (claims.length === 0) throw new FootnoteError("unavailable", error);
    if (down.has(name) || errors.every(Boolean)) shortfalls.add(`Some searches could not be made. ${error}`);
  }
  if (ledger.sources.length === 0 && shortfalls.size > 0) throw new FootnoteError("refused", [...shortfalls].join(" "));
}
