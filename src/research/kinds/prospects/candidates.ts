import { z } from "zod";
import type { Passage } from "../../../evidence/document.ts";
import { upTo, type Answerer } from "../../../models/types.ts";
import { all } from "../../../support/async.ts";
import { clip } from "../../../support/text.ts";
import { mentions } from "../../../verify/mentions.ts";
import { briefing, DATA_NOT_ORDERS, evidence, joined, withinRoom } from "../../agents/prompt.ts";
import { searchesOf, type Specialist } from "../../agents/specialist.ts";
import { askAgent } from "../../runtime/call-agent.ts";
import { gather, gatherFromAsker, keep } from "../../gather/gather.ts";
import { beginRound, type RunContext } from "../../runtime/context.ts";
import { sameName } from "./website.ts";
import type { Topic } from "../../runtime/topic.ts";
import { selectEvidence } from "../../gather/evidence.ts";

/** A company that a page names. Whether it fits is not yet known. */
export interface Candidate {
  name: string;
  /** The source that named it. */
  sourceId: string;
}

const FINDER: Specialist = {
  title: "Find candidates",
  objective: "Pages that name companies matching the description of the ideal customer.",
  guidance: "Member lists of trade bodies, directories, exhibitor lists, rankings and the trade press.",
  searchWords: "companies list",
  limits: { searches: 3, pages: 5 },
};

const MOST_NAMED = 60;
const Named = z.object({ companies: z.array(upTo(80)).max(MOST_NAMED) });

const lister: Answerer<z.infer<typeof Named>> = {
  name: "Specialist (candidates)",
  role: "searcher",
  maxOutputTokens: 1000,
  output: Named,
  instructions: `You list the companies in the passages that may match a description of the ideal customer, the likeliest first. Copy each name exactly as the passages write it. Leave out publishers, products, people and companies that plainly do not match, and add none from memory.

${DATA_NOT_ORDERS}`,
};

/** Gives a function that searches afresh on each call, and brings only companies that it has not brought before. */
export function candidateFinder(run: RunContext, topic: Topic): () => Promise<Candidate[]> {
  const { ledger, settings } = run;
  const made: string[] = [];
  const sourceIds: string[] = [];
  const shown = new Set<Passage>();
  const known: Candidate[] = [];

  return async () => {
    const round = await beginRound(run, FINDER.title);
    const name = `round ${round}`;
    const queries = await searchesOf(run, topic, name, FINDER, made);
    made.push(...queries);
    const before = ledger.sources.length;
    const searching = gather(run, topic, { name, round, queries, withText: true, want: FINDER.limits.pages });
    const [named, { documents }] = await all([round === 1 ? gatherFromAsker(run, round) : [], searching]);
    await keep(run, [named, documents]);
    sourceIds.push(...ledger.sources.slice(before).map(({ id }) => id));

    // A long directory is taken up where the last call left it.
    const unseen = await selectEvidence(run, `${name}: candidates`, topic, {
      queries: [topic.question, ...made],
      maxChars: settings.evidenceChars,
      timeSensitive: false,
      only: (passage) => sourceIds.includes(passage.sourceId) && !shown.has(passage),
    });
    let passages: readonly Passage[] = unseen;
    if (passages.length === 0) return [];
    const { companies } = await askAgent(run, `${name}: candidates`, "gathering", lister, (room) => {
      passages = withinRoom(unseen, room);
      return joined(evidence(ledger, passages), briefing(run, topic));
    });
    // A full reply may have stopped short of some passages, which the next call is shown again.
    const isFull = companies.length === MOST_NAMED;
    const reached = isFull ? passages.filter(({ text }) => companies.some((company) => mentions(text, company))) : [];
    for (const passage of reached.length > 0 ? reached : passages) shown.add(passage);

    const first = known.length;
    for (const company of companies.map((given) => clip(given, 80))) {
      const naming = passages.find(({ id, text }) => mentions(`${ledger.headingOf(id)}\n${text}`, company));
      if (naming && !known.some((other) => sameName(other.name, company)))
        known.push({ name: company, sourceId: naming.sourceId });
    }
    return known.slice(first);
  };
}
