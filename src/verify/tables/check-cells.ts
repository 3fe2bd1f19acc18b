import { clip } from "../../support/text.ts";
import type { CitedFigure } from "../figures/figure-index.ts";
import { sameNumber, type Figure } from "../figures/figure.ts";
import { doubt, problem, type Objection } from "../objection.ts";
import { textOf, type ParsedText } from "../text/parsed-text.ts";
import { cellOf, isInLabel, type Cell, type Row } from "./find-cells.ts";
import { choiceBetween, Naming, type Choice } from "./naming.ts";

/** A claim names few rows or columns, so a very wide or long table is searched no further than this. */
const MAX_RIVALS = 50;

/** Another cell, whose label the claim may have given to a figure. */
interface Alternative {
  rival: Cell;
  choice: Choice;
}

interface Mismatch extends Alternative {
  source: ParsedText;
  isSure: boolean;
}

/** Checks a claim's figures against the rows and columns in which the sources have them. */
export class CellCheck {
  readonly #claim: ParsedText;
  readonly #support: ReadonlyMap<Figure, readonly CitedFigure[]>;
  readonly #naming: Naming;
  readonly #values: ReadonlySet<Figure>;
  /** The claim's figure that each cited one bears out. */
  readonly #statedAs = new Map<Figure, Figure>();
  readonly #namedRows = new Map<Row[], Row[]>();

  /** `support` has the cited figures that agree with each of the claim's. */
  constructor(claim: ParsedText, support: ReadonlyMap<Figure, readonly CitedFigure[]>) {
    this.#claim = claim;
    this.#support = support;
    this.#values = new Set(claim.figures.filter((figure) => isValue(figure, claim, support.get(figure) ?? [])));
    this.#naming = new Naming(claim, [...this.#values]);
    for (const figure of this.#values)
      for (const { cited } of support.get(figure) ?? []) this.#statedAs.set(cited, figure);
  }

  /** Whether the sources have the figure only in tables. */
  isInTable(figure: Figure): boolean {
    return (this.#support.get(figure) ?? []).every(({ source, cited }) => cellOf(source, cited)?.row.isTabular);
  }

  /** Objects if every place where the sources have the figure is another row or column than the one that the claim names. */
  check(figure: Figure): Objection | undefined {
    if (!this.#values.has(figure)) return undefined;
    const mismatches: Mismatch[] = [];
    for (const cited of this.#support.get(figure) ?? []) {
      const mismatch = this.#mismatchAt(cited, figure);
      if (!mismatch) return undefined;
      mismatches.push(mismatch);
    }
    const telling = mismatches.find(({ rival }) => !sameNumber(rival.figure, figure));
    if (!telling) return undefined;
    const { choice, rival, source } = telling;
    const [stated, instead] = [textOf(this.#claim, figure), textOf(source, rival.figure)];
    // Printed tables give "%" or "$" in their first row only, so the named row may have the figure bare.
    const mayBeBare = rival.row.cells.some(
      (cell) => sameNumber(cell.figure, figure) && !this.#statedAs.has(cell.figure),
    );
    return (mismatches.every(({ isSure }) => isSure) && !mayBeBare ? problem : doubt)(
      `The cited text has "${stated}" for "${clip(choice.own.text, 60)}", and "${instead}" for "${clip(choice.theirs.text, 60)}".`,
    );
  }

  #mismatchAt({ source, cited }: CitedFigure, figure: Figure): Mismatch | undefined {
    const cell = cellOf(source, cited);
    if (!cell) return undefined;
    const mismatches = [...otherColumns(cell, figure), ...this.#otherRows(cell)].flatMap((alternative): Mismatch[] => {
      const other = this.#statedAs.get(alternative.rival.figure);
      // A claim that has both figures is wrong only if each stands with the other's label.
      if (other && other !== figure)
        return this.#naming.swaps(figure, other, alternative.choice) ? [{ ...alternative, source, isSure: true }] : [];
      const named = this.#naming.namesOther(figure, alternative.choice);
      return named ? [{ ...alternative, source, isSure: named === "surely" }] : [];
    });
    return mismatches.find(({ isSure }) => isSure) ?? mismatches[0];
  }

  /** The cells of the same column in the rows that the claim mentions. */
  #otherRows(cell: Cell): Alternative[] {
    const { row, column } = cell;
    return this.#rowsNamedIn(row.table).flatMap((other) => {
      const rival = column ? other.cells.find((each) => each.column === column) : other.cells[row.cells.indexOf(cell)];
      if (other === row || !rival) return [];
      const differing = row.labels.flatMap((own, at) => {
        const theirs = other.labels[at];
        return theirs && theirs !== own ? [{ own, theirs }] : [];
      });
      // Where rows differ in several labels, one that the claim names is enough to rule the other row out.
      if (differing.length > 1 && differing.some(({ own }) => this.#naming.mentions(own))) return [];
      return differing
        .flatMap(({ own, theirs }) => choiceBetween(own, theirs, column ? [column] : []) ?? [])
        .map((choice) => ({ rival, choice }));
    });
  }

  /** Those with the most labels in the claim come first. */
  #rowsNamedIn(table: Row[]): Row[] {
    const rows =
      this.#namedRows.get(table) ??
      table
        .map((row) => ({ row, named: row.labels.filter((label) => this.#naming.mentions(label)).length }))
        .filter(({ named }) => named > 0)
        .toSorted((a, b) => b.named - a.named)
        .slice(0, MAX_RIVALS)
        .map(({ row }) => row);
    this.#namedRows.set(table, rows);
    return rows;
  }
}

/** The other cells of a row that the figure could be meant for. "Revenue rose 19%" is not meant for the column "Revenue". */
function otherColumns(cell: Cell, figure: Figure): Alternative[] {
  const { row, column } = cell;
  const measure = figure.readings[0]?.unit?.money ? undefined : figure.readings[0]?.unit?.measure;
  return row.cells.slice(0, MAX_RIVALS).flatMap((rival) => {
    const isAlike =
      !measure ||
      rival.figure.readings.some(({ unit }) => unit?.measure === measure) ||
      !cell.figure.readings.some(({ unit }) => unit);
    const choice = isAlike && column && rival.column && choiceBetween(column, rival.column, row.labels);
    return choice ? [{ rival, choice }] : [];
  });
}

/** Whether a figure is a value, and not a number in a label that the claim repeats: "aged 15 to 24", "2nd year". */
function isValue(figure: Figure, claim: ParsedText, agreeing: readonly CitedFigure[]): boolean {
  if (figure.form !== "digits") return false;
  if (figure.kind !== "amount")
    return agreeing.length > 0 && agreeing.every(({ source, cited }) => cellOf(source, cited));
  const neighbours = ({ tokens }: ParsedText, { first }: Figure): string[] =>
    [tokens[first - 1], tokens[first + 1]].map((token) =>
      token?.kind === "word" || token?.text === "-" ? token.text : "",
    );
  const own = neighbours(claim, figure);
  return !agreeing.some(
    ({ source, cited }) =>
      isInLabel(source, cited) && neighbours(source, cited).some((text, side) => text !== "" && text === own[side]),
  );
}
