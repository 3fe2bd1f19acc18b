import { languageOf } from "../../evidence/language.ts";

/** What a sentence must hold to answer a question of some form. */
const SHAPES: readonly (readonly [asks: RegExp, answers: RegExp])[] = [
  [
    /\bwhen\b|\b(what|which) (year|century|decade|date|day|month)|\bwann\b|cuándo|\bquand\b|когда|году|متى|कब|何时|时候|哪一?年|いつ/i,
    /(?<!\d)(1\d|20)\d\d(?!\d)|\b(century|January|February|March|April|May|June|July|August|September|October|November|December)\b/,
  ],
  [
    /\bhow (many|much|long|large|big|old|far|often)|\bpercent|\bwie ?viel|cuánt|combien|сколько|كم |कितन|多少|いくら/i,
    /\p{Nd}|\b(two|three|four|five|six|seven|eight|nine|ten|twelve|twenty|half|hundred|thousand|million)\b/iu,
  ],
];
const ASKS_FOR_DEFINITION = /^what (?:is|are) (?:an? |the )?(\S+?(?: \S+?){0,2})\??$/i;
const ASKS_FOR_FIGURE =
  /\bwhen (did|is|are|was|were|will)\b|\b(what|which) (year|date|percentage)\b|\bhow (many|much|long|old|far)\b/i;
const ASKS_FOR_NAME = /\b(who|whom|where|name)\b|quién|dónde|кто|где/i;

/** Whether the sentence holds the kind of thing that the question asks for: a date, an amount, a definition or a name. */
export function fitsQuestion(question: string, sentence: string): boolean {
  if (SHAPES.some(([asks, answers]) => asks.test(question) && answers.test(sentence))) return true;
  const subject = ASKS_FOR_DEFINITION.exec(question)?.[1]?.toLowerCase();
  const opening = sentence.toLowerCase().replace(/^(an?|the) /, "");
  if (subject && ["is", "are"].some((verb) => opening.startsWith(`${subject} ${verb} `))) return true;
  const names = ASKS_FOR_NAME.test(question) ? (sentence.match(/(?<= )\p{Lu}\p{L}+/gu) ?? []) : [];
  return names.some((name) => !question.toLowerCase().includes(name.toLowerCase()));
}

/** Whether the question asks for a date or an amount, and the text holds neither. */
export function lacksShape(question: string, text: string): boolean {
  return ASKS_FOR_FIGURE.test(question) && !/\p{Nd}/u.test(text) && !SHAPES.some(([, answers]) => answers.test(text));
}

const OPEN =
  /\b(how (do|does|did|can|could|should|would|will|is|are|to)|why|explain|describe|compare|summari[sz]e|overview|tell me|should|pros and cons|what (is|are) the (main|key|best|latest|current|risks|benefits)|what happens)\b/i;
const QUESTION_WORD = /\b(who|whom|whose|what|when|where|which|how)\b/i;

/** Whether a question wants an account and not one fact. A bare topic or a yes-or-no question does too. */
export function isOpen(question: string): boolean {
  return OPEN.test(question) || (languageOf(question) === "en" && !QUESTION_WORD.test(question));
}
