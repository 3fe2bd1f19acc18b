import { posix } from "node:path";
import { counted } from "../../../support/text.ts";
import { scanXml, type Archive, type XmlElement } from "./archive.ts";
import { builtInPattern, cellFormat, type CellFormat } from "./cell-format.ts";
import { checkLength, type Block, type Content } from "../content.ts";
import { sheetBlocks, type SheetRow } from "../tables/sheet.ts";
import { isFigure } from "../tables/cells.ts";

interface Workbook {
  strings: string[];
  formats: CellFormat[];
  /** Formulas met so far with no result. Scripts that write workbooks leave the computing to whoever opens them. */
  uncomputed: number;
}

/** Excel's last column is XFD. */
const CELL_ADDRESS = /^([A-Z]{1,3})(\d+)$/;

/** Reads the visible sheets, and each cell as it is shown. A formula gives the result that was saved with it. */
export function readXlsx(archive: Archive): Content {
  const paths = new Map<string | undefined, string>();
  scanXml(archive.get("xl/_rels/workbook.xml.rels"), {
    Relationship({ attributes: { Id, Type = "", Target = "" } }) {
      const path = posix.resolve("/xl", Target).slice(1);
      paths.set(Id, path).set(posix.basename(Type), path);
    },
  });
  const file = (idOrType: string | undefined): Uint8Array | undefined => archive.get(paths.get(idOrType) ?? "");

  const sheets: XmlElement["attributes"][] = [];
  let countsFrom1904 = false;
  scanXml(archive.get("xl/workbook.xml"), {
    workbookPr: ({ attributes }) => (countsFrom1904 ||= /^(1|true)$/.test(attributes.date1904 ?? "")),
    sheet: ({ attributes }) => sheets.push(attributes),
  });
  const workbook = {
    strings: sharedStrings(file("sharedStrings")),
    formats: formats(file("styles"), countsFrom1904),
    uncomputed: 0,
  };

  let blocks: Block[] = [];
  for (const sheet of sheets.filter(({ state = "visible" }) => state === "visible")) {
    const id = Object.entries(sheet).find(([name]) => name.endsWith(":id"))?.[1];
    blocks = blocks.concat(sheetBlocks(sheet.name ?? null, rowsOf(file(id), workbook)));
    checkLength(blocks.reduce((chars, block) => chars + block.text.length, 0));
  }
  if (workbook.uncomputed === 0) return { blocks };
  const formulas = counted(workbook.uncomputed, "formula");
  return { blocks, unread: `no saved result for ${formulas}; open it in a spreadsheet program and save it again` };
}

function sharedStrings(xml: Uint8Array | undefined): string[] {
  const strings: string[] = [];
  let text = "";
  scanXml(xml, {
    t: (run) => (text += textOfRun(run)),
    si() {
      strings.push(text);
      text = "";
    },
  });
  return strings;
}

/** Leaves out pronunciation guides, and restores characters that XML cannot hold, which are written as `_x000D_`. */
function textOfRun({ text, parent }: XmlElement): string {
  if (parent?.name === "rPh") return "";
  return text.replace(/_x([\dA-F]{4})_/gi, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16)));
}

function formats(xml: Uint8Array | undefined, countsFrom1904: boolean): CellFormat[] {
  const patterns = new Map<string | undefined, string | undefined>();
  const ids: string[] = [];
  scanXml(xml, {
    numFmt: ({ attributes, parent }) =>
      parent?.name === "numFmts" && patterns.set(attributes.numFmtId, attributes.formatCode),
    xf: ({ attributes, parent }) => parent?.name === "cellXfs" && ids.push(attributes.numFmtId ?? "0"),
  });
  return ids.map((id) => cellFormat(patterns.get(id) ?? builtInPattern(id), countsFrom1904));
}

function rowsOf(xml: Uint8Array | undefined, workbook: Workbook): SheetRow[] {
  const rows: SheetRow[] = [];
  let cells: string[] = [];
  let [number, column, value, chars] = [0, -1, "", 0];
  let isFormula = false;
  scanXml(xml, {
    f: () => (isFormula = true),
    v: ({ text }) => (value = text),
    t: (run) => (value += textOfRun(run)),
    c({ attributes }) {
      column = placeOf(attributes.r)?.column ?? column + 1;
      if (value) cells[column] = shown(value, attributes, workbook);
      else if (isFormula && attributes.t !== "str") workbook.uncomputed += 1;
      checkLength((chars += cells[column]?.length ?? 0));
      [value, isFormula] = ["", false];
    },
    row({ attributes }) {
      number = Number(attributes.r) || number + 1;
      if (cells.length > 0) rows.push({ number, cells });
      [cells, column] = [[], -1];
    },
    mergeCell: ({ attributes }) => spread(rows, attributes.ref ?? ""),
  });
  return rows;
}

function shown(value: string, { t: type = "n", s: style }: XmlElement["attributes"], workbook: Workbook): string {
  if (type === "s") return workbook.strings[Number(value)] ?? "";
  if (type === "b") return value === "1" ? "TRUE" : "FALSE";
  if (type === "d") return value.replace(/T00:00.*/, "");
  if (type !== "n" || Number.isNaN(Number(value))) return value;
  return (workbook.formats[Number(style ?? 0)] ?? cellFormat(undefined, false))(Number(value));
}

/** A name merged over several rows or columns holds for each of them. An amount must appear only once. */
function spread(rows: readonly SheetRow[], range: string): void {
  const [from, to] = range.split(":").map(placeOf);
  if (!from || !to) return;
  const top = rows.find((row) => row.number === from.row);
  const text = top?.cells[from.column];
  if (!text) return;
  for (const row of isFigure(text) ? [top] : rows) {
    if (row.number < from.row || row.number > to.row) continue;
    row.cells[from.column] = text;
    (row.spans ??= []).push({ column: from.column, columns: to.column - from.column + 1 });
  }
}

function placeOf(address: string | undefined): { row: number; column: number } | undefined {
  const [, letters, row] = CELL_ADDRESS.exec(address ?? "") ?? [];
  if (!letters) return undefined;
  const column = letters.split("").reduce((sum, letter) => sum * 26 + Number.parseInt(letter, 36) - 9, 0);
  return { row: Number(row), column: column - 1 };
}
