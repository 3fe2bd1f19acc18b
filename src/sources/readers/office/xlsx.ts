import { counted } from "../../../support/text.ts";
import { referenceOf, relatedPaths, scanXml, type Archive, type XmlElement } from "./archive.ts";
import { builtInPattern, cellFormat, type CellFormat } from "./cell-format.ts";
import { checkLength, raisedMark, type Block, type Content } from "../content.ts";
import { checkRowCount, sheetBlocks, type SheetRow } from "../tables/sheet.ts";
import { isFigure, looksLikeHeader } from "../tables/cells.ts";
import { MAX_SPANNED_COLUMNS } from "../tables/table.ts";

interface Style {
  format: CellFormat;
  isBold: boolean;
}

interface Workbook {
  strings: string[];
  styles: Style[];
  /** Formulas met so far with no result. Scripts that write workbooks leave the computing to whoever opens them. */
  uncomputed: number;
  /** Rows met so far that hold anything. */
  rows: number;
}

/** Excel's last column is XFD. */
const CELL_ADDRESS = /^([A-Z]{1,3})(\d+)$/;

/** Reads the visible sheets, and each cell as it is shown. A formula gives the result that was saved with it. */
export function readXlsx(archive: Archive): Content {
  const paths = relatedPaths(archive, "xl/workbook.xml");
  const file = (idOrType: string | undefined): Uint8Array | undefined => archive.get(paths.get(idOrType) ?? "");

  const sheets: XmlElement["attributes"][] = [];
  let countsFrom1904 = false;
  scanXml(archive.get("xl/workbook.xml"), {
    workbookPr: ({ attributes }) => (countsFrom1904 ||= /^(1|true)$/.test(attributes.date1904 ?? "")),
    sheet: ({ attributes }) => sheets.push(attributes),
  });
  const visible = sheets.filter(({ state = "visible" }) => state === "visible");
  checkRowCount(visible.reduce((rows, sheet) => rows + countRows(file(referenceOf(sheet))), 0));
  const workbook = {
    strings: sharedStrings(file("sharedStrings")),
    styles: stylesOf(file("styles"), countsFrom1904),
    uncomputed: 0,
    rows: 0,
  };

  let blocks: Block[] = [];
  for (const sheet of visible) {
    blocks = blocks.concat(sheetBlocks(sheet.name ?? null, rowsOf(file(referenceOf(sheet)), workbook)));
    checkLength(blocks.reduce((chars, block) => chars + block.text.length, 0));
  }
  if (workbook.uncomputed === 0) return { blocks };
  const formulas = counted(workbook.uncomputed, "formula");
  return { blocks, unread: `no saved result for ${formulas}; open it in a spreadsheet program and save it again` };
}

/** The rows with a saved value, found without parsing, so that a workbook far over the limit is refused at once. */
function countRows(xml: Uint8Array = new Uint8Array()): number {
  const bytes = Buffer.from(xml.buffer, xml.byteOffset, xml.length);
  let rows = 0;
  for (let at = bytes.indexOf("</v>"); at >= 0; at = bytes.indexOf("</v>", at)) {
    at = bytes.indexOf("</row>", at);
    if (at < 0) break;
    rows += 1;
  }
  return rows;
}

function sharedStrings(xml: Uint8Array | undefined): string[] {
  const strings: string[] = [];
  const { handlers, take } = richText();
  scanXml(xml, { ...handlers, si: () => strings.push(take()) });
  return strings;
}

/** Collects the runs of a cell's text, without pronunciation guides. `take` gives the text and starts the next. */
function richText(): { handlers: Parameters<typeof scanXml>[1]; take: () => string } {
  let [text, isRaised, wasRaised] = ["", false, false];
  return {
    handlers: {
      vertAlign: ({ attributes }) => (isRaised = attributes.val === "superscript"),
      t(run) {
        // Characters that XML cannot hold are written as `_x000D_`.
        const piece = run.text.replace(/_x([\dA-F]{4})_/gi, (_, code: string) =>
          String.fromCharCode(Number.parseInt(code, 16)),
        );
        if (run.parent?.name !== "rPh")
          text += (isRaised === wasRaised ? "" : raisedMark(text, piece, isRaised)) + piece;
        [wasRaised, isRaised] = [isRaised, false];
      },
    },
    take() {
      const whole = text.trim();
      [text, wasRaised] = ["", false];
      return whole;
    },
  };
}

