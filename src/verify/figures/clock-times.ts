import type { Figure } from "./figure.ts";
import type { Token } from "../text/tokens.ts";
import type { Unit } from "./units.ts";

const CLOCK_UNIT: Unit = { measure: "clock", size: 1, money: false };

/** "14:20", "2.20 p.m.", "14h20", "14 Uhr": the value is in minutes, and a time without a.m. or p.m. may be either. */
export function clockAt(tokens: readonly Token[], first: number): Figure | undefined {
  const token = tokens[first];
  if (token?.kind !== "digits") return undefined;
  const ahead = tokens.slice(first, first + 7).map(({ text }) => text);
  const match = /^([012]?\d)(?:(?: [:h] |\.)([0-5]\d))?(?: (?:([ap])(?: \. )?m|(uhr)))?(?= |$)/.exec(ahead.join(" "));
  if (!match) return undefined;
  const [whole, hour, minute = "0", half, uhr] = match;
  if (!half && !uhr && !(/ [:h] /.test(whole) && tokens[first + 2]?.glued)) return undefined;
  const morning = (Number(hour) % 12) * 60 + Number(minute);
  const halves = half === "p" || Number(hour) > 12 ? [720] : half === "a" ? [0] : [0, 720];
  const next = first + whole.split(" ").length;
  const readings = halves.map((offset) => ({ value: morning + offset, scale: 1, step: 0, unit: CLOCK_UNIT }));
  const end = tokens[next - 1]?.end ?? token.end;
  return { readings, form: "digits", kind: "amount", written: whole, first, next, start: token.start, end };
}
