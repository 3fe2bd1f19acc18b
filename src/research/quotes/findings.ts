import type { Passage } from "../../evidence/document.ts";
import type { Ledger } from "../../evidence/ledger.ts";
import { isHeading, sentenceSpans, type Span } from "../../evidence/passages.ts";
import { searchTerms, indexTerms, type SearchTerm } from "../../evidence/index-terms.ts";
import { fitsQuestion } from "./answer-kind.ts";
import type { Match } from "../../evidence/ranking.ts";

/** A sentence that may answer a question. Its span is within the passage's text. */
export interface Finding extends Span {
  passage: Passage;
  /** Orders the findings of one question; a perfect one has about 2.5. */
  score: number;
  /** The passage's relevance, as a share of the best passage's. */
  relevance: number;
  /** The weighted share of the question that the sentence and its surroundings hold. */
  coverage: number;
  /** The same for the whole source. */
  sourceCoverage: number;
  /** The share of the question's word pairs that the passage repeats in order. */
  phrasing: number;
  /** The question's words that neither the passage nor its headings hold. */
  missing: string[];
  /** How close the passage is to the question in meaning, where that was measured. */
  similarity: number | null;
}

const PASSAGES_CONSIDERED = 40;
/** Findings are compared in pairs, and a page of one-word lines would give thousands. */
const MAX_FINDINGS = 200;
const ROLE_WEIGHT: Record<SearchTerm["role"], number> = { name: 1.5, plain: 1, framing: 0.2 };
/** What a word of the question counts for, by the nearest place that holds it. */
const CREDIT = { sentence: 1, heading: 1, passage: 0.7, neighbour: 0.4, source: 0.1 };
/** The parts of a finding's score, beside the passage's relevance, which counts 1. */
const SCORE = { ownWords: 0.6, phrasing: 0.3, fits: 0.2, opening: 0.1, earlySource: 0.25, sourceCoverage: 0.3 };

/** The sentences of the passages that best match a query's words, best first. `question` says what kind of answer fits. */
export function findingsFor(query: string, ledger: Ledger, ranked: readonly Match[], question = query): Finding[] {
  const wanted = searchTerms(query).map((each) => {
    const sources = ledger.sourcesWith(each.term);
    // A word that every source holds says little about whether one of them answers.
    const specificity = Math.log(1 + (ledger.sources.length + 1) / (Math.max(1, sources.size) + 0.5));
    return { ...each, sources, weight: ROLE_WEIGHT[each.role] * specificity };
  });
  const total = wanted.reduce((sum, { weight }) => sum + weight, 0);
  const share = (credit: (each: (typeof wanted)[number]) => number): number =>
    wanted.reduce((sum, each) => sum + each.weight * credit(each), 0) / total;

  const matches = ranked.toSorted((a, b) => b.wordScore - a.wordScore).slice(0, PASSAGES_CONSIDERED);
  return matches
    .flatMap(({ passage, wordScore, similarity }) => {
      const siblings = ledger.passagesOf(passage.sourceId);
      const place = siblings.indexOf(passage);
      const inPassage = indexTerms(passage.text);
      // Only its title or its neighbours matched.
      if (!wanted.some(({ term }) => inPassage.includes(term))) return [];
      const inHeading = indexTerms(ledger.headingOf(passage.id));
      const inNeighbours = indexTerms(`${siblings[place - 1]?.text ?? ""} ${siblings[place + 1]?.text ?? ""}`);
      const around = ({ term, sources }: (typeof wanted)[number]): number => {
        if (inHeading.includes(term)) return CREDIT.heading;
        if (inPassage.includes(term)) return CREDIT.passage;
        if (inNeighbours.includes(term)) return CREDIT.neighbour;
        return sources.has(passage.sourceId) ? CREDIT.source : 0;
      };
      const ofPassage = {
        passage,
        relevance: wordScore / (matches[0]?.wordScore || 1),
        similarity,
        sourceCoverage: share(({ sources }) => Number(sources.has(passage.sourceId))),
        phrasing: pairsKept(wanted, inPassage),
        missing: wanted
          .filter((each) => each.role !== "framing" && around(each) < CREDIT.passage)
          .map(({ word }) => word),
      };
      // Sources are read in the order that the search ranked them.
      const sourceRank = ledger.sources.findIndex(({ id }) => id === passage.sourceId) + 1;
      const base =
        ofPassage.relevance +
        SCORE.sourceCoverage * ofPassage.sourceCoverage +
        SCORE.opening / Math.sqrt(place + 1) +
        SCORE.earlySource / sourceRank;

      return statementsOf(passage.text).map(({ start, end }): Finding => {
        const text = passage.text.slice(start, end);
        const inSentence = indexTerms(text);
        // Repeating the title is no sign of answering, so those words count half.
        const score =
          base +
          SCORE.ownWords * share(({ term }) => (inSentence.includes(term) ? (inHeading.includes(term) ? 0.5 : 1) : 0)) +
          SCORE.phrasing * pairsKept(wanted, inSentence) +
          SCORE.fits * Number(fitsQuestion(question, text));
        const coverage = share((each) => (inSentence.includes(each.term) ? CREDIT.sentence : around(each)));
        return { ...ofPassage, start, end, score, coverage };
      });
    })
    .toSorted((a, b) => b.score - a.score)
    .slice(0, MAX_FINDINGS);
}

function pairsKept(wanted: readonly SearchTerm[], found: readonly string[]): number {
  const kept = wanted.filter(({ term }, at) => {
    const next = wanted[at + 1]?.term;
    return next !== undefined && found.some((each, place) => each === term && found[place + 1] === next);
  });
  return kept.length / Math.max(1, wanted.length - 1);
}

/** A title and a heading. More short lines than this are a list. */
const MAX_HEADINGS = 2;

/** A passage's sentences, without the headings above them. */
export function bodyOf(text: string): Span[] {
  const spans = sentenceSpans(text);
  const first = spans.findIndex(({ start, end }) => !isHeading(text.slice(start, end)));
  return first > 0 && first <= MAX_HEADINGS ? spans.slice(first) : spans;
}

/** Sentences, except that a list item, a question or a lead-in says nothing alone and goes with what follows it. */
function statementsOf(text: string): Span[] {
  const statements: Span[] = [];
  let leadsIn = false;
  for (const { start, end } of bodyOf(text)) {
    const last = statements.at(-1);
    if (last && leadsIn) last.end = end;
    else statements.push({ start, end });
    const sentence = text.slice(start, end);
    leadsIn = isHeading(sentence) || /[:?：？]$/.test(sentence);
  }
  return statements;
}
