import { lettersOf, locateWords } from "./text/letters.ts";
import { parseSource } from "./text/parsed-text.ts";
import { nearlyEqual } from "./figures/rounding.ts";
import { tokenize } from "./text/tokens.ts";

const LEGAL_FORMS =
  "inc incorporated corp corporation co company ltd limited llc llp lp plc pty pte pvt gmbh ag se kg kgaa ug ev sa sas sarl srl spa sl bv nv ab as asa oy oyj kk jsc";
/** Matches "GmbH" and "S.p.A." alike, with the comma or ampersand before it. */
const LEGAL_SUFFIX = new RegExp(
  String.raw`(?:[\s,&]{1,4}(?:${LEGAL_FORMS.split(" ")
    .map((form) => form.split("").join(String.raw`\.?`))
    .join("|")})\.?|株式会社|(?:股份)?有限公司){1,4}$`,
  "i",
);

/** Whether a name occurs in the text as whole words, ignoring case, accents, punctuation, spacing and legal suffixes. */
export function mentions(text: string, name: string): boolean {
  const core = name
    .trim()
    .replace(LEGAL_SUFFIX, "")
    .replace(/^(?:the\s+|株式会社)/i, "");
  const lettersIn = (words: string): ReturnType<typeof lettersOf> =>
    lettersOf(tokenize(words.replaceAll("&", " and ")));
  return locateWords(lettersIn(core).joined, lettersIn(text)) !== undefined;
}

/**
 * Whether the text states the number, as written or with its scale applied: "4.2 billion" states 4.2 and 4200000000.
 * A fall is often written without its sign, so "down 3%" states -3. "-3%" does not state 3.
 */
export function statesFigure(text: string, value: number): boolean {
  const size = Math.abs(value);
  return parseSource(text).figures.some(
    ({ form, negative, readings }) =>
      form !== "implied" &&
      !(negative && value > 0) &&
      readings.some((reading) => nearlyEqual(reading.value, size) || nearlyEqual(reading.value / reading.scale, size)),
  );
}
