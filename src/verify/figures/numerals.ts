import type { Language } from "../text/words.ts";
import { numberWords } from "./number-words.ts";
import type { Token } from "../text/tokens.ts";

/** One way to read a written number. */
export interface Amount {
  value: number;
  /** The part of `value` that came from scale words: 1e9 for "4.2 billion". */
  scale: number;
  /** What one in the last written place is worth: 1e8 for "4.2 billion". */
  step: number;
}

export interface Numeral {
  /** More than one where the writer's convention is unknown, as for "1.500". */
  amounts: Amount[];
  /** `implied` covers words that suggest a number without stating one: "a", "third", "doubled", "half". */
  form: "digits" | "words" | "implied";
  /** The index of the token after the number. */
  next: number;
}

/** The longest number in words, "nine hundred ninety-nine million …", has fewer parts than this. */
const MAX_PARTS = 24;

/** The number that starts at a token, in digits, in words or in both: "1 234,5", "two hundred", "1億2000万". */
export function numeralAt(tokens: readonly Token[], at: number, language: Language): Numeral | undefined {
  const head = tokens[at]?.kind === "digits" ? digitsAt(tokens, at, language) : wordAt(tokens, at, language);
  if (!head) return undefined;
  head.next = pastMarks(tokens, at, head.next, language);
  const wholes = head.amounts.map((amount) => extend(tokens, head, amount, language));
  const amounts = wholes.map(({ amount }) => amount);
  const next = pastRepeat(tokens, wholes[0]?.next ?? head.next, amounts);
  // "A" implies a number, but "a million" states one.
  const stated = head.form === "implied" && next > head.next && (amounts[0]?.scale ?? 1) > 1000;
  return { amounts, form: stated ? "words" : head.form, next };
}

/** Skips a closing bracket or a note's number between a number and its scale: "(12.4) million", "45^1 million". */
function pastMarks(tokens: readonly Token[], at: number, next: number, language: Language): number {
  const closes = tokens[at - 1]?.text === "(" && tokens[next]?.text === ")";
  const noted = tokens[next]?.text === "^" && /^\d\d?$/.test(tokens[next + 1]?.text ?? "") && tokens[at]?.text !== "10";
  const after = closes ? next + 1 : noted ? next + 2 : next;
  if (after === next || tokens[after]?.startsLine) return next;
  return tokens[after]?.text === "%" || numberWords(language)(tokens, after)?.meanings[0]?.role === "scale"
    ? after
    : next;
}

/** Skips the digits that repeat a number in words, as contracts write it: "ninety (90) days". */
function pastRepeat(tokens: readonly Token[], at: number, amounts: readonly Amount[]): number {
  if (tokens[at]?.text !== "(" || tokens[at + 2]?.text !== ")") return at;
  const repeated = Number(tokens[at + 1]?.text.replaceAll(",", ""));
  return tokens[at - 1]?.kind === "word" && amounts.some(({ value }) => value === repeated) ? at + 3 : at;
}

function wordAt(tokens: readonly Token[], at: number, language: Language): Numeral | undefined {
  const phrase = numberWords(language)(tokens, at);
  const word = phrase?.meanings[0];
  if (!phrase || !word || (word.role === "scale" && word.value > 1000)) return undefined;
  const amount = { value: word.value, scale: 1, step: Number.isInteger(word.value) ? 1 : 0.01 };
  return {
    amounts: [amount],
    form: word.role === "count" || word.value === 10 ? "words" : "implied",
    next: phrase.next,
  };
}

