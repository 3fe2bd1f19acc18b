import { shortName, type Passage } from "../../evidence/document.ts";
import type { Ledger } from "../../evidence/ledger.ts";
import { checkClaim, type CheckResult } from "../../verify/check.ts";
import { formulasOf } from "../present/formulas.ts";
import type { RunContext } from "../runtime/context.ts";
import { citedBy, neighboursOf } from "./citations.ts";
import type { Pending } from "./draft.ts";

/** What the writer had besides the passages that a sentence cites. */
export interface Background {
  angles: readonly string[];
  shown: readonly Passage[];
  /** Sentences that this one may repeat: those of an earlier brief, and calculations that have been worked out. */
  repeatable: readonly string[];
}

/** Runs the checks of `src/verify` on one claim, against the passages that it cites. */
export function checkInCode(
  { ledger, request, today }: Pick<RunContext, "ledger" | "request" | "today">,
  { claim, mayBeNote }: Pending,
  { angles, shown, repeatable }: Background,
): CheckResult {
  const isNote = claim.kind === "note" && mayBeNote;
  const unknown = claim.passageIds.filter((id) => !ledger.passage(id));
  if (unknown.length > 0)
    return { problems: [`It cites ${unknown.join(", ")}, and there is no such passage.`], doubts: [] };
  if (claim.passageIds.length === 0 && !isNote) return { problems: ["It cites no passage."], doubts: [] };

  const cited = citedBy(ledger, [claim]);
  const sources = ledger.sources.filter(({ id }) => isNote || cited.some(({ sourceId }) => sourceId === id));
  const texts = [...excerptsOf(ledger, cited), ...sources.map(({ title, url }) => `${title} (${shortName(url)})`)];
  // A note may name whatever the evidence names or lacks, but it needs a citation for a figure like any other sentence.
  if (isNote) texts.push([...angles, ...shown.map(({ text }) => text)].join("\n").replace(/\p{N}/gu, ""));
  const dates = sources.flatMap(({ published, updated }) => [published ?? [], updated ?? []].flat());
  // Any other sentence could pass off this year, or today, as the date of what it reports.
  if (isNote || claim.kind === "calculation") dates.push(today);
  const neighbours = cited.flatMap((passage) =>
    Object.values(neighboursOf(ledger, passage)).flatMap((each) => each?.text ?? []),
  );

  return checkClaim(
    {
      text: claim.text,
      formulas: formulasOf(claim),
      inference: ["inference", "hypothesis", "recommendation"].includes(claim.kind),
    },
    // The question as it was asked: a figure that the planner added to it is an invention like any other.
    { sources: texts, question: request.question, context: [...neighbours, ...repeatable], dates },
  );
}

/** Each run of adjoining passages as one text under its heading, so that a table is whole and keeps its units. */
function excerptsOf(ledger: Ledger, cited: readonly Passage[]): string[] {
  const isCited = (passage: Passage | undefined): passage is Passage => cited.some(({ id }) => id === passage?.id);
  return cited
    .filter((passage) => !isCited(neighboursOf(ledger, passage).before))
    .map((first) => {
      const lines = [ledger.headingOf(first.id)];
      for (let next: Passage | undefined = first; isCited(next); next = neighboursOf(ledger, next).after)
        lines.push(next.text);
      return lines.join("\n");
    });
}
