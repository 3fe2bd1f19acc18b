import pLimit from "p-limit";
import type { Document } from "../../../evidence/document.ts";
import { keywords } from "../../../evidence/index-terms.ts";
import { all } from "../../../support/async.ts";
import { sendSearcher } from "../../agents/searcher.ts";
import { frame, searchesOf } from "../../agents/specialist.ts";
import type { DraftBrief } from "../../write/assemble.ts";
import { type Block, type Claim, PAGE_ONE_KEYS } from "../../schema/brief.ts";
import { agreePlan } from "../../runtime/ask-user.ts";
import { merge } from "../../write/draft.ts";
import { gather, gatherFromAsker, keep } from "../../gather/gather.ts";
import { withHostedAgent } from "../../gather/hosted-agent.ts";
import { beginRound, type RunContext } from "../../runtime/context.ts";
import { pageOne, type WritingTask } from "../../write/templates.ts";
import { write } from "../../write/write.ts";
import { withChart } from "./chart.ts";
import { SPECIALISTS, type MarketSpecialist } from "./specialists.ts";
import { extended, type Topic } from "../../runtime/topic.ts";

interface Report {
  specialist: MarketSpecialist;
  queries: string[];
  documents: Document[];
}

const FOR_INVESTORS = "The brief is a market briefing for an investor.";

/** A briefing on a market: four specialists gather, and each one's section is written beside page one. */
export async function briefOnMarket(run: RunContext, asked: Topic): Promise<DraftBrief> {
  const framed = await frame(run, asked);
  const subQuestions = SPECIALISTS.map(({ objective }) => objective);
  await run.steps.emit("plan: adopted", { type: "plan", subQuestions });
  const topic = (run.request.depth === "deep" && (await agreePlan(run, framed, subQuestions))) || framed;

  const reports = SPECIALISTS.map((specialist): Report => ({ specialist, queries: [], documents: [] }));
  const { leads } = await withHostedAgent(run, topic, async () => {
    const limited = pLimit(run.settings.specialists);
    // Also after Stop, so that a brief can be made of what was read.
    const keepAll = (): Promise<void> =>
      keep(
        run,
        reports.map(({ documents }) => documents),
      );
    await all(reports.map((report) => limited(() => send(run, topic, report)))).finally(keepAll);
  });
  const angles = [...reports.flatMap(({ queries }) => queries), ...leads];

  const plain = pageOne({ ...topic, answerForm: "account", verdict: null });
  const lead = { ...plain, instructions: `${FOR_INVESTORS} ${plain.instructions}` };
  const written = await write(run, extended(topic, { angles }), [lead, ...reports.map(sectionTask)]);
  if (written.mode === "quotes") return written;

  const { labels, sections } = written;
  for (const { key } of SPECIALISTS) {
    if (!sections.some((section) => section.key === key)) run.notices.add(`${labels[key]}: ${labels.unknown}.`);
  }
  return withChart(run, arranged(written));
}

/** Fills in the specialist's report as it goes. */
async function send(run: RunContext, topic: Topic, { specialist, queries, documents }: Report): Promise<void> {
  const { key: name, title, objective, guidance, limits, followsNames } = specialist;
  const { depth } = run.request;
  const round = await beginRound(run, title);
  if (specialist === SPECIALISTS[0]) documents.push(...(await gatherFromAsker(run, round)));
  queries.push(...(await searchesOf(run, topic, name, specialist)));
  documents.push(...(await gather(run, topic, { name, round, queries, want: limits.pages })).documents);
  if (depth === "deep" || (depth === "standard" && followsNames)) {
    // The subject comes first, because a model that calls no tool has its objective searched as it stands.
    const subject = keywords(topic.question, 100);
    const task = { name: `${name}: searcher`, round, objective: `${subject}: ${objective} ${guidance}` };
    documents.push(...(await sendSearcher(run, topic, { ...task, readSoFar: documents })).documents);
  }
}

/** A section draws on the whole ledger, since a page that one specialist has read is not opened again by another. */
function sectionTask({ specialist, queries }: Report): WritingTask {
  const { key, objective, instructions } = specialist;
  return {
    name: key,
    instructions: `${FOR_INVESTORS} You write one section of it, in up to 300 words; others write the rest. Any figure that its source estimates or forecasts is an "estimate". End with at most one "hypothesis" that an investor should test.`,
    sections: { [key]: { form: "free", most: 3, instructions } },
    evidence: { queries: [...queries, objective], share: 0.5 },
  };
}

/** In each specialist's section, the facts, then the estimates, then the hypotheses. An empty cell says "unknown". */
function arranged(written: DraftBrief): DraftBrief {
  const claims = written.claims.map((claim) => ({
    ...claim,
    cells: claim.cells?.map((cell) => cell || written.labels.unknown) ?? null,
  }));
  const sections = written.sections.map(({ key, blocks }) => ({
    key,
    blocks: PAGE_ONE_KEYS.includes(key) ? blocks : byKind(blocks, claims),
  }));
  return { ...written, ...merge({ ...written, sections, claims }) };
}

function byKind(blocks: readonly Block[], claims: readonly Claim[]): Block[] {
  const lists = (["estimate", "hypothesis"] as const).map((kind) => ({
    type: "list" as const,
    claimIds: blocks
      .flatMap((block) => (block.type === "paragraph" || block.type === "list" ? block.claimIds : []))
      .filter((id) => claims.some((claim) => claim.id === id && claim.kind === kind)),
  }));
  const moved = new Set(lists.flatMap(({ claimIds }) => claimIds));
  const rest = blocks.map((block) =>
    block.type === "chart" ? block : { ...block, claimIds: block.claimIds.filter((id) => !moved.has(id)) },
  );
  return [...rest, ...lists];
}
