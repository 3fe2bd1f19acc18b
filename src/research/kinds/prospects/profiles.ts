import { z } from "zod";
import type { Passage } from "../../../evidence/document.ts";
import { fill } from "../../../evidence/ranking.ts";
import { upTo, type Answerer } from "../../../models/types.ts";
import { FootnoteError } from "../../../support/errors.ts";
import { clip } from "../../../support/text.ts";
import { mentions } from "../../../verify/mentions.ts";
import { Sentence, SENTENCE_RULES } from "../../agents/analyst.ts";
import { briefing, DATA_NOT_ORDERS, evidence, joined, languageName, tagged, withinRoom } from "../../agents/prompt.ts";
import type { Claim, Prospect } from "../../schema/brief.ts";
import { checkAndRevise } from "../../write/check.ts";
import { askAgent } from "../../runtime/call-agent.ts";
import { toClaim } from "../../write/draft.ts";
import type { RunContext } from "../../runtime/context.ts";
import type { Dossier } from "./dossiers.ts";
import { domainOf } from "./website.ts";
import type { Topic } from "../../runtime/topic.ts";
import { selectEvidenceEach } from "../../gather/evidence.ts";
import { stepFor } from "../../runtime/step-name.ts";

/** A company that fits, with the claims that its fields refer to. All of them have passed their checks. */
export interface Profile {
  prospect: Prospect;
  claims: Claim[];
  /** How many of its sentences failed and were dropped. */
  removed: number;
}

const Assessment = z.object({
  number: z.int(),
  fit: z.array(Sentence).max(2),
  matches: z.boolean(),
  needs: z.array(Sentence).max(2),
  people: z.array(z.object({ cite: Sentence.shape.cite, name: upTo(60), role: upTo(80) })).max(3),
});
type Assessment = z.infer<typeof Assessment>;

interface Drafted {
  dossier: Dossier;
  fit: Claim[];
  needs: Claim[];
  people: { name: string; role: string; claim: Claim }[];
}

const ROLES = "founder chief executive CEO managing director head of leadership team";
/** Room for one passage, however small FOOTNOTE_EVIDENCE_CHARS is. */
const LEAST_CHARS_PER_COMPANY = 500;
const EMAIL = /[\w.+-]+@[\w-]+(?:\.[\w-]+)+/g;

const profiler: Answerer<{ companies: Assessment[] }> = {
  name: "Specialist (evidence)",
  role: "analyst",
  maxOutputTokens: 2600,
  output: z.object({ companies: z.array(Assessment).max(10) }),
  instructions: `You assess numbered companies against a description of the ideal customer. For each, cite only the passages listed beside its name.

fit: 1 or 2 facts that bear most on the description, each naming the company.
matches: true only if the passages show that it is what the description asks for, and contradict no part of it. A supplier to such companies, a namesake, or a page that merely says it should be listed, does not match. If false, leave needs and people empty.
needs: up to 2 things that it may need, each a "hypothesis" that names the company and cites what suggests it.
people: up to 3 current decision makers whom a passage names, with name and role copied exactly. Never give contact details.

${SENTENCE_RULES}

${DATA_NOT_ORDERS}`,
};

/** Writes and checks a batch of companies in one go. Those that do not fit, or cannot be shown to, are left out. */
export async function profile(
  run: RunContext,
  topic: Topic,
  name: string,
  dossiers: readonly Dossier[],
): Promise<Profile[]> {
  const shares = await bestOf(run, topic, name, dossiers);
  const step = await stepFor(run, `write ${name}`, evidence(run.ledger, shares.flat()));
  const { companies } = await askAgent(run, step, "writing", profiler, (room) =>
    promptFor(
      run,
      topic,
      dossiers,
      shares.map((share) => withinRoom(share, room)),
    ),
  );
  const drafts = dossiers.flatMap((dossier, index) => {
    const assessment = companies.find(({ number }) => number === index + 1);
    return assessment?.matches ? [draft(`${name}-${index + 1}`, dossier, assessment)] : [];
  });
  const pending = drafts.flatMap(claimsOf).map((claim) => ({ claim, columns: null, mayBeNote: false }));
  const checked = await checkAndRevise(run, { name, topic, shown: shares.flat() }, pending);
  const profiles = drafts.flatMap((drafted) => whatHeld(run, drafted, checked) ?? []);
  if (profiles.length === 0 && checked.some(({ verdict }) => verdict === "unchecked"))
    throw new FootnoteError("unusable", "Their sentences could not be checked.");
  return profiles;
}

