import type { Ledger } from "../../evidence/ledger.ts";
import { searchTerms, indexTerms } from "../../evidence/index-terms.ts";
import type { Finding } from "./findings.ts";

/** A question with fewer words to its subject has no room for two hops. */
const MIN_SUBJECT_TERMS = 4;
/** The share of those words that may be in neither passage. */
const MAX_MISSING = 0.3;

/**
 * Two findings that answer a question together. The first is the best one, or the question names its source's subject.
 * It, or the question again, names the subject of the second one's source. Empty when there is no such pair.
 */
export function chainFor(question: string, findings: readonly Finding[], ledger: Ledger): Finding[] {
  const size = searchTerms(question).filter(({ role }) => role !== "framing").length;
  if (size < MIN_SUBJECT_TERMS) return [];

  const asked = indexTerms(question);
  const subjects = new Map(
    ledger.sources.map(({ id, title }) => [id, indexTerms(title.split(/ [(|–—-]|,/, 1)[0] ?? "")]),
  );
  const isNamedIn = (text: readonly string[], { passage }: Finding): boolean => {
    const subject = subjects.get(passage.sourceId) ?? [];
    return subject.length > 0 && ` ${text.join(" ")} `.includes(` ${subject.join(" ")} `);
  };

  const ofPassages = findings.filter(
    (finding) => findings.find(({ passage }) => passage === finding.passage) === finding,
  );
  const pairs = ofPassages
    .filter((first) => first === findings[0] || isNamedIn(asked, first))
    .flatMap((first) => {
      const known = [...asked, ...indexTerms(first.passage.text)];
      return ofPassages
        .filter((second) => second.passage.sourceId !== first.passage.sourceId && isNamedIn(known, second))
        .map((second) => ({
          first,
          second,
          missing: first.missing.filter((word) => second.missing.includes(word)).length,
        }))
        .filter(({ missing }) => missing < first.missing.length && missing <= size * MAX_MISSING);
    });
  const [best] = pairs.toSorted((a, b) => a.missing - b.missing);
  return best ? [best.first, best.second] : [];
}
