import type { Line, Message, Span } from "../platform.ts";

type Fits = (message: Message) => boolean;

const SEGMENTERS = (["sentence", "word", "grapheme"] as const).map(
  (granularity) => new Intl.Segmenter("en", { granularity }),
);

/**
 * A message as parts that each fit, with nothing dropped. It breaks between lines, else between sentences, else between
 * words, and never inside a link. Adding lines to a message leaves its earlier parts as they were.
 */
export function split(message: Message, fits: Fits, controlsOn: "first" | "last" = "last"): [Message, ...Message[]] {
  if (fits(message)) return [message];
  // Each part leaves room for the footer and the buttons, since any might turn out to be the one that carries them.
  const holds = (lines: Line[]): boolean => fits({ ...message, lines });
  const lines = message.lines.flatMap((line) => breakLine(line, (piece) => holds([piece]), 0));
  const parts = pack(
    lines.map((line) => [line]),
    holds,
  );
  const carrier = controlsOn === "first" ? 0 : parts.length - 1;
  const [first = message, ...rest] = parts.map((part, index) =>
    index === carrier ? { ...message, lines: part } : { lines: part },
  );
  return [first, ...rest];
}

function breakLine(line: Line, holds: (line: Line) => boolean, level: number): Line[] {
  const segmenter = SEGMENTERS[level];
  if (!segmenter || holds(line)) return [line];
  const units: Line[] = [];
  for (const span of line) {
    // An address too long for any message cannot be a link, but its text still arrives.
    const whole = typeof span === "object" && "link" in span && !holds([span]) ? `${span.label} ${span.link}` : span;
    for (const piece of cut(whole, segmenter)) {
      const sentence = level === 0 ? units.at(-1) : undefined;
      if (sentence && trails(piece)) sentence.push(piece);
      else units.push([piece]);
    }
  }
  return pack(
    units.flatMap((unit) => breakLine(unit, holds, level + 1)),
    holds,
  );
}

/** Citations and the punctuation around them stay with the sentence before. */
function trails(span: Span): boolean {
  return typeof span === "string" ? !/[\p{L}\d]/u.test(span) : "link" in span;
}

function cut(span: Span, segmenter: Intl.Segmenter): Span[] {
  const pieces = (text: string): string[] => Array.from(segmenter.segment(text), ({ segment }) => segment);
  if (typeof span === "string") return pieces(span);
  if ("bold" in span) return pieces(span.bold).map((bold) => ({ bold }));
  if ("italic" in span) return pieces(span.italic).map((italic) => ({ italic }));
  if ("code" in span) return pieces(span.code).map((code) => ({ code }));
  return [span];
}

/** Joins neighbouring pieces for as long as the result fits. */
function pack<T>(units: T[][], holds: (joined: T[]) => boolean): T[][] {
  const packed: T[][] = [];
  for (const unit of units) {
    const last = packed.at(-1);
    if (last && holds([...last, ...unit])) last.push(...unit);
    else packed.push([...unit]);
  }
  return packed;
}
