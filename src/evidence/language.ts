import { STOP_WORDS } from "./stop-words.ts";

/** Enough to tell a page's language, even after its menus. */
const SAMPLE_CHARS = 12_000;
/** One foreign stop word proves nothing: "Los Angeles", "de facto", "per capita". */
const VOTES_TO_LEAVE_ENGLISH = 2;
/** A tie goes to the earlier one. */
const LATIN_LANGUAGES = ["de", "es", "fr", "pt", "it", "nl", "pl", "tr", "id", "vi"];
/** English stop words that are as common in other languages, so that alone they do not show a text to be English. */
const SHARED_WORDS = new Set("a also am an as d do her i in m me no on s so t to".split(" "));

/** Letters that English lacks. One of a language's `own` is worth two votes, and one that it `shares` with others, one. */
const LETTERS: Readonly<Record<string, { own?: RegExp; shares?: RegExp }>> = {
  de: { own: /ß/, shares: /[äöü]/ },
  es: { own: /[¿¡]/, shares: /[áéíóúñ]/ },
  fr: { shares: /[àâçéèêëîôùûœ]/ },
  pt: { shares: /[áâãçéêíóôõú]/ },
  it: { shares: /[àèéìòù]/ },
  pl: { own: /[ąęłńśźż]/ },
  tr: { own: /[ğış]/, shares: /[çöü]/ },
  vi: { own: /[đơư\u1EA0-\u1EF9]/, shares: /[àáâãăèéêìíòóôõùúý]/ },
};

/** The language of a question, as an ISO 639-1 code. One that shows no sign of any is taken for English. */
export function languageOf(text: string): string {
  return detectLanguage(text) ?? "en";
}

/** A text's language by its script, stop words and letters, or nothing if they do not tell, as in a row of a table. */
export function detectLanguage(text: string): string | undefined {
  const sample = text.slice(0, SAMPLE_CHARS).normalize("NFC");
  const words = votingWords(sample);
  const stopWordsOf = (language: string): string[] => words.filter((word) => STOP_WORDS[language]?.has(word));

  const script = scriptOf(sample);
  if (script === "ru" && stopWordsOf("uk").length > stopWordsOf("ru").length) return "uk";
  if (script) return script;

  const english = stopWordsOf("en");
  const [best] = LATIN_LANGUAGES.map((language) => {
    const [found, forLetters] = [stopWordsOf(language), letterVotes(sample, language)];
    return { language, votes: found.length + forLetters, distinct: new Set(found).size + forLetters };
  })
    .filter(({ distinct }) => distinct >= VOTES_TO_LEAVE_ENGLISH)
    .toSorted((a, b) => b.votes - a.votes);
  if (best && best.votes > english.length) return best.language;
  return english.some((word) => !SHARED_WORDS.has(word)) ? "en" : undefined;
}

/** Whether a whole sentence is typed in capitals. A few words in capitals are more likely abbreviations: "EU AI ACT". */
export function isInCapitals(text: string): boolean {
  return !/\p{Ll}/u.test(text) && text.trim().split(/\s+/, 4).length > 3;
}

/** The words in lower case, without abbreviations ("MIT", "AI") and the capitalised words inside a sentence ("Las Vegas"). */
function votingWords(text: string): string[] {
  const plain = isInCapitals(text) ? text.toLowerCase() : text;
  return plain
    .split(/[.?!:]\s|\n/)
    .flatMap((sentence) =>
      (sentence.match(/[\p{L}\p{M}]+(?:-[\p{L}\p{M}]+)*/gu) ?? [])
        .filter((word, at) => !(at === 0 ? /^\p{Lu}{2}/u : /^\p{Lu}/u).test(word))
        .map((word) => word.toLowerCase()),
    );
}

/** Names keep their letters in any language ("São Paulo"), so capitalised words count only for German, whose nouns are. */
function letterVotes(text: string, language: string): number {
  const { own, shares } = LETTERS[language] ?? {};
  if (!own?.test(text) && !shares?.test(text)) return 0;
  const words = language === "de" ? text : text.replace(/\p{Lu}[\p{L}\p{M}]*/gu, "");
  if (own?.test(words)) return 2;
  return shares?.test(words) ? 1 : 0;
}

/** The language of a script other than Latin that has a fifth of the text, or half of its letters. */
function scriptOf(text: string): string | undefined {
  const enough = Math.min(text.length / 5, (text.match(/\p{L}/gu)?.length ?? 0) / 2);
  const script = SCRIPTS.find(([, letters]) => (text.match(letters)?.length ?? 0) > enough)?.[0];
  return script === "zh" && /[\p{sc=Hiragana}\p{sc=Katakana}]/u.test(text) ? "ja" : script;
}

const SCRIPTS: readonly (readonly [language: string, letters: RegExp])[] = [
  ["zh", /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]/gu],
  ["ko", /\p{sc=Hangul}/gu],
  ["ru", /\p{sc=Cyrillic}/gu],
  ["ar", /\p{sc=Arabic}/gu],
  ["hi", /\p{sc=Devanagari}/gu],
  ["th", /\p{sc=Thai}/gu],
  ["he", /\p{sc=Hebrew}/gu],
  ["el", /\p{sc=Greek}/gu],
];
