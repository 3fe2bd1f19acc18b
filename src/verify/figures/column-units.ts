import type { Language } from "../text/words.ts";
import { scaledBy, type Figure, type Quantity } from "./figure.ts";
import { numberWords } from "./number-words.ts";
import type { Token } from "../text/tokens.ts";
import { unitAfter, type Unit } from "./units.ts";

/** The length of a column's note in brackets, such as "(in thousands of US dollars)". */
const MAX_NOTE_TOKENS = 6;
const MAX_ROW_TOKENS = 200;
const FILLER = /^(?:in|of|en|de|[,.'s])$/;
const SCALES = new Map(Object.entries({ "000": 1e3, k: 1e3, thousands: 1e3, m: 1e6, b: 1e9 }));

/** What a bare number means under a column's name that gives its unit or scale: "Revenue (€m): 1,200". */
export function columnUnitReadings(tokens: readonly Token[], figure: Figure, language: Language): Quantity[] {
  const isBare = figure.form === "digits" && figure.readings.every(({ unit, scale }) => !unit && scale === 1);
  const colon = figure.first - (/^[-(]$/.test(tokens[figure.first - 1]?.text ?? "") ? 2 : 1);
  if (!isBare || figure.noun || tokens[colon]?.text !== ":" || tokens[colon - 1]?.text !== ")") return [];
  const before = tokens.slice(Math.max(0, colon - 2 - MAX_NOTE_TOKENS), colon - 1);
  const open = before.findLastIndex(({ text }) => text === "(");
  const note = open < 0 ? undefined : noteOf(before.slice(open + 1), language);
  if (!note || rowHasOwnUnit(tokens, colon)) return [];
  const scaled = figure.readings.map((reading) => scaledBy(reading, note.scale));
  return note.units ? note.units.flatMap((unit) => scaled.map((reading) => ({ ...reading, unit }))) : scaled;
}

/** Whether a row's label, up to its first semicolon, overrides its column's unit: "Earnings per share (€)" under "2025 (€m)". */
function rowHasOwnUnit(tokens: readonly Token[], at: number): boolean {
  const before = tokens.slice(Math.max(0, at - MAX_ROW_TOKENS), at);
  const row = before.slice(
    Math.max(
      0,
      before.findLastIndex(({ startsLine }) => startsLine),
    ),
  );
  const label = row.slice(
    0,
    Math.max(
      0,
      row.findIndex(({ text }) => text === ";"),
    ),
  );
  return label.some(
    ({ text }, index) => text === "per" || text === "%" || (text === ")" && label[index + 1]?.text !== ":"),
  );
}

/** The unit and scale in a column's note, if every word of it is understood: "(kg per head)" is no weight. */
function noteOf(tokens: readonly Token[], language: Language): { units?: Unit[]; scale: number } | undefined {
  // Alone, "C" may be a subtotal's letter and "min" a minimum.
  if (tokens.length === 1 && /^(?:[a-z]|min)$/.test(tokens[0]?.text ?? "")) return undefined;
  let units: Unit[] | undefined;
  let scale = 1;
  for (let at = 0; at < tokens.length;) {
    const text = tokens[at]?.text ?? "";
    const word = numberWords(language)(tokens, at);
    const unit = unitAfter(tokens, at);
    const isLonger = unit !== undefined && unit.next > at + 1;
    const factor = word?.meanings[0]?.role === "scale" ? word.meanings[0].value : SCALES.get(text);
    if (factor && !isLonger) [scale, at] = [scale * factor, word?.next ?? at + 1];
    else if (unit && !units) [units, at] = [unit.meanings, unit.next];
    else if (FILLER.test(text)) at += 1;
    else return undefined;
  }
  // Without a currency, "m" may be metres.
  if (!units && tokens.some(({ text }) => text === "m")) return undefined;
  return units || scale > 1 ? { units, scale } : undefined;
}