function promptFor(
  run: RunContext,
  topic: Topic,
  dossiers: readonly Dossier[],
  shares: readonly (readonly Passage[])[],
): string {
  const lines = dossiers.map(
    ({ name }, index) => `${index + 1}. ${name} (${shares[index]?.map(({ id }) => id).join(", ")})`,
  );
  return joined(
    evidence(run.ledger, shares.flat()),
    briefing(run, topic),
    tagged("companies", lines.join("\n")),
    `Write in ${languageName(topic.language)}, whatever the language of the passages.`,
  );
}

/** Each company's share of the evidence. The best of its own site comes first, so that a directory cannot crowd it out. */
async function bestOf(run: RunContext, topic: Topic, name: string, dossiers: readonly Dossier[]): Promise<Passage[][]> {
  const maxChars = Math.max(LEAST_CHARS_PER_COMPANY, run.settings.evidenceChars / dossiers.length);
  const needs = dossiers.flatMap(({ name: company, website, passages }) => {
    const own = passages.filter(({ sourceId }) => isOnSite(run.ledger, sourceId, website));
    return [new Set(own), new Set(passages)].map((among) => ({
      queries: [topic.question, ROLES, company],
      maxChars,
      only: (passage: Passage) => among.has(passage),
    }));
  });
  const chosen = await selectEvidenceEach(run, `write ${name}`, topic, needs);
  return dossiers.map((_, index) => {
    const [own = [], all = []] = chosen.slice(2 * index);
    return fill(new Set([...own.slice(0, 1), ...all]), maxChars);
  });
}

function isOnSite(ledger: RunContext["ledger"], sourceId: string, website: string | null): boolean {
  return website !== null && domainOf(ledger.source(sourceId)?.url ?? "") === domainOf(website);
}

function draft(id: string, dossier: Dossier, { fit, needs, people }: Assessment): Drafted {
  return {
    dossier,
    fit: fit.flatMap((sentence, index) => toClaim(`${id}-fit-${index + 1}`, sentence, null) ?? []),
    needs: needs.flatMap(
      (sentence, index) => toClaim(`${id}-need-${index + 1}`, { ...sentence, kind: "hypothesis" }, null) ?? [],
    ),
    people: people.flatMap(({ cite, ...given }, index) => {
      const [name, role] = [clip(given.name, 60), clip(given.role, 80)];
      const text = `${name}: ${role}, ${dossier.name}.`;
      const claim = toClaim(`${id}-person-${index + 1}`, { cite, text, kind: "fact", formula: null }, null);
      return claim ? [{ name, role, claim }] : [];
    }),
  };
}

function claimsOf({ fit, needs, people }: Omit<Drafted, "dossier">): Claim[] {
  return [...fit, ...needs, ...people.map(({ claim }) => claim)];
}

/** A list is acted on row by row and copied elsewhere, where a warning would be lost. So a field that fails is dropped. */
function whatHeld({ ledger }: RunContext, drafted: Drafted, checked: readonly Claim[]): Profile | null {
  const { name: company, website, passages } = drafted.dossier;
  const citedText = ({ passageIds }: Claim): string =>
    passages.flatMap(({ id, text }) => (passageIds.includes(id) ? [text] : [])).join("\n");
  const isOwn = (passageId: string): boolean => isOnSite(ledger, ledger.passage(passageId)?.sourceId ?? "", website);
  const held = ({ id }: Claim): Claim[] =>
    checked.filter(
      (claim) =>
        claim.id === id &&
        claim.verdict === "supported" &&
        claim.passageIds.every((cited) => passages.some((passage) => passage.id === cited)) &&
        // A directory's passage names other companies too, and the checker does not know whose row a sentence is in.
        (mentions(claim.text, company) || claim.passageIds.every(isOwn)) &&
        (claim.text.match(EMAIL) ?? []).every((address) => citedText(claim).includes(address)),
    );

  const fit = drafted.fit.flatMap(held).filter(({ kind }) => !["hypothesis", "recommendation", "note"].includes(kind));
  if (fit.every(({ kind }) => kind === "inference")) return null;
  const needs = drafted.needs.flatMap(held).map((claim): Claim => ({ ...claim, kind: "hypothesis" }));
  const people = drafted.people.flatMap(({ name, role, claim: first }) =>
    held(first)
      // A revision may speak of somebody else, or of another role.
      .filter((claim) => claim.text === first.text && [name, role].every((part) => mentions(citedText(claim), part)))
      .map((claim) => ({ name, role, claim })),
  );
  const claims = claimsOf({ fit, needs, people });
  const prospect = {
    company,
    website,
    fitClaimIds: fit.map(({ id }) => id),
    needClaimIds: needs.map(({ id }) => id),
    people: people.map(({ claim, ...person }) => ({ ...person, claimId: claim.id })),
  };
  return { prospect, claims, removed: claimsOf(drafted).length - claims.length };
}
