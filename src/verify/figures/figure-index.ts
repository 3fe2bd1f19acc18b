import { stem } from "../../evidence/stem.ts";
import type { ParsedText } from "../text/parsed-text.ts";
import { CONTEXT_TOKENS, wordsAround } from "./context-words.ts";
import type { Figure, Quantity } from "./figure.ts";
import { roundingReach } from "./rounding.ts";

export interface CitedFigure {
  source: ParsedText;
  cited: Figure;
}

/** No look-up gives more, so that a claim's time does not grow with how often a source repeats a number or a word. */
export const MAX_CANDIDATES = 200;

/** The figures of some texts, by value and by the words around them, so that a claim's figure meets only its likely matches. */
export class FigureIndex {
  readonly sources: readonly ParsedText[];
  readonly all: readonly CitedFigure[];
  /** Sorted by value. A figure is listed for each reading, as written and in its measure's base unit. */
  readonly #byValue: { value: number; figure: CitedFigure }[];
  readonly #byKey = new Map<string, CitedFigure[]>();
  readonly #periods = new Map<string, CitedFigure>();
  #hasWords = false;

  constructor(sources: readonly ParsedText[]) {
    this.sources = sources;
    this.all = sources.flatMap((source) => source.figures.map((cited) => ({ source, cited })));
    this.#byValue = this.all
      .flatMap((figure) =>
        [...new Set(figure.cited.readings.flatMap((reading) => [reading.value, inBaseUnit(reading)]))]
          .filter(Number.isFinite)
          .map((value) => ({ value, figure })),
      )
      .sort((a, b) => a.value - b.value);
    for (const figure of this.all) {
      const { kind, written, noun } = figure.cited;
      if (written.includes(".")) this.#add(`version ${minorVersion(written)}`, figure);
      if (kind === "label") this.#add("label", figure);
      if (noun) this.#add(`noun ${stem(noun)}`, figure);
      if (kind === "year" || kind === "decade") this.#periods.set(`${kind} ${written}`, figure);
    }
  }

  /** The figures that are near enough in value to bear this one out. There may be more if it gives `MAX_CANDIDATES`. */
  near(figure: Figure): CitedFigure[] {
    if (figure.kind === "decade") return [...this.#periods.values()];
    const found = new Set(
      figure.written.includes(".") ? this.#byKey.get(`version ${minorVersion(figure.written)}`) : [],
    );
    for (const reading of figure.readings) {
      const reach = roundingReach(reading, figure.hedge);
      this.#collect(reading.value, reach, found);
      if (reading.unit) this.#collect(inBaseUnit(reading), reach * reading.unit.size, found);
    }
    return [...found];
  }

  /** The figures that are part of a name. */
  labels(): readonly CitedFigure[] {
    return this.#byKey.get("label") ?? [];
  }

  /** The figures that count this noun. */
  counting(noun: string): readonly CitedFigure[] {
    return this.#byKey.get(`noun ${stem(noun)}`) ?? [];
  }

  /** The figures that have one of these stems among their context words. */
  beside(stems: readonly string[]): CitedFigure[] {
    if (!this.#hasWords) {
      this.#hasWords = true;
      for (const figure of this.all) {
        for (const word of new Set(wordsAround(figure.source, figure.cited, CONTEXT_TOKENS).flat()))
          this.#add(`word ${word}`, figure);
      }
    }
    return [...new Set(stems.flatMap((word) => this.#byKey.get(`word ${word}`) ?? []))];
  }

  #add(key: string, figure: CitedFigure): void {
    const figures = this.#byKey.get(key) ?? [];
    if (figures.length < MAX_CANDIDATES) figures.push(figure);
    this.#byKey.set(key, figures);
  }

  /** Adds the figures within `reach` of a value, the nearest first. */
  #collect(value: number, reach: number, found: Set<CitedFigure>): void {
    let [above, end] = [0, this.#byValue.length];
    while (above < end) {
      const middle = (above + end) >>> 1;
      if ((this.#byValue[middle]?.value ?? 0) < value) above = middle + 1;
      else end = middle;
    }
    const gap = (at: number): number => Math.abs((this.#byValue[at]?.value ?? Infinity) - value);
    for (let below = above - 1, added = 0; added < MAX_CANDIDATES;) {
      const at = gap(below) < gap(above) ? below-- : above++;
      const entry = this.#byValue[at];
      if (!entry || !(gap(at) <= reach)) return;
      if (!found.has(entry.figure)) added += 1;
      found.add(entry.figure);
    }
  }
}

function inBaseUnit({ value, unit }: Quantity): number {
  return (value - (unit?.zero ?? 0)) * (unit?.size ?? 1);
}

function minorVersion(written: string): string {
  return written.split(".", 2).join(".");
}
