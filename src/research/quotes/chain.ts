import type { Passage } from "../../evidence/document.ts";
import { indexTerms, searchTerms } from "../../evidence/index-terms.ts";
import type { Ledger } from "../../evidence/ledger.ts";
import type { Match } from "../../evidence/ranking.ts";
import { findingsFor, type Finding } from "./findings.ts";
import { namesNear } from "./names.ts";

/** "The town where she was born", "the mayor of the capital of Fennow", "the ferry's builder's address". */
const DESCRIBES_A_THING =
  /\b(?:the|an?) (?:[\w'’-]+,? ){1,6}(?:that|who|whose|where|which|\w+ed (?:by|for))\b|\bthe (?:\w+ ){1,3}of the (?:\w+ ){1,3}of\b|\w['’]s \w/i;
const MAX_HOPS = 4;
/** Of the first source, this many sentences are looked through for the name that leads on. */
const SENTENCES_FOLLOWED = 4;
const MAX_ENDS = 5;
/** What is added to a finding's score, or taken from it, in choosing where a chain starts and ends. */
const WORTH = { namedWord: 0.5, isSubject: 0.3, laterHop: 0.15 };

/** A way from the thing that a question names to the thing that it only describes. */
export interface Hop {
  /** The sentence that holds the name. */
  from: Finding;
  /** What the described thing may be called. */
  name: string;
  /** The name, with the words of the question that are still open. */
  query: string;
}

/** Whether the question may describe its subject instead of naming it, so that one source has to lead to another. */
export function mayTakeTwoHops(question: string): boolean {
  return DESCRIBES_A_THING.test(question);
}

/** Starts at the source whose subject the question names, or else at the best one, and follows the names in it. */
export function hopsFor(question: string, findings: readonly Finding[], ledger: Ledger): Hop[] {
  const asked = indexTerms(question);
  const lengthNamed = ({ passage }: Finding): number => {
    const subject = subjectOf(passage, ledger);
    return holds(asked, subject) ? subject.length : 0;
  };
  const asStart = (finding: Finding): number => finding.score + WORTH.namedWord * Math.min(2, lengthNamed(finding));
  const [start] = findings.toSorted((a, b) => asStart(b) - asStart(a));
  if (!start) return [];

  const wanted = searchTerms(question).filter(({ role }) => role !== "framing");
  const subject = subjectOf(start.passage, ledger);
  const others = wanted.filter(({ term }) => !subject.includes(term));
  const lacking = others.filter(({ word }) => start.missing.includes(word));
  const open = (lacking.length > 0 ? lacking : others.filter(({ role }) => role === "plain")).map(({ word }) => word);

  const hops = findings
    .filter(({ passage }) => passage.sourceId === start.passage.sourceId)
    .slice(0, SENTENCES_FOLLOWED)
    .flatMap((from, rank) =>
      namesNear(from.passage.text.slice(from.start, from.end), others).map(({ name, nearness }) => ({
        from,
        name,
        worth: nearness + 1 / (rank + 2),
      })),
    )
    .filter(({ name }) => !indexTerms(name).every((term) => asked.includes(term)) && !holds(indexTerms(name), subject))
    .toSorted((a, b) => b.worth - a.worth);
  return hops
    .filter((hop) => hops.find(({ name }) => name === hop.name) === hop)
    .slice(0, MAX_HOPS)
    .map(({ from, name }) => ({ from, name, query: [name, ...open].join(" ") }));
}

/**
 * The sentence that leads on, and then the sentences of other sources that hold its name and more of the question.
 * Empty when no hop arrives anywhere. `ranked` has the matches for each hop's query.
 */
export function chainFor(
  question: string,
  hops: readonly Hop[],
  ranked: readonly Match[][],
  ledger: Ledger,
): Finding[] {
  const ends = hops
    .flatMap(({ from, name, query }, at) => {
      const named = indexTerms(name);
      const elsewhere = (ranked[at] ?? []).filter(({ passage }) => passage.sourceId !== from.passage.sourceId);
      return findingsFor(query, ledger, elsewhere, question).flatMap((end) => {
        const isSubject = holds(subjectOf(end.passage, ledger), named) || holds(named, subjectOf(end.passage, ledger));
        const addsWords = from.missing.some((word) => query.includes(word) && !end.missing.includes(word));
        if (!isSubject && !(addsWords && holds(indexTerms(end.passage.text), named))) return [];
        return [
          { from, end, worth: end.score + end.coverage + WORTH.isSubject * Number(isSubject) - WORTH.laterHop * at },
        ];
      });
    })
    .toSorted((a, b) => b.worth - a.worth);
  const best = ends
    .filter((each) => ends.find(({ end }) => end.passage === each.end.passage) === each)
    .slice(0, MAX_ENDS);
  return best[0] ? [best[0].from, ...best.map(({ end }) => end)] : [];
}

/** The terms of a source's title, up to where it turns to the site's name or a qualifier. */
function subjectOf({ sourceId }: Passage, ledger: Ledger): string[] {
  return indexTerms(ledger.source(sourceId)?.title.split(/ [(|–—-]|,/, 1)[0] ?? "");
}

function holds(terms: readonly string[], run: readonly string[]): boolean {
  return run.length > 0 && ` ${terms.join(" ")} `.includes(` ${run.join(" ")} `);
}
