import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { z } from "zod";
import type { Brief } from "../../src/research/schema/brief.ts";
import type { Depth } from "../../src/research/schema/request.ts";
import { formatCost } from "../../src/support/text.ts";
import { serveCorpus } from "./corpus-server.ts";
import { readCorpus, readCorpusQuestions, spread, type CorpusQuestion } from "./corpus.ts";
import { readJsonLines } from "./data.ts";
import { rate, type Row } from "./rows.ts";
import { runAll, type Outcome } from "./runner.ts";
import { inventedLinks, mentionsAny, unbackedFigures } from "./score-brief.ts";

const OWN_DIR = fileURLToPath(new URL("own", import.meta.url));

const OwnQuestion = z.object({
  question: z.string(),
  /** Every fact must be in the brief, in one of its wordings. With none, the documents hold no answer. */
  mustMention: z.array(z.array(z.string())),
});

/** Scores whole runs on the data folder's corpus or, without one, on Footnote's own questions and documents. */
export function evaluateRuns(dataDir: string | undefined, depth: Depth, limit = Infinity): Promise<Row[]> {
  return dataDir === undefined ? onOwnDocuments(depth, limit) : onCorpus(dataDir, depth, limit);
}

async function onOwnDocuments(depth: Depth, limit: number): Promise<Row[]> {
  const questions = spread(await readJsonLines(join(OWN_DIR, "questions.jsonl"), OwnQuestion), limit);
  const requests = questions.map(({ question }) => ({
    question,
    depth,
    docsDir: join(OWN_DIR, "documents"),
    web: false,
  }));
  const outcomes = await runAll(requests, { FOOTNOTE_SEARCH: "none" });

  const results = questions.map((question, index) => ({ ...question, brief: briefOf(outcomes[index]) }));
  const answerable = results.filter(({ mustMention }) => mustMention.length > 0);
  const unanswerable = results.filter(({ mustMention }) => mustMention.length === 0);
  return [
    ...rate("Own questions: every fact is in the brief", answerable, ({ brief, mustMention }) =>
      mustMention.every((wordings) => brief && mentionsAny(brief, wordings)),
    ),
    ...rate("Own questions without an answer: says so", unanswerable, foundNothing),
    ...soundness(outcomes),
  ];
}

async function onCorpus(dataDir: string, depth: Depth, limit: number): Promise<Row[]> {
  const questions = spread(await readCorpusQuestions(dataDir), limit);
  const web = await serveCorpus(await readCorpus(dataDir));
  const outcomes = await runAll(
    questions.map(({ question }) => ({ question, depth })),
    { FOOTNOTE_SEARCH: "searxng", SEARXNG_BASE_URL: web.baseUrl, FOOTNOTE_ALLOW_HOSTS: "127.0.0.1" },
  ).finally(() => web.close());

  const results = questions.map((question, index) => ({ ...question, brief: briefOf(outcomes[index]) }));
  const ofType = (prefix: string): typeof results => results.filter(({ type }) => type.startsWith(prefix));
  const inEnglish = ({ lang }: CorpusQuestion): boolean => lang === "en";
  const single = ofType("single");
  return [
    ...rate("Single-hop: the answer is in the brief", single, answered),
    ...rate("Single-hop in English", single.filter(inEnglish), answered),
    ...rate(
      "Single-hop in other languages",
      single.filter((result) => !inEnglish(result)),
      answered,
    ),
    ...rate("Single-hop: wrongly says that it found no answer", single, foundNothing),
    ...rate("Multi-hop: the answer is in the brief", ofType("multi"), answered),
    ...rate("No source: says that it found no answer", ofType("unanswerable-no-source"), foundNothing),
    ...rate("No source: called yes", ofType("unanswerable-no-source"), ({ brief }) => brief?.answered === "yes"),
    ...rate("Near miss: says that it found no answer", ofType("unanswerable-near-miss"), foundNothing),
    ...soundness(outcomes),
  ];
}

function briefOf(outcome: Outcome | undefined): Brief | undefined {
  return typeof outcome === "object" ? outcome : undefined;
}

function answered({ brief, answers }: { brief: Brief | undefined; answers: string[] }): boolean {
  return brief !== undefined && mentionsAny(brief, answers);
}

function foundNothing({ brief }: { brief: Brief | undefined }): boolean {
  return brief?.status === "no_evidence";
}

/** What holds for any set of questions: nothing breaks, nothing is invented, and what a model used. */
function soundness(outcomes: readonly Outcome[]): Row[] {
  const briefs = outcomes.flatMap((outcome) => briefOf(outcome) ?? []);
  const count = (measure: string, items: readonly unknown[]): Row => ({ measure, value: String(items.length) });
  const unbacked = briefs.flatMap(unbackedFigures);
  for (const { text } of unbacked) console.error(`A figure is not in the passages of: ${text}`);
  return [
    count(
      "Runs that crashed",
      outcomes.filter((outcome) => outcome === "crashed"),
    ),
    count(
      "Runs that hung",
      outcomes.filter((outcome) => outcome === "hung"),
    ),
    count("Links that are not of a source read", briefs.flatMap(inventedLinks)),
    count("Supported claims with a figure that their passages lack", unbacked),
    ...(briefs.some(({ usage }) => usage.modelCalls > 0)
      ? modelRows(briefs)
      : [{ measure: "Model", value: "none (quotes mode)" }]),
  ];
}

function modelRows(briefs: readonly Brief[]): Row[] {
  const mean = (of: (brief: Brief) => number): number =>
    briefs.reduce((sum, brief) => sum + of(brief), 0) / briefs.length;
  const written = briefs.filter(({ mode }) => mode === "model").flatMap(({ claims }) => claims);
  const priced = briefs.every(({ usage }) => usage.costUsd !== null);
  const tokens = [mean(({ usage }) => usage.inputTokens), mean(({ usage }) => usage.outputTokens)];
  return [
    { measure: "Model", value: briefs.find(({ model }) => model)?.model ?? "wrote no brief" },
    ...rate("Runs that fell back to quotes", briefs, ({ mode }) => mode === "quotes"),
    ...rate(
      "Sentences that held as first written",
      written,
      ({ verdict, revisedFrom }) => verdict === "supported" && !revisedFrom,
    ),
    ...rate("Sentences that held in the end", written, ({ verdict }) => verdict === "supported"),
    {
      measure: "Tokens a run, in / out",
      value: tokens.map((each) => Math.round(each).toLocaleString("en")).join(" / "),
    },
    { measure: "Cost a run", value: formatCost(priced ? mean(({ usage }) => usage.costUsd ?? 0) : null) },
  ];
}
