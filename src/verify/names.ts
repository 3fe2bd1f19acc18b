import { stem } from "../evidence/stem.ts";
import { lettersOf, locateWords } from "./text/letters.ts";
import { textOf, type ParsedText } from "./text/parsed-text.ts";
import { withoutAccents, type Token } from "./text/tokens.ts";
import { isContentWord, type Language } from "./text/words.ts";

/** German capitalises every noun, and most scripts have no capitals. */
const CAPITALS_MARK_NAMES = new Set<Language>(["en", "es", "fr", "pt", "it", "nl", "pl", "tr", "id", "vi"]);

/** Capitalised, but a title or an everyday abbreviation and nobody's name. */
const NOT_NAMES = new Set(
  `mr mrs ms dr prof professor sir st president governor senator minister prime chancellor mayor judge justice secretary chief
  rep sen gov gen lt sgt capt mon tue wed thu fri sat sun ii iii iv
  inc ltd corp co jr tv ai ceo cfo cto gdp ev pc id ok pm am ad bc bce ce faq pdf url api ipo ngo sme cagr yoy fy`.split(
    /\s+/,
  ),
);

/** Names for one place that share no stem. */
const ALIASES = [
  "us|usa|united states|america|american|americans",
  "uk|united kingdom|britain|british|england|english",
  "eu|european union|europe|european",
  "un|united nations",
  "netherlands|dutch|holland",
  "france|french",
  "spain|spanish",
  "switzerland|swiss",
  "denmark|danish",
  "poland|polish",
  "finland|finnish",
  "ireland|irish",
  "wales|welsh",
].map((group) => group.split("|"));

/** Shorter names that are a letter apart are mostly different names. */
const MIN_RESPELLED_LETTERS = 6;

/** "FDA", "U.S.", "BoE", "R&D". In capitals, or "Iran Navy" would be found in every "in". */
const SHORT_FORM = /\p{Lu}(?:[.o&]?\p{Lu}){1,9}/gu;

/** The names in a claim that no source has. Names get translated, so only sources in the claim's language can tell. */
export function nameProblems(claim: ParsedText, sources: readonly ParsedText[]): string[] {
  const foreign = sources.some(
    ({ isQuestion, language }) => !isQuestion && language !== claim.language && language !== undefined,
  );
  const names = foreign || !CAPITALS_MARK_NAMES.has(claim.language) ? [] : findNames(claim);
  if (names.length === 0) return [];

  const stems = new Set(sources.flatMap(({ tokens }) => tokens.map(stemOf)));
  const initials = sources.flatMap(({ tokens }) =>
    abbreviationsOf(tokens.filter((token) => token.capitalised || token.text === "of")),
  );
  const shortForms = new Set(
    sources.flatMap(({ text }) => text.match(SHORT_FORM) ?? []).map((form) => form.replace(/[.&]/g, "").toLowerCase()),
  );
  const spelled = (words: string): boolean =>
    sources.some(({ letters }) => locateWords(words.replaceAll(" ", ""), letters));
  const aliased = (words: string): boolean => ALIASES.find((group) => group.includes(words))?.some(spelled) ?? false;
  const abbreviates = (word: Token): boolean =>
    /^\p{Lu}+s?$/u.test(textOf(claim, word)) && initials.some((letters) => letters.includes(word.text));
  const hasWord = (word: Token): boolean =>
    stems.has(stemOf(word)) ||
    isRespelled(word, sources) ||
    spelled(withoutAccents(word.text)) ||
    aliased(word.text) ||
    abbreviates(word);
  const hasName = (name: Token[]): boolean =>
    name.every(hasWord) ||
    spelled(lettersOf(name).joined) ||
    aliased(name.map(({ text }) => text).join(" ")) ||
    [name, wholeName(name, claim)].flatMap(abbreviationsOf).some((form) => shortForms.has(form));

  return names
    .filter((name) => !hasName(name))
    .map((name) => textOf(claim, { start: name[0]?.start ?? 0, end: name.at(-1)?.end ?? 0 }))
    .map((name) => `The name "${name}" is not in the cited text.`);
}

/** Runs of capitalised words. A sentence's first word has a capital anyway, and units and months have their own checks. */
function findNames({ tokens, dates, figures }: ParsedText): Token[][] {
  const checked = [...dates, ...figures];
  const names: Token[][] = [];
  for (const [at, token] of tokens.entries()) {
    const before = tokens[at - 1];
    if (!before || token.startsLine || /^[.:;!?"“‘'(*•|]$/.test(before.text)) continue;
    if (before.text === "-" && !before.glued) continue;
    if (!token.capitalised || !isContentWord(token) || token.text.length < 2) continue;
    if (NOT_NAMES.has(token.text.replace(/(?<=..)s$/, ""))) continue;
    if (checked.some(({ start, end }) => token.start >= start && token.end <= end)) continue;
    const name = names.at(-1);
    if (name?.at(-1) === before) name.push(token);
    else names.push([token]);
  }
  return names;
}

/** "Food" with the rest of "Food and Drug Administration". */
function wholeName(name: readonly Token[], { tokens }: ParsedText): Token[] {
  const joins = (at: number, step: number): boolean => {
    const token = tokens[at];
    if (token && /^(?:of|and|for|&)$/.test(token.text)) return Boolean(tokens[at + step]?.capitalised);
    return isContentWord(token) && token.capitalised;
  };
  let first = tokens.findIndex((token) => token === name[0]);
  let next = first + name.length;
  while (joins(first - 1, -1)) first -= 1;
  while (joins(next, 1)) next += 1;
  return tokens.slice(first, next);
}

/** Transliterations differ by a vowel: "Arniko" and "Araniko", "Mueller" and "Müller". */
function isRespelled(word: Token, sources: readonly ParsedText[]): boolean {
  const own = withoutAccents(word.text);
  const addsVowel = (long: string, short: string): boolean =>
    long.length === short.length + 1 &&
    [...long.matchAll(/\B[aeiouy]/g)].some(({ index }) => long.slice(0, index) + long.slice(index + 1) === short);
  return (
    own.length >= MIN_RESPELLED_LETTERS &&
    sources.some(({ tokens }) =>
      tokens.some(
        ({ text, capitalised }) =>
          capitalised && (addsVowel(own, withoutAccents(text)) || addsVowel(withoutAccents(text), own)),
      ),
    )
  );
}

/** Cut shorter than other stems, so that "Italy" meets "Italian". */
function stemOf(token: Token): string {
  return stem(withoutAccents(token.text)).slice(0, 4);
}

/** The words' initials, with the small words and without: "DOJ", "FDA". */
function abbreviationsOf(words: readonly Token[]): string[] {
  return [words, words.filter(isContentWord)].map((kept) => kept.map(({ text }) => text.charAt(0)).join(""));
}
