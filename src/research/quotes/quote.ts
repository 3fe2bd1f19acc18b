import type { Passage } from "../../evidence/document.ts";
import type { Ledger } from "../../evidence/ledger.ts";
import { isHeading, type Span } from "../../evidence/passages.ts";
import { roundRobin } from "../../evidence/ranking.ts";
import type { Timing } from "../../evidence/source-quality.ts";
import { isOpen } from "./answer-kind.ts";
import { ENOUGH } from "../runtime/topic.ts";
import { ANSWERED, assess, type Assessment } from "./assess.ts";
import { bodyOf } from "./findings.ts";
import type { Ranker } from "../../evidence/ranker.ts";

const MAX_QUOTED_CHARS = 3000;
/** Nobody reads a longer list. */
export const MAX_QUOTES = 12;
/** A finding that scores less than this share of the best one is filler. */
const MIN_SCORE_SHARE = 0.55;
/** So is one that holds less than this share of what the best one holds of the question. */
const MIN_COVERAGE_SHARE = 0.4;
/** How many passages that are close in meaning go with a sure answer. */
const BESIDE_AN_ANSWER = 3;
const LEANS_ON_PREVIOUS = /^(He|She|It|They|His|Her|Its|Their|This|That|These|Those|However|But)\b/;

export interface Quote {
  passageId: string;
  text: string;
}

interface Excerpt extends Span {
  passage: Passage;
}

/** The sentences that best answer the question, best first. None when nothing answers it. */
export async function pickQuotes(question: string, ledger: Ledger, ranker: Ranker, options: Timing): Promise<Quote[]> {
  const candidates = (await assess(question, ledger, ranker, options)).map(excerptsOf);

  const quotes: Excerpt[] = [];
  let room = MAX_QUOTED_CHARS;
  for (const candidate of roundRobin(candidates)) {
    const excerpt = unquotedPart(candidate, quotes);
    const text = textOf(excerpt);
    // One character is kept for the space between two excerpts that are joined.
    if (!text || text.length >= room || quotes.some((quote) => textOf(quote).includes(text))) continue;
    room -= text.length + 1;
    // The first quote stands alone as the answer, so nothing is put in front of it.
    const before = quotes.find((quote) => touches(quote, excerpt));
    const after = quotes.slice(1).find((quote) => touches(excerpt, quote));
    if (before) before.end = excerpt.end;
    else if (after) after.start = excerpt.start;
    else if (quotes.length < MAX_QUOTES) quotes.push(excerpt);
  }
  return quotes.map((quote) => ({ passageId: quote.passage.id, text: textOf(quote) }));
}

function textOf({ passage, start, end }: Excerpt): string {
  return passage.text.slice(start, end).trim();
}

/** Whether the second excerpt goes on from the first, in the same paragraph. */
function touches(first: Excerpt, second: Excerpt): boolean {
  if (first.passage !== second.passage || second.start < first.end) return false;
  return second.start <= first.end + 1 && first.passage.text[first.end] !== "\n";
}

function unquotedPart({ passage, start, end }: Excerpt, quotes: readonly Excerpt[]): Excerpt {
  for (const quote of quotes.filter((each) => each.passage === passage).toSorted((a, b) => a.start - b.start)) {
    if (quote.start <= start + 1) start = Math.max(start, quote.end);
    else end = Math.min(end, quote.start);
  }
  return { passage, start, end };
}

function sentencesIn(passage: Passage): Excerpt[] {
  return bodyOf(passage.text).map((span) => ({ passage, ...span }));
}

/** Words say best which sentence answers. Where they leave doubt, meaning says best which passage does. */
function excerptsOf(assessment: Assessment): Excerpt[] {
  const { confidence, closest } = assessment;
  const byWords = confidence >= ANSWERED ? byWordsOf(assessment) : [];
  if (closest.length === 0) return byWords;
  const byMeaning = closest.map(whole);
  return confidence >= ENOUGH ? [...roundRobin([byWords, byMeaning.slice(0, BESIDE_AN_ANSWER)])] : byMeaning;
}

function whole(passage: Passage): Excerpt {
  return { passage, start: bodyOf(passage.text)[0]?.start ?? 0, end: passage.text.length };
}

function byWordsOf({ question, findings, best, chain }: Assessment): Excerpt[] {
  const minScore = MIN_SCORE_SHARE * (findings[0]?.score ?? 0);
  const minCoverage = MIN_COVERAGE_SHARE * (best?.coverage ?? 0);
  const open = isOpen(question);
  const sentences = findings
    .filter(({ score, coverage }) => score >= minScore && coverage >= minCoverage)
    .filter((finding) => !isHeading(textOf(finding)))
    .map(({ passage, start, end }, rank) => {
      const previous = sentencesIn(passage).findLast((sentence) => sentence.start < start);
      return {
        passage,
        start: previous && LEANS_ON_PREVIOUS.test(passage.text.slice(start)) ? previous.start : start,
        // An explanation runs on from the sentence that names its subject.
        end: open && rank < 2 ? passage.text.length : end,
      };
    });
  const [from, ...ends] = chain;
  const links = from ? [from, ...ends.map(({ passage }) => whole(passage))] : [];
  return [...sentences.slice(0, 1), ...roundRobin([links, sentences.slice(1)])];
}
