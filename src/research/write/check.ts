import { shortName, type Passage } from "../../evidence/document.ts";
import type { Ledger } from "../../evidence/ledger.ts";
import { UnusableOutput } from "../../models/types.ts";
import { all } from "../../support/async.ts";
import { checkClaim } from "../../verify/check.ts";
import { reviser } from "../agents/analyst.ts";
import { checker } from "../agents/checker.ts";
import { briefing, evidence, joined, tagged, withinRoom } from "../agents/prompt.ts";
import type { Claim } from "../schema/brief.ts";
import { askAgent } from "../runtime/call-agent.ts";
import { toClaim, type Pending } from "./draft.ts";
import type { RunContext } from "../runtime/context.ts";
import { withFallback } from "../runtime/failures.ts";
import { tidy } from "./sanitize.ts";
import type { Topic } from "../runtime/topic.ts";
import { selectEvidence } from "../gather/evidence.ts";
import { stepFor } from "../runtime/step-name.ts";

export interface Checks {
  /** Unique in the run. */
  name: string;
  topic: Topic;
  /** The passages that the writer was shown. */
  shown: readonly Passage[];
  /** Sentences of an earlier brief that these are compared with. What they say may be repeated. */
  earlier?: string;
}

/** How much further evidence a revision may draw on. */
const NEARBY_CHARS = 10_000;

/** Checks every claim, sends those that fail back to the analyst, and checks again. A claim that is withdrawn is left out. */
export async function checkAndRevise(run: RunContext, checks: Checks, drafted: readonly Pending[]): Promise<Claim[]> {
  let pending = await check(run, checks, drafted);
  for (let revision = 1; revision <= (run.request.depth === "deep" ? 2 : 1); revision += 1) {
    const failed = pending.filter(({ claim }) => claim.verdict === "unsupported");
    if (failed.length === 0) break;
    const again = { ...checks, name: `${checks.name}, revision ${revision}` };
    const revised = await revise(run, again, failed);
    const rechecked = await check(
      run,
      again,
      [...revised.values()].filter((item) => item !== null),
    );
    pending = pending.flatMap((item) =>
      revised.has(item) ? rechecked.filter(({ claim }) => claim.id === item.claim.id) : [item],
    );
  }
  return pending.map(({ claim }) => claim);
}

/** Whether the checker accepts every one of these statements, which code has built from checked sentences. */
export async function allHold(run: RunContext, name: string, claims: readonly Claim[]): Promise<boolean> {
  return (await askChecker(run, { name }, claims))?.size === 0;
}

/** Code first. Only what it passes is worth the checker's time. */
async function check(run: RunContext, checks: Checks, pending: readonly Pending[]): Promise<Pending[]> {
  const inCode = new Map(pending.map((item) => [item.claim, problemsInCode(run, checks, item)]));
  const passed = pending.map(({ claim }) => claim).filter((claim) => inCode.get(claim)?.length === 0);
  const objections = await askChecker(run, checks, passed);
  return pending.map((item) => {
    const problems = [...(inCode.get(item.claim) ?? []), ...(objections?.get(item.claim) ?? [])];
    const verdict = problems.length > 0 ? "unsupported" : objections ? "supported" : "unchecked";
    const passageIds = item.claim.passageIds.filter((id) => run.ledger.passage(id));
    return { ...item, claim: { ...item.claim, verdict, problems, passageIds } };
  });
}

function problemsInCode(
  run: RunContext,
  { topic, shown, earlier = "" }: Checks,
  { claim, mayBeNote }: Pending,
): string[] {
  const { ledger, request, today } = run;
  const isNote = claim.kind === "note" && mayBeNote;
  const unknown = claim.passageIds.filter((id) => !ledger.passage(id));
  if (unknown.length > 0) return [`It cites ${unknown.join(", ")}, and there is no such passage.`];
  if (claim.passageIds.length === 0 && !isNote) return ["It cites no passage."];
  if (claim.kind === "calculation" && !claim.formula) return ["It is a calculation without a formula."];

  const cited = citedBy(ledger, [claim]);
  const sources = isNote
    ? ledger.sources
    : ledger.sources.filter(({ id }) => cited.some(({ sourceId }) => sourceId === id));
  const texts = [...cited.map(({ text }) => text), ...sources.map(({ title, url }) => `${title} (${shortName(url)})`)];
  // A note may name whatever the evidence names or lacks, but it needs a citation for a figure like any other sentence.
  if (isNote) texts.push(withoutFigures([...topic.angles, ...shown.map(({ text }) => text)]));
  const dates = sources.flatMap(({ published, updated }) => [published ?? [], updated ?? []].flat());
  // Any other sentence could pass off this year, or today, as the date of what it reports.
  if (isNote || claim.kind === "calculation") dates.push(today);
  return checkClaim(
    {
      text: claim.text,
      formula: claim.formula,
      inference: ["inference", "hypothesis", "recommendation"].includes(claim.kind),
    },
    // The question as it was asked: a figure that the planner added to it is an invention like any other.
    {
      sources: texts,
      question: joined(request.question, earlier),
      dates,
    },
  );
}

