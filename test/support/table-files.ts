import { buildDocx, buildEml, buildPptx, buildXlsx, escapeXml } from "./office-files.ts";

/** A table as a person would lay it out. A cell with `columns` is merged over that many. */
export type Cell = string | { text: string; columns: number };

const textOf = (cell: Cell) => (typeof cell === "string" ? cell : cell.text);
const widthOf = (cell: Cell) => (typeof cell === "string" ? 1 : cell.columns);
/** Formats without merged cells keep the text in the first column. */
const flat = (row: Cell[]) => row.flatMap((cell) => [textOf(cell), ...Array<string>(widthOf(cell) - 1).fill("")]);

function html(rows: Cell[][], headingRows: number) {
  const row = (cells: Cell[], index: number) => {
    const tag = index < headingRows ? "th" : "td";
    return `<tr>${cells.map((cell) => `<${tag} colspan="${widthOf(cell)}">${escapeXml(textOf(cell))}</${tag}>`).join("")}</tr>`;
  };
  return `<table>${rows.map(row).join("")}</table>`;
}

function separated(rows: Cell[][], separator: string) {
  const quoted = (text: string) => (/[",;\t]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);
  return rows.map((row) => flat(row).map(quoted).join(separator)).join("\r\n");
}

function markdown(rows: Cell[][]) {
  const [first = [], ...rest] = rows.map((row) => flat(row).map((text) => text.replace(/[\\|<&*_]/g, "\\$&")));
  return [first, first.map(() => "---"), ...rest].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

function xlsx(rows: Cell[][]) {
  const merges = rows.flatMap((row, top) => {
    let left = 0;
    return row.flatMap((cell) => {
      const ends = [left, (left += widthOf(cell)) - 1].map((column) => String.fromCharCode(65 + column) + (top + 1));
      return widthOf(cell) > 1 ? ends.join(":") : [];
    });
  });
  return buildXlsx({ Sheet: rows.map((row) => flat(row).map((text) => text || null)) }, { merges });
}

function docx(rows: Cell[][]) {
  const cell = (each: Cell) =>
    `<w:tc><w:tcPr><w:gridSpan w:val="${widthOf(each)}"/></w:tcPr><w:p><w:r><w:t>${escapeXml(textOf(each))}</w:t></w:r></w:p></w:tc>`;
  return buildDocx([{ xml: `<w:tbl>${rows.map((row) => `<w:tr>${row.map(cell).join("")}</w:tr>`).join("")}</w:tbl>` }]);
}

function pptx(rows: Cell[][]) {
  const cell = (each: Cell) =>
    `<a:tc gridSpan="${widthOf(each)}"><a:txBody><a:p><a:r><a:t>${escapeXml(textOf(each))}</a:t></a:r></a:p></a:txBody></a:tc>` +
    '<a:tc hMerge="1"/>'.repeat(widthOf(each) - 1);
  return buildPptx([{ xml: `<a:tbl>${rows.map((row) => `<a:tr>${row.map(cell).join("")}</a:tr>`).join("")}</a:tbl>` }]);
}

/** Writes the same table in each format, by the file's name. */
export const TABLE_WRITERS: Record<string, (rows: Cell[][], headingRows: number) => string | Uint8Array> = {
  "th.html": html,
  "td.html": (rows) => html(rows, 0),
  "commas.csv": (rows) => separated(rows, ","),
  "semicolons.csv": (rows) => separated(rows, ";"),
  "a.tsv": (rows) => separated(rows, "\t"),
  "a.md": markdown,
  "a.xlsx": xlsx,
  "a.docx": docx,
  "a.pptx": pptx,
  "a.eml": (rows, headingRows) => buildEml({ html: html(rows, headingRows) }),
};