function stylesOf(xml: Uint8Array | undefined, countsFrom1904: boolean): Style[] {
  const patterns = new Map<string | undefined, string | undefined>();
  const boldFonts = new Set<number>();
  const used: XmlElement["attributes"][] = [];
  let font = 0;
  scanXml(xml, {
    numFmt: ({ attributes, parent }) =>
      parent?.name === "numFmts" && patterns.set(attributes.numFmtId, attributes.formatCode),
    b: ({ attributes, parent }) =>
      parent?.parent?.name === "fonts" && !/0|false/.test(attributes.val ?? "") && boldFonts.add(font),
    font: () => (font += 1),
    xf: ({ attributes, parent }) => parent?.name === "cellXfs" && used.push(attributes),
  });
  return used.map(({ numFmtId = "0", fontId }) => ({
    format: cellFormat(patterns.get(numFmtId) ?? builtInPattern(numFmtId), countsFrom1904),
    isBold: boldFonts.has(Number(fontId)),
  }));
}

function rowsOf(xml: Uint8Array | undefined, workbook: Workbook): SheetRow[] {
  const rows = new Map<number, SheetRow>();
  const inline = richText();
  let cells: string[] = [];
  let [number, column, saved, chars] = [0, -1, "", 0];
  let [isFormula, isBold] = [false, true];
  let above: string[] = [];
  scanXml(xml, {
    ...inline.handlers,
    f: () => (isFormula = true),
    v: ({ text }) => (saved = text.trim()),
    c({ attributes }) {
      column = placeOf(attributes.r)?.column ?? column + 1;
      const value = inline.take() || saved;
      const text = value && shown(value, attributes, workbook);
      if (text) cells[column] = text;
      else if (isFormula && !value && attributes.t !== "str") workbook.uncomputed += 1;
      if (text) isBold &&= workbook.styles[Number(attributes.s ?? 0)]?.isBold ?? false;
      checkLength((chars += text.length));
      [saved, isFormula] = ["", false];
    },
    row({ attributes }) {
      number = Number(attributes.r) || number + 1;
      if (cells.length > 0) {
        checkRowCount((workbook.rows += 1));
        cells = Array.from(cells, (cell: string | undefined) => cell ?? "");
        rows.set(number, { number, cells, heading: isBold && dividesTable(cells, above) });
        above = cells;
      }
      [cells, column, isBold] = [[], -1, true];
    },
    mergeCell: ({ attributes }) => merge(rows, attributes.ref ?? "", number),
  });
  return [...rows.values()];
}

/** Whether a bold row names a section or a further table. At the top of a sheet, titles and labels are bold too. */
function dividesTable(cells: readonly string[], above: readonly string[]): boolean {
  const isSection = cells.findLastIndex(Boolean) <= above.findIndex(Boolean);
  return (
    above.filter(Boolean).length > 1 &&
    looksLikeHeader(cells) &&
    (isSection || (above.some(isFigure) && cells.filter(Boolean).length > 1))
  );
}

function shown(value: string, { t: type = "n", s: style }: XmlElement["attributes"], workbook: Workbook): string {
  if (type === "s") return workbook.strings[Number(value)] ?? "";
  if (type === "b") return value === "1" ? "TRUE" : "FALSE";
  if (type === "d") return value.replace(/T00:00.*/, "");
  if (type !== "n" || Number.isNaN(Number(value))) return value;
  return (workbook.styles[Number(style ?? 0)]?.format ?? cellFormat(undefined, false))(Number(value));
}

/** A name merged over several rows or columns holds for each of them. An amount must appear only once. */
function merge(rows: ReadonlyMap<number, SheetRow>, range: string, lastRow: number): void {
  const [from, to] = range.split(":").map(placeOf);
  const text = from && rows.get(from.row)?.cells[from.column];
  if (!to || !text) return;
  const columns = Math.min(to.column - from.column + 1, MAX_SPANNED_COLUMNS);
  for (let number = from.row; number <= (isFigure(text) ? from.row : Math.min(to.row, lastRow)); number++) {
    const row = rows.get(number);
    if (!row) continue;
    while (row.cells.length <= from.column) row.cells.push("");
    row.cells[from.column] = text;
    if (columns > 1) (row.spans ??= []).push({ column: from.column, columns });
  }
}

function placeOf(address: string | undefined): { row: number; column: number } | undefined {
  const [, letters, row] = CELL_ADDRESS.exec(address ?? "") ?? [];
  if (!letters) return undefined;
  const column = letters.split("").reduce((sum, letter) => sum * 26 + Number.parseInt(letter, 36) - 9, 0);
  return { row: Number(row), column: column - 1 };
}
