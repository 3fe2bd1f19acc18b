import { z } from "zod";
import { shortName } from "../../evidence/document.ts";
import { claimIdsOf, type Brief, type Claim, type SectionKey } from "../schema/brief.ts";
import { kindOf } from "../kinds/index.ts";

const SummaryLine = z.object({
  text: z.string(),
  /** Set for anything but a plain fact or quotation, such as "Inference" or "What Changed". */
  label: z.string().nullable(),
  quoted: z.boolean(),
  /** `url` is a web address or a `file:` name. */
  sources: z.array(z.object({ name: z.string(), url: z.string() })),
});
export type SummaryLine = z.infer<typeof SummaryLine>;

/** The brief on one screen, for a root message or a terminal. It holds only sentences that passed their checks. */
export const Summary = z.object({
  notices: z.array(z.string()),
  answer: z.array(SummaryLine),
  findings: z.array(SummaryLine),
  caveat: SummaryLine.nullable(),
});
export type Summary = z.infer<typeof Summary>;

type Summarizable = Pick<
  Brief,
  "kind" | "labels" | "notices" | "sections" | "claims" | "passages" | "sources" | "prospects"
>;

const FINDINGS = 3;
const CHANGES = ["added", "changed", "gone"] as const;

export function summarize(brief: Summarizable): Summary {
  const lines = (key: SectionKey, label?: string): SummaryLine[] =>
    (brief.sections.find((section) => section.key === key)?.blocks ?? [])
      .flatMap(claimIdsOf)
      .flatMap((id) => brief.claims.filter((claim) => claim.id === id && claim.verdict === "supported"))
      .map((claim) => lineOf(brief, claim, label));

  if (brief.prospects.length > 0) {
    const reasons = brief.prospects.slice(0, FINDINGS).map(({ fitClaimIds }) => fitClaimIds[0]);
    const findings = brief.claims
      .filter(({ id }) => reasons.includes(id))
      .map((claim) => lineOf(brief, claim, undefined));
    return { notices: brief.notices, answer: [], findings, caveat: null };
  }
  const changes = CHANGES.flatMap((key) => lines(key, brief.labels[key]));
  if (changes.length > 0) return { notices: brief.notices, answer: [], findings: changes, caveat: null };
  return {
    notices: brief.notices,
    answer: lines("summary"),
    // Without a PDF behind it, the message carries all of the findings.
    findings: lines("findings").slice(0, kindOf(brief).output === "document" ? FINDINGS : undefined),
    caveat: lines("notes", brief.labels.caveat)[0] ?? null,
  };
}

/** Whether a watch's brief differs from the one before it. */
export function hasChanges(brief: Pick<Brief, "sections">): boolean {
  return brief.sections.some((section) => CHANGES.some((key) => key === section.key));
}

function lineOf(brief: Summarizable, claim: Claim, label: string | undefined): SummaryLine {
  const { kind } = claim;
  const sources = new Map<string, SummaryLine["sources"][number]>();
  for (const passage of brief.passages.filter(({ id }) => claim.passageIds.includes(id))) {
    const url = brief.sources.find(({ id }) => id === passage.sourceId)?.url;
    if (url) sources.set(url, { name: [shortName(url), passage.locator].filter(Boolean).join(", "), url });
  }
  return {
    text: claim.text,
    label: label ?? (kind === "fact" || kind === "quote" || kind === "note" ? null : brief.labels[kind]),
    quoted: kind === "quote",
    sources: [...sources.values()],
  };
}
