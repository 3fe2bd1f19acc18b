import { indexTerms } from "../../evidence/index-terms.ts";
import { editor, type Edits } from "../agents/editor.ts";
import { briefing, joined, tagged } from "../agents/prompt.ts";
import { askAgent } from "../runtime/call-agent.ts";
import type { RunContext } from "../runtime/context.ts";
import { withFallback } from "../runtime/failures.ts";
import { stepFor } from "../runtime/step-name.ts";
import { claimIdsOf, PAGE_ONE_KEYS, type Claim, type SectionKey } from "../schema/brief.ts";
import type { DraftBrief } from "./assemble.ts";
import { merge } from "./draft.ts";

/** A numbered line for the editor: a gap that page one names, or a sentence that held. */
interface Line {
  text: string;
  key: SectionKey | "gap";
  claim: Claim | null;
}

/** The editor's word alone removes nothing: a repeat must share a passage, or this much of its wording, with its original. */
const SHARED_WORDING = 0.4;

/** Makes one text of groups that were written at once: each fact stands once, and page one agrees with the rest. */
export async function edit(run: RunContext, written: DraftBrief): Promise<DraftBrief> {
  const lines = linesOf(written);
  if (lines.every(isOnPageOne)) return written;
  const numbered = lines.map(
    ({ key, text }, index) => `${index + 1}. (${isOnPageOne({ key }) ? "page one, " : ""}${key}) ${text}`,
  );
  const prompt = joined(briefing(run, written.topic), tagged("brief", numbered.join("\n")));
  const edits = await withFallback(
    run,
    askAgent(run, await stepFor(run, "edit", prompt), "writing", editor, () => prompt),
    () => null,
  );
  return edits ? applied(written, lines, edits) : written;
}

function linesOf({ answer, sections, claims }: DraftBrief): Line[] {
  const held = new Map(claims.filter(({ verdict }) => verdict !== "unsupported").map((claim) => [claim.id, claim]));
  const sentences = sections.flatMap(({ key, blocks }) =>
    blocks
      .flatMap(claimIdsOf)
      .flatMap((id) => held.get(id) ?? [])
      .map((claim): Line => ({ key, text: claim.text, claim })),
  );
  const gaps = answer.missing.map((text): Line => ({ key: "gap", text, claim: null }));
  return [...gaps, ...sentences.filter(isOnPageOne), ...sentences.filter((line) => !isOnPageOne(line))];
}

function applied(written: DraftBrief, lines: readonly Line[], { repeats, outdated }: Edits): DraftBrief {
  const dropped = new Set<Line>();
  const promoted = new Set<Claim>();
  for (const { number, other } of outdated) {
    const [line, source] = [lines[number - 1], lines[other - 1]];
    if (!line || !source?.claim || source.claim.kind === "note" || line === source) continue;
    if (!line.claim || line.claim.kind === "note") dropped.add(line);
    // Page one must stand alone, so it gets the sentence that fills its gap or disagrees with it.
    if (isOnPageOne(line) && !isOnPageOne(source)) promoted.add(source.claim);
  }
  for (const { number, other } of repeats) {
    const [line, original] = [lines[number - 1], lines[other - 1]];
    if (!line?.claim || !original || other >= number || line.key === "summary") continue;
    // A row is never dropped, since its table would have a hole.
    if (!line.claim.cells && !promoted.has(line.claim) && isAlike(line.claim, original)) dropped.add(line);
  }

  const gone = new Set([...dropped].map(({ claim }) => claim));
  const claims = written.claims.filter((claim) => !gone.has(claim) && !promoted.has(claim));
  const moved = [...promoted].map((claim) => ({ ...claim, id: `${claim.id}-moved`, cells: null }));
  const findings = {
    key: "findings" as const,
    blocks: [{ type: "list" as const, claimIds: moved.map(({ id }) => id) }],
  };
  const missing = lines.filter((line) => line.key === "gap" && !dropped.has(line)).map(({ text }) => text);
  const isFilled = written.answer.answered === "partly" && written.answer.missing.length > 0 && missing.length === 0;
  return {
    ...written,
    ...merge({ ...written, claims }, { sections: [findings], claims: moved, removed: 0 }),
    answer: isFilled ? { answered: "yes", missing, whatToTry: null } : { ...written.answer, missing },
  };
}

function isOnPageOne({ key }: Pick<Line, "key">): boolean {
  return key === "gap" || PAGE_ONE_KEYS.includes(key);
}

function isAlike({ text, passageIds }: Claim, original: Line): boolean {
  if (original.claim?.passageIds.some((id) => passageIds.includes(id))) return true;
  const [own, theirs] = [indexTerms(text), new Set(indexTerms(original.text))];
  return own.filter((term) => theirs.has(term)).length >= SHARED_WORDING * own.length;
}
