import { textOf, type ParsedText } from "../text/parsed-text.ts";
import type { Figure } from "./figure.ts";
import { nearlyEqual } from "./rounding.ts";

/** The cited figure that the writer most likely had in mind: the same digits, or else the closest of its kind. */
export function nearestFigure(figure: Figure, sources: readonly ParsedText[]): string | undefined {
  const [stated] = figure.readings;
  if (!stated) return undefined;
  let best: { distance: number; text: () => string } | undefined;
  for (const source of sources) {
    for (const cited of source.figures) {
      const [actual] = cited.readings;
      if (!actual || cited.form === "implied" || cited.kind !== figure.kind) continue;
      const measured = Boolean(actual.unit ?? stated.unit) || actual.scale !== stated.scale;
      const sameDigits =
        nearlyEqual(actual.value / actual.scale, stated.value / stated.scale) ||
        nearlyEqual(actual.value, stated.value);
      const alike =
        actual.unit?.measure === stated.unit?.measure && (Boolean(stated.unit) || cited.noun === figure.noun);
      if (!sameDigits && !alike) continue;
      const distance = sameDigits ? (measured && !actual.unit ? 0 : -1) : Math.abs(actual.value - stated.value);
      if (!best || distance < best.distance) best = { distance, text: () => inContext(source, cited) };
    }
  }
  return best?.text();
}

/** The figure with the words around it that change its meaning. */
export function inContext(parsed: ParsedText, figure: Figure): string {
  const noun =
    figure.noun && parsed.language === "en"
      ? parsed.tokens[figure.next + (parsed.tokens[figure.next]?.text === "-" ? 1 : 0)]
      : undefined;
  return textOf(parsed, {
    start: figure.hedgeStart ?? figure.start,
    end: noun && noun.text === figure.noun ? noun.end : figure.end,
  });
}