/** The reasons against each claim that fails; null when the checker gave no verdict that can be trusted. */
async function askChecker(
  run: RunContext,
  { name, earlier }: Pick<Checks, "name" | "earlier">,
  claims: readonly Claim[],
): Promise<Map<Claim, string[]> | null> {
  if (claims.length === 0) return new Map();
  const prompt = joined(
    `Today is ${run.today}.`,
    evidence(run.ledger, citedBy(run.ledger, claims)),
    tagged("earlier-brief", earlier ? `The sentences may report what this said:\n${earlier}` : null),
    tagged("sentences", claims.map((claim, index) => numbered(index, claim, claim.text)).join("\n")),
  );
  const reply = await withFallback(
    run,
    askAgent(run, await stepFor(run, `check ${name}`, prompt), "writing", checker(claims.length), () => prompt),
    (failure) => {
      if (failure instanceof UnusableOutput && failure.flaw === "overflow" && claims.length > 1)
        return "too long" as const;
      if (failure.code !== "refused")
        run.notices.add(`The checker gave no verdict on some sentences. ${failure.message}`);
      return null;
    },
  );
  if (!reply) return null;
  if (reply === "too long") {
    // A sentence needs all its passages, so it is the list of sentences that is cut to fit the context.
    const middle = Math.ceil(claims.length / 2);
    const [first, second] = await all([
      askChecker(run, { name, earlier }, claims.slice(0, middle)),
      askChecker(run, { name, earlier }, claims.slice(middle)),
    ]);
    return first && second && new Map([...first, ...second]);
  }
  const objections = new Map<Claim, string[]>();
  for (const { number, reason } of reply.failures) {
    const claim = claims[number - 1];
    if (claim)
      objections.set(claim, [tidy([reason], 300)[0] ?? "The checker found that the cited passage does not say this."]);
  }
  return objections;
}

/** The new wording of each claim that the analyst took up; null for one that it withdrew. */
async function revise(
  run: RunContext,
  { name, topic, earlier }: Checks,
  failed: readonly Pending[],
): Promise<Map<Pending, Pending | null>> {
  const { ledger, settings } = run;
  const claims = failed.map(({ claim }) => claim);
  const listed = claims.map(
    (claim, index) =>
      `${numbered(index, claim, claim.cells?.join(" | ") ?? claim.text)}\n   Problem: ${claim.problems.join(" ")}`,
  );
  const step = await stepFor(run, name, listed.join());
  const queries = [topic.question, ...claims.map(({ text }) => text)];
  const nearby = await selectEvidence(run, step, topic, {
    queries,
    maxChars: Math.min(settings.evidenceChars / 3, NEARBY_CHARS),
  });
  const prompt = (room: number): string => {
    const passages = evidence(ledger, [...citedBy(ledger, claims), ...withinRoom(nearby, room)]);
    return joined(
      passages,
      tagged("earlier-brief", earlier ?? null),
      briefing(run, topic),
      tagged("sentences", listed.join("\n")),
    );
  };
  const reply = await withFallback(run, askAgent(run, step, "writing", reviser(failed.length), prompt), () => null);

  const revised = new Map<Pending, Pending | null>();
  for (const { number, ...sentence } of reply?.revisions ?? []) {
    const item = failed[number - 1];
    if (!item || revised.has(item)) continue;
    const claim = toClaim(item.claim.id, sentence, item.columns);
    // Handing the same sentence back does not earn it a second hearing.
    if (claim && isSame(claim, item.claim)) continue;
    // Weak models give one wording for several sentences.
    const isNew = claim && ![...revised.values()].some((other) => other && isSame(claim, other.claim));
    const revisedFrom = item.claim.revisedFrom ?? item.claim.text;
    revised.set(item, isNew ? { ...item, claim: { ...claim, revisedFrom } } : null);
  }
  return revised;
}

function isSame(a: Claim, b: Claim): boolean {
  return (["text", "passageIds", "kind", "formula"] as const).every((key) => String(a[key]) === String(b[key]));
}

function numbered(index: number, { kind, passageIds, formula }: Claim, text: string): string {
  return `${index + 1}. (${[kind, formula, `cites ${passageIds.join(", ") || "nothing"}`].filter(Boolean).join("; ")}) ${text}`;
}

export function citedBy(ledger: Ledger, claims: readonly Claim[]): Passage[] {
  return [...new Set(claims.flatMap((claim) => claim.passageIds))].flatMap((id) => ledger.passage(id) ?? []);
}

function withoutFigures(texts: readonly string[]): string {
  return texts.join("\n").replace(/\p{N}/gu, "");
}
