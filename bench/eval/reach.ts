import { readFile } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import { z } from "zod";
import type { Document } from "../../src/evidence/document.ts";
import { briefMarkdown } from "../../src/report/markdown.ts";
import type { Depth } from "../../src/research/schema/request.ts";
import { createParser, type Parser } from "../../src/sources/readers/pool/parser.ts";
import { startModel } from "../../test/stand-ins/model.ts";
import { plan } from "../../test/stand-ins/model-script.ts";
import { spread } from "./corpus.ts";
import { readJsonLines } from "./data.ts";
import { byHalves, holdsEvidence, holdsProof } from "./reach-metrics.ts";
import type { Row } from "./rows.ts";
import { runAll, type EvalRequest, type RunOptions } from "./runner.ts";

const MAX_PROMPT_CHARS = 90_000;
const BRIEF_CHARS = 3000;
const NO_WEB = { FOOTNOTE_SEARCH: "none" };
const NO_MODEL = { OPENAI_API_KEY: "", OPENAI_BASE_URL: "" };

const Plan = z.object({ queries: z.array(z.string()), subQuestions: z.array(z.string()) });
const Filing = z.object({
  file: z.string(),
  question: z.string(),
  plan: Plan,
  evidence: z.array(z.object({ text: z.string() })),
});
const HandbookQuestion = z.object({ question: z.string(), files: z.array(z.string()), proof: z.array(z.string()) });

export interface ReachOptions extends Pick<RunOptions, "dataDir"> {
  limit?: number;
}

/** Attaches each filing and asks its question: does one prompt hold all of the gold evidence? */
export async function evaluateFilings(
  folder: string,
  depth: Depth,
  { limit = Infinity, dataDir }: ReachOptions,
): Promise<Row[]> {
  const all = await readJsonLines(join(folder, "filings.jsonl"), Filing);
  const questions = spread(all, limit);
  const bytes = new Map<string, Uint8Array>();
  for (const file of new Set(questions.map((each) => each.file))) bytes.set(file, await readFile(join(folder, file)));
  const requests = questions.map(({ question, file, plan: planned }) => ({
    question,
    depth,
    web: false,
    files: [{ name: basename(file), bytes: bytes.get(file)! }],
    planned,
  }));
  const prompts = await promptsOf(requests, { dataDir, parser: readingOnce(createParser()) });
  const results = questions.map(({ file, evidence }, at) => ({
    document: file,
    hit: prompts[at]!.some(
      (prompt) => prompt.length <= MAX_PROMPT_CHARS && evidence.every(({ text }) => holdsEvidence(prompt, text)),
    ),
  }));
  return byHalves(
    `Filings: all the gold evidence is in one prompt at ${depth}`,
    results,
    all.map(({ file }) => file),
  );
}

/** Asks each question of the handbook as a library, at `quick`: with a model, and with none. */
export async function evaluateHandbook(folder: string, { limit = Infinity, dataDir }: ReachOptions): Promise<Row[]> {
  const all = await readJsonLines(join(folder, "handbook.jsonl"), HandbookQuestion);
  const questions = spread(all, limit);
  const docsDir = resolve(folder, "handbook");
  // The data has no plans, so the question alone has to find its answer.
  const planned = { subQuestions: [] };
  const requests = questions.map(({ question }) => ({ question, depth: "quick" as const, web: false, docsDir }));
  const prompts = await promptsOf(
    requests.map((request) => ({ ...request, planned })),
    { dataDir },
  );
  const outcomes = await runAll(requests, { ...NO_WEB, ...NO_MODEL }, { dataDir });

  const results = questions.map(({ question, files, proof }, at) => {
    const brief = typeof outcomes[at] === "object" ? outcomes[at] : null;
    return {
      document: documentOf({ question, files, proof }),
      hasAnswer: proof.length > 0,
      inPrompt: prompts[at]!.some((prompt) => holdsProof(prompt, proof)),
      inBrief: brief !== null && holdsProof(briefMarkdown(brief).slice(0, BRIEF_CHARS), proof),
      saysYes: brief?.answered === "yes",
    };
  });
  type Result = (typeof results)[number];
  const rows = (measure: string, among: (result: Result) => boolean, isHit: (result: Result) => boolean): Row[] =>
    byHalves(
      measure,
      results.filter(among).map((result) => ({ document: result.document, hit: isHit(result) })),
      all.map(documentOf),
    );
  return [
    ...rows(
      "Handbook: the proof is in a prompt at quick",
      ({ hasAnswer }) => hasAnswer,
      ({ inPrompt }) => inPrompt,
    ),
    ...rows(
      "Handbook, with no model: the proof is in the brief",
      ({ hasAnswer }) => hasAnswer,
      ({ inBrief }) => inBrief,
    ),
    ...rows(
      "Handbook, with no model: unanswerable or missed, and called yes",
      ({ inBrief }) => !inBrief,
      ({ saysYes }) => saysYes,
    ),
    ...rows(
      "Handbook, with no model: found, and called yes",
      ({ inBrief }) => inBrief,
      ({ saysYes }) => saysYes,
    ),
  ];
}

/** A question without an answer belongs to no page. Such questions sort after the pages, and so leave their halves alone. */
function documentOf({ question, files, proof }: z.infer<typeof HandbookQuestion>): string {
  return (proof.length > 0 && files[0]) || `~${question}`;
}

/** Runs the requests in turn against a stand-in model that plans as told and is satisfied at once. Gives each one's prompts. */
async function promptsOf(
  requests: readonly (EvalRequest & { planned: object })[],
  options: RunOptions,
): Promise<string[][]> {
  const model = await startModel();
  const prompts = requests.map((): string[] => []);
  let current = 0;
  model.script((prompt) => {
    prompts[current]!.push(`${prompt.instructions}\n${prompt.input}`);
    return prompt.agent === "planner" ? plan(prompt, requests[current]!.planned) : undefined;
  });
  try {
    const plain = requests.map(({ planned: _planned, ...request }) => request);
    await runAll(plain, { ...NO_WEB, ...model.env }, { ...options, onStart: (index) => (current = index) });
  } finally {
    await model.close();
  }
  return prompts;
}

/** Several questions share a filing, and reading it is most of a run's time. */
function readingOnce(parser: Parser): Parser {
  const read = new Map<string, Promise<Document>>();
  return {
    ...parser,
    parse(input, signal) {
      if (!read.has(input.url)) read.set(input.url, parser.parse(input, signal));
      return read.get(input.url)!;
    },
  };
}
