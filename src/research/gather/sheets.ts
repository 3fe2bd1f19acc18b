import { fileAddress, shortName, type Passage } from "../../evidence/document.ts";
import { runQuery, type SheetQuery } from "../../evidence/sheets/query.ts";
import { describeQuery, isQueryResult, resultDocument } from "../../evidence/sheets/result.ts";
import { sheetsOf, type Sheet } from "../../evidence/sheets/sheet.ts";
import { counted } from "../../support/text.ts";
import { briefing, joined, tagged } from "../agents/prompt.ts";
import { outline, querier } from "../agents/querier.ts";
import { queriesInCode } from "../quotes/sheet-query.ts";
import { askAgent } from "../runtime/call-agent.ts";
import type { RunContext } from "../runtime/context.ts";
import { captureFailure, withDeadline, withFallback } from "../runtime/failures.ts";
import { stepFor } from "../runtime/step-name.ts";
import type { Topic } from "../runtime/topic.ts";
import { keep } from "./gather.ts";

const MOST_SHEETS = 8;

interface Queries {
  /** The steps that run the queries are named after this one. */
  step: string;
  queries: { sheet: Sheet; query: SheetQuery }[];
}

/** Has the question put to the ledger's sheets as queries over all of their rows. Gives the passages of the results. */
export async function querySheets(run: RunContext, name: string, topic: Topic): Promise<Passage[]> {
  const { ledger, steps } = run;
  const found: Sheet[] = [];
  for (const document of ledger.documents) found.push(...(await sheetsOf(document)));
  if (found.length === 0) return [];
  if (found.length > MOST_SHEETS)
    run.notices.add(`Only the first ${MOST_SHEETS} of ${found.length} tables could be queried as a whole.`);
  const sheets = found.slice(0, MOST_SHEETS);
  const { step, queries } = await (run.settings.models ? askQuerier : queryInCode)(
    run,
    `${name}: queries`,
    topic,
    sheets,
  );

  const passages: Passage[] = [];
  for (const [index, { sheet, query }] of queries.entries()) {
    const { value, failure, startedAt, ms } = await steps.step(`${step} ${index + 1}`, () =>
      captureFailure(async () => {
        const result = await withDeadline(run, "gathering", (signal) => runQuery(sheet, query, signal));
        const number = 1 + ledger.sources.filter(({ url }) => isQueryResult(url)).length;
        return { matched: result.matched, document: resultDocument(sheet, query, result, number) };
      }),
    );
    const asked = `${shortName(sheet.document.url)} for ${describeQuery(query)}`;
    const text = value
      ? `Queried ${asked}: ${counted(value.matched, "row")}`
      : `Could not query ${asked}: ${failure?.message}`;
    await steps.emit(`${step} ${index + 1}`, {
      type: "tool",
      round: run.counts.rounds || 1,
      name: "query",
      text,
      costUsd: 0,
      error: failure?.message ?? null,
      startedAt,
      ms,
    });
    if (!value) {
      run.notices.add(text);
      continue;
    }
    await keep(run, [[value.document]]);
    passages.push(...ledger.passagesOf(ledger.sources.at(-1)?.id ?? ""));
  }
  return passages;
}

async function askQuerier(run: RunContext, name: string, topic: Topic, sheets: readonly Sheet[]): Promise<Queries> {
  const outlines = tagged("sheets", sheets.map((sheet, index) => outline(sheet, index + 1)).join("\n\n"));
  const step = await stepFor(run, name, outlines);
  const reply = await withFallback(
    run,
    askAgent(run, step, "gathering", querier, () => joined(outlines, briefing(run, topic))),
    () => null,
  );
  if (!reply) run.notices.add("No query could be made over the sheets, so only some of their rows were seen.");
  const queries = (reply?.sheetQueries ?? []).flatMap((query) => {
    const sheet = sheets[query.sheet - 1] ?? (sheets.length === 1 ? sheets[0] : undefined);
    return sheet ? [{ sheet, query }] : [];
  });
  return { step, queries };
}

/** Code cannot tell whether a library's sheet is what was asked about, or how the figures of two sheets go together. */
async function queryInCode(
  { uploads }: RunContext,
  step: string,
  topic: Topic,
  sheets: readonly Sheet[],
): Promise<Queries> {
  const queries: Queries["queries"] = [];
  for (const sheet of sheets.filter(({ document }) => uploads.some(({ name }) => fileAddress(name) === document.url)))
    queries.push(...(await queriesInCode(topic.question, sheet)).map((query) => ({ sheet, query })));
  return { step, queries: new Set(queries.map(({ sheet }) => sheet)).size === 1 ? queries : [] };
}
