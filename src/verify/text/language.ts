import type { Token } from "./tokens.ts";

/** "Was" and "is" count for English alone: they are often all that a short sentence has. */
const FUNCTION_WORDS = {
  en: "the of and to in is was were are for with that on by at from it its as has have had be been this which an or not will he she they his her their but after than about a also who when while into over per each since during between before you your can may would should these those there we our if",
  de: "der die das und ist sind von mit für auf den dem des im ein eine einen einer nicht wurde wurden zu zum zur bei nach um am hat sich auch über laut rund als aus in an",
  fr: "le la les des du de et est sont une un pour dans sur par au aux avec qui que en été à ont selon a on",
  es: "el la los las del de y es son una un para por con que en se al fue según más a",
  pt: "o os as do da dos das de e é são uma um para por com que em no na foi ao não a",
  it: "il lo la gli le di del della dei e è sono una un per con che nel nella ha non in a",
  nl: "de het een en van zijn voor met op dat niet werd naar bij in",
  vi: "của và là các những trong cho với được có đã năm tháng ngày vào này tăng giảm đạt theo từ đến không người",
  id: "yang dan di dari untuk dengan pada ini itu adalah sebesar tahun",
  pl: "w i z na się że jest nie od przez roku oraz do to",
  tr: "ve bir bu için ile olarak yüzde yılında",
} as const;

/** `other` is a script other than Latin, and `unknown` a text too short to tell, such as a table row. */
export type Language = keyof typeof FUNCTION_WORDS | "other" | "unknown";

const WORD_SETS = Object.entries(FUNCTION_WORDS).map(([language, words]) => ({
  language: language as Language,
  words: new Set(words.split(" ")),
}));
const ANY_FUNCTION_WORD = new Set(WORD_SETS.flatMap(({ words }) => [...words]));

/** Enough words to tell a page's language, even after its menus. */
const SAMPLE_WORDS = 2000;

/** Decides what "1.500" and "Billion" mean, and whether a claim's words can be looked for in a source at all. */
export function languageOf(tokens: readonly Token[]): Language {
  const words = tokens.filter((token) => token.kind === "word").slice(0, SAMPLE_WORDS);
  const latin = words.filter((word) => /^\p{sc=Latin}/u.test(word.text));
  if (latin.length < words.length / 2) return "other";
  const [best, second] = WORD_SETS.map(({ language, words: known }) => ({
    language,
    hits: latin.filter((word) => known.has(word.text)).length,
  })).toSorted((a, b) => b.hits - a.hits);
  return best && second && best.hits > second.hits ? best.language : "unknown";
}

export function isContentWord(token: Token | undefined): token is Token {
  return token?.kind === "word" && !ANY_FUNCTION_WORD.has(token.text);
}

/** Crude, but enough to let "witness" meet "witnesses" and "Italy" meet "Italian". */
export function stem(word: string): string {
  return word.replace(/(?<=...)(?:ies|es|s|ed|ing)$/, "").slice(0, 4);
}
