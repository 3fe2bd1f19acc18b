import { ONE_GAP, type Verdict } from "../runtime/topic.ts";
import { claimIdsOf, type Answered } from "../schema/brief.ts";
import type { Labels } from "../schema/labels.ts";
import type { Draft } from "./draft.ts";

/** Whether a brief answers its question and, if not, what would help. */
export interface Answer {
  answered: Answered;
  missing: string[];
  whatToTry: string | null;
}

/** On the judge's scale, between "some of it is answered" and "not answered". */
const PARTLY = 0.4;

/** Whether a model has judged that the evidence answers none of the question. */
export function isUnanswered({ score, byModel }: Verdict): boolean {
  return byModel && score < PARTLY;
}

/** The judge's word on the writer's evidence, lowered where page one itself gives no answer that held. */
export function answerOf(verdict: Verdict, { sections, claims }: Draft): Answer {
  const { enough, score, missing, whatToTry } = verdict;
  const summary = (sections.find(({ key }) => key === "summary")?.blocks ?? [])
    .flatMap(claimIdsOf)
    .flatMap((id) => claims.filter((claim) => claim.id === id));
  const stated = summary.filter(({ kind }) => kind !== "note");
  const declines = summary[0]?.kind === "note";
  // Code judges by words alone, so its low score does not outweigh an answer that a model wrote and that was checked.
  const isTrusted = verdict.byModel || stated.every(({ kind }) => kind === "quote");
  if (stated.length === 0 || (declines && score < ONE_GAP) || (isTrusted && score < PARTLY))
    return { answered: "no", missing, whatToTry };
  const held = stated.some((claim) => claim.verdict !== "unsupported");
  return enough && held && !declines
    ? { answered: "yes", missing: [], whatToTry: null }
    : { answered: "partly", missing, whatToTry };
}

/** What the reader is told before anything else. `otherwise` is what to try when the judge gave nothing. */
export function answerNotice({ answered, missing, whatToTry }: Answer, labels: Labels, otherwise: string): string[] {
  if (answered === "yes") return [];
  const gaps = missing.map((gap) => gap.replace(/[.。]$/, "")).join("; ");
  return [
    [
      `${answered === "no" ? labels.unanswered : labels.partly}.`,
      gaps && `${labels.missing}: ${gaps}.`,
      whatToTry ?? otherwise,
    ]
      .filter(Boolean)
      .join(" "),
  ];
}
