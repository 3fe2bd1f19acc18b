import { languageOf } from "../../evidence/language.ts";
import { askingSentences, keywords, searchTerms } from "../../evidence/index-terms.ts";

const MAX_SUB_QUESTIONS = 5;

const ABOUT_NOW =
  /\b(latest|newest|current(ly)?|recent(ly)?|today|now|still|upcoming|so far|(this|last|next) (week|month|quarter|year)|news|prices?|pricing|deadlines?|forecasts?|aktuell\w*|derzeit|heute|actual(es|mente)|hoy|actuel\w*|aujourd)\b|сейчас|сегодня|最新|目前|現在|现在|hiện nay|mới nhất/i;

/** Each has the two sides as its groups, then what they are compared on. */
const COMPARISONS = [
  /^(?:please )?compare (.+?) (?:and|with|to|against|vs\.?|versus) (.+?)(?: (?:on|for|by|in terms of) (.+))?$/i,
  /\bdifferences? between (.+?) and (.+?)(?: (?:on|for|in terms of) (.+))?$/i,
  /^how (?:do|does|did) (.+?) (?:compare (?:with|to)|differ from) (.+?)(?: (?:on|for|in) (.+))?$/i,
  /^how (?:do|did) (.+?) and (.+?) (?:compare|differ)(?: (?:on|for|in) (.+))?$/i,
  /^(?!wh|how )(.+?) (?:vs\.?|versus) (.+?)(?:(?::| on| for) (.+))?$/i,
];
const NEXT_QUESTION =
  /(?:,? and|;) (?=(?:how|what|when|where|which|who|why) (?:\w+ )?(?:is|are|was|were|do|does|did|can|will|has|have)\b)/i;

/** A request for the gist of what was attached. */
export const ABOUT_THE_FILES =
  /^(please )?(summari[sz]e|give me a summary( of)?|what is( in)?|what's( in)?|tl;?dr)( (this|these|the|it)( attached)?( (file|document|report|pdf|note|attachment)s?)?)?( about| for me)?( please)?\W*$/i;

const POINTS_BACK = /\b(it|its|they|their|them|this|these|those|there)\b/i;
const BORROWED_NAMES = 3;

/** The separate things that a message asks, without its background: each question, and each side of a comparison. */
export function partsOf(message: string): string[] {
  const parts = askingSentences(message)
    .flatMap((sentence) => sentence.split(NEXT_QUESTION))
    .filter((part) => subjectWords(part).length > 0)
    .map((part) => standingAlone(part, message));
  const sides = (parts.length > 0 ? parts : [keywords(message)]).flatMap(sidesOf);
  return [...new Set(sides)].slice(0, MAX_SUB_QUESTIONS);
}

/** "What does it cost?" borrows the last names before it. */
function standingAlone(part: string, message: string): string {
  if (!POINTS_BACK.test(part) || namesIn(part).length > 0) return part;
  return [part, ...namesIn(message.slice(0, message.indexOf(part))).slice(-BORROWED_NAMES)].join(" ");
}

function namesIn(text: string): string[] {
  return searchTerms(text).flatMap(({ word, role }) => (role === "name" ? [word] : []));
}

function sidesOf(sentence: string): string[] {
  const bare = keywords(sentence).replace(/[.?]$/, "");
  const [, first, second, aspect = ""] = COMPARISONS.map((form) => form.exec(bare)).find(Boolean) ?? [];
  return first && second ? [`${first} ${aspect}`.trim(), `${second} ${aspect}`.trim()] : [sentence];
}

function subjectWords(question: string): string[] {
  return [...new Set(searchTerms(question).flatMap(({ word, role }) => (role === "framing" ? [] : [word])))];
}

/** The planner's work without a model. */
export function planInCode(question: string): {
  language: string;
  queries: string[];
  subQuestions: string[];
  timeSensitive: boolean;
} {
  const parts = partsOf(question);
  return {
    language: languageOf(question),
    queries: [keywords(question)],
    subQuestions: parts.map((part) => keywords(subjectWords(part).join(" ") || part)),
    timeSensitive: ABOUT_NOW.test(question),
  };
}