function digitsAt(tokens: readonly Token[], at: number, language: Language): Numeral {
  const written = tokens[at]?.text ?? "";
  const fraction = fractionAt(tokens, at) ?? mixedFractionAt(tokens, at);
  if (fraction)
    return { amounts: [{ value: fraction.value, scale: 1, step: 0.01 }], form: "digits", next: fraction.next };

  let next = at + 1;
  let spaced = written;
  while (/^[1-9]\d{0,2}(?:'\d{3}){0,4}$/.test(spaced) && isDigitGroup(tokens, next))
    spaced += `'${tokens[next++]?.text}`;
  const before = tokens[at - 1];
  if (
    before?.text === "." &&
    tokens[at]?.glued &&
    /^\d+$/.test(written) &&
    (!before.glued || /^[$=<>]$/.test(tokens[at - 2]?.text ?? ""))
  ) {
    spaced = `0.${written}`;
  }
  return { amounts: decimalsOf(spaced, language).map(amountOf), form: "digits", next };
}

function isDigitGroup(tokens: readonly Token[], at: number): boolean {
  const token = tokens[at];
  return (
    token?.start === (tokens[at - 1]?.end ?? 0) + 1 &&
    !token.startsLine &&
    !token.afterTab &&
    /^\d{3}(?:[.,]\d{1,2})?$/.test(token.text)
  );
}

/** Reads halves, thirds, quarters and eighths. Other pairs are no fractions: "7/10" is a score and "9/11" a day. */
function fractionAt(tokens: readonly Token[], at: number): { value: number; next: number } | undefined {
  if (tokens[at + 1]?.text !== "/" && tokens[at + 1]?.text !== "⁄") return undefined;
  const [top, bottom] = [Number(tokens[at]?.text), Number(tokens[at + 2]?.text)];
  return top < bottom && [2, 3, 4, 8].includes(bottom) ? { value: top / bottom, next: at + 3 } : undefined;
}

function mixedFractionAt(tokens: readonly Token[], at: number): { value: number; next: number } | undefined {
  if (!/^\d{1,2}$/.test(tokens[at]?.text ?? "")) return undefined;
  const [, top, bottom] = /^(\d)⁄(\d)$/.exec(tokens[at + 1]?.text ?? "") ?? [];
  const part = top ? { value: Number(top) / Number(bottom), next: at + 2 } : fractionAt(tokens, at + 1);
  return part && { value: Number(tokens[at]?.text) + part.value, next: part.next };
}

const DECIMAL_COMMA = new Set<Language>(["de", "fr", "es", "pt", "it", "nl", "vi", "id", "pl", "tr"]);

/** The plain decimals that digits with separators may stand for. None for a version or a list: "1.2.3", "1,2,3". */
function decimalsOf(written: string, language: Language): string[] {
  const [grouped, decimal] = [written.replace(/\D/g, ""), written.replace(",", ".")];
  if (/^[1-9]\d{0,2},\d{3}$/.test(written)) return language === "en" ? [grouped] : [grouped, decimal];
  if (/^[1-9]\d{0,2}\.\d{3}$/.test(written)) {
    if (language === "en") return [decimal];
    // Writers in these languages borrow the English point, but hardly for a round "2.500".
    return DECIMAL_COMMA.has(language) && written.endsWith("0") ? [grouped] : [grouped, decimal];
  }
  if (/^\d+(?:[.,]\d+)?$/.test(written)) return [decimal];
  // Groups of two are Indian: 12,34,567.
  const parts = /^(\d{1,3}([.,'])(?:\d{2,3}\2)*\d{3})(?:(?!\2)[.,](\d+))?$/.exec(written);
  return parts ? [`${parts[1]?.replace(/\D/g, "")}${parts[3] ? `.${parts[3]}` : ""}`] : [];
}

function amountOf(decimal: string): Amount {
  return { value: Number(decimal), scale: 1, step: 10 ** -(decimal.split(".")[1]?.length ?? 0) };
}

/** Adds the words that follow: a scale multiplies the smaller parts before it, and a count fills the place left open. */
function extend(
  tokens: readonly Token[],
  head: Numeral,
  first: Amount,
  language: Language,
): { amount: Amount; next: number } {
  const parts = [first.value];
  let { scale, step } = first;
  let next = head.next;
  let room = head.form === "words" ? roomAfter(first.value) : 0;
  for (let count = 0; count < MAX_PARTS; count += 1) {
    const token = tokens[next];
    if (!token || token.startsLine) break;
    const half = tokens[next + 1]?.text === "a" ? next + 2 : next + 1;
    if (token.text === "and" && tokens[half]?.text === "half" && tokens[half + 1]?.text !== "of") {
      parts.push((parts.pop() ?? 0) + scale / 2);
      step = scale / 10;
      next = half + 1;
      continue;
    }
    const joined =
      token.text === "-" ? token.glued : room >= 100 ? token.text === "and" : /^(?:y|et|e)$/.test(token.text);
    const from = joined ? next + 1 : next;
    const phrase = numberWords(language)(tokens, from);
    const word = phrase?.meanings[0];
    if (phrase && word?.role === "scale" && (!joined || token.text === "-")) {
      let group = parts.pop() ?? 1;
      while ((parts.at(-1) ?? Infinity) < word.value) group += parts.pop() ?? 0;
      parts.push(group * word.value);
      scale *= word.value;
      step *= word.value;
      room = word.value;
      next = phrase.next;
      continue;
    }
    const inWords = head.form !== "digits" && (word?.role === "count" || (word?.role === "hint" && token.text === "-"));
    // Digits go on after a scale where no space is written, "3万5000", and in Korean, "1억 2000만".
    const goesOn = token.kind === "digits" && (token.glued || /^[만억조]$/.test(tokens[next - 1]?.text ?? ""));
    const addend = inWords ? word?.value : goesOn ? Number(token.text.replace(",", "")) : undefined;
    if (addend === undefined || !(addend < room)) break;
    parts.push(addend);
    [scale, step, room] = [1, 1, addend === 0 ? room : roomAfter(addend)];
    next = inWords && phrase ? phrase.next : next + 1;
  }
  return { amount: { value: parts.reduce((sum, part) => sum + part), scale, step }, next };
}

/** The bound on a number word that may be added to this one: 10 after "twenty", 20 after "soixante", 0 after "twelve". */
function roomAfter(value: number): number {
  if (value < 10 || value % 10 !== 0) return 0;
  return value % 100 === 0 ? 100 : value === 60 || value === 80 ? 20 : 10;
}
