import type { ParsedText } from "../text/parsed-text.ts";
import type { Figure } from "./figure.ts";

/** Terms whose digits claim nothing, and which a source may well spell otherwise. */
const TERM = /^(?:co2e?|h2o|no2|so2|o2|covid-19|cov-2|[234]d|[bp]2[bcp])\b/i;
/** The text up to two characters after a writer's own numbering: "1. ", "Step 3: " or a citation's "[3]". */
const NUMBERING = /^[\s*•-]*(?:\d\d?[.)]|step \d\d?[.):]) $|\[\d\d?\].?$/i;
/** Writers count the items of their own lists ("three reasons"), and no source need state that. */
export const LARGEST_CASUAL_COUNT = 12;

/** The figures of a claim that need a source. A turn of speech, such as "one of the two sides", needs none. */
export function statedFigures(claim: ParsedText): Figure[] {
  return claim.figures.filter((figure) => {
    if (figure.form === "digits") {
      const upTo = claim.text.slice(0, figure.end + 2);
      return !TERM.test(upTo.slice(figure.start)) && !NUMBERING.test(upTo);
    }
    const [reading] = figure.readings;
    if (figure.form === "implied" || !reading) return false;
    // "One day" need be no length of time, and in other languages "one" is the article.
    if (reading.value <= 1 && (claim.language !== "en" || reading.unit?.measure === "time")) return false;
    // Chinese and Vietnamese number words also spell ordinary words, which often stand before "year" or "day".
    if (claim.language !== "en" && reading.unit?.measure === "time") return claim.language === "de";
    return Boolean(reading.unit) || reading.value > LARGEST_CASUAL_COUNT;
  });
}
