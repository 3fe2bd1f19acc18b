import { strToU8, zipSync } from "fflate";

export const escapeXml = (text: string) =>
  text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll('"', "&quot;");
const OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

export function buildZip(files: Record<string, string | Uint8Array>): Uint8Array {
  const entries = Object.entries(files).map(([name, data]) => [name, typeof data === "string" ? strToU8(data) : data]);
  return zipSync(Object.fromEntries(entries));
}

function relationships(targets: [type: string, target: string][]) {
  const each = targets.map(
    ([type, to], index) => `<Relationship Id="rId${index + 1}" Type="${OFFICE}/${type}" Target="${to}"/>`,
  );
  return `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">${each.join("")}</Relationships>`;
}

function contentTypes(parts: [path: string, type: string][]) {
  const each = parts.map(
    ([path, type]) =>
      `<Override PartName="/${path}" ContentType="application/vnd.openxmlformats-officedocument.${type}+xml"/>`,
  );
  const rels = '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>';
  return `<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">${rels}${each.join("")}</Types>`;
}

/** A string is a paragraph. `xml` goes into the body as it is. */
export type DocxBlock = string | { heading: string } | { table: string[][] } | { xml: string };

export function buildDocx(blocks: DocxBlock[], options: { title?: string } = {}): Uint8Array {
  const paragraph = (text: string, properties = "") =>
    `<w:p>${properties}<w:r><w:t xml:space="preserve">${escapeXml(text)}</w:t></w:r></w:p>`;
  const row = (cells: string[]) => `<w:tr>${cells.map((cell) => `<w:tc>${paragraph(cell)}</w:tc>`).join("")}</w:tr>`;
  const body = blocks.map((block) => {
    if (typeof block === "string") return paragraph(block);
    if ("heading" in block) return paragraph(block.heading, '<w:pPr><w:pStyle w:val="Heading1"/></w:pPr>');
    return "table" in block ? `<w:tbl>${block.table.map(row).join("")}</w:tbl>` : block.xml;
  });
  return buildZip({
    "[Content_Types].xml": contentTypes([["word/document.xml", "wordprocessingml.document.main"]]),
    "_rels/.rels": relationships([["officeDocument", "word/document.xml"]]),
    "docProps/core.xml": `<cp:coreProperties xmlns:cp="http://schemas.openxmlformats.org/package/2006/metadata/core-properties" xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:title>${escapeXml(options.title ?? "")}</dc:title></cp:coreProperties>`,
    "word/document.xml": `<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"><w:body>${body.join("")}</w:body></w:document>`,
  });
}

/** `format` is a number format such as `0.0%`. */
export type XlsxCell = string | number | Date | null | { value: number; format: string };

/** Sheets by name. An empty row is left out of the file, as Excel leaves it out. */
export function buildXlsx(
  sheets: Record<string, XlsxCell[][]>,
  options: { merges?: string[]; hidden?: string[]; date1904?: boolean } = {},
): Uint8Array {
  const main = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"';
  const strings: string[] = [];
  const formats: string[] = [];
  const epoch = options.date1904 ? Date.UTC(1904, 0, 1) : Date.UTC(1899, 11, 30);
  const cellXml = (cell: XlsxCell, at: string): string => {
    if (cell === null) return "";
    if (typeof cell === "string") return `<c r="${at}" t="s"><v>${strings.push(cell) - 1}</v></c>`;
    if (typeof cell === "number") return `<c r="${at}"><v>${cell}</v></c>`;
    if (cell instanceof Date) return cellXml({ value: (cell.getTime() - epoch) / 86_400_000, format: "m/d/yy" }, at);
    if (!formats.includes(cell.format)) formats.push(cell.format);
    return `<c r="${at}" s="${formats.indexOf(cell.format) + 1}"><v>${cell.value}</v></c>`;
  };
  const rowXml = (cells: XlsxCell[], index: number) => {
    const xml = cells.map((cell, column) => cellXml(cell, `${String.fromCharCode(65 + column)}${index + 1}`)).join("");
    return xml && `<row r="${index + 1}">${xml}</row>`;
  };
  const merges = options.merges
    ? `<mergeCells>${options.merges.map((ref) => `<mergeCell ref="${ref}"/>`).join("")}</mergeCells>`
    : "";
  const parts = Object.values(sheets).map((rows, index) => ({
    type: "worksheet",
    path: `worksheets/sheet${index + 1}.xml`,
    xml: `<worksheet ${main}><sheetData>${rows.map(rowXml).join("")}</sheetData>${merges}</worksheet>`,
  }));
  const patterns = formats.map(
    (format, index) => `<numFmt numFmtId="${164 + index}" formatCode="${escapeXml(format)}"/>`,
  );
  const styles = formats.map((_, index) => `<xf numFmtId="${164 + index}"/>`);
  const items = strings.map((text) => `<si><t>${escapeXml(text)}</t></si>`);
  parts.push(
    { type: "sharedStrings", path: "sharedStrings.xml", xml: `<sst ${main}>${items.join("")}</sst>` },
    {
      type: "styles",
      path: "styles.xml",
      xml: `<styleSheet ${main}><numFmts>${patterns.join("")}</numFmts><cellXfs><xf numFmtId="0"/>${styles.join("")}</cellXfs></styleSheet>`,
    },
  );
  const tabs = Object.keys(sheets).map((name, index) => {
    const state = options.hidden?.includes(name) ? "hidden" : "visible";
    return `<sheet name="${escapeXml(name)}" sheetId="${index + 1}" state="${state}" r:id="rId${index + 1}"/>`;
  });
  return buildZip({
    "[Content_Types].xml": contentTypes([
      ["xl/workbook.xml", "spreadsheetml.sheet.main"],
      ...parts.map(({ path, type }): [string, string] => [`xl/${path}`, `spreadsheetml.${type}`]),
    ]),
    "_rels/.rels": relationships([["officeDocument", "xl/workbook.xml"]]),
    "xl/workbook.xml": `<workbook ${main} xmlns:r="${OFFICE}"><workbookPr date1904="${options.date1904 ? 1 : 0}"/><sheets>${tabs.join("")}</sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": relationships(parts.map(({ type, path }) => [type, path])),
    ...Object.fromEntries(parts.map(({ path, xml }) => [`xl/${path}`, xml])),
  });
}

/** `xml` goes among the slide's shapes as it is, and `chart` is the file that the id `rId2` names. */
export interface Slide {
  title?: string;
  lines?: string[];
  xml?: string;
  notes?: string;
  chart?: string;
  hidden?: boolean;
}

/** The files are numbered backwards, as after a deck has been reordered. */
export function buildPptx(slides: Slide[]): Uint8Array {
  const shape = (type: string, lines: string[]) =>
    `<p:sp><p:nvSpPr><p:cNvPr id="1"/><p:nvPr><p:ph type="${type}"/></p:nvPr></p:nvSpPr><p:txBody>${lines.map((line) => `<a:p><a:r><a:t>${escapeXml(line)}</a:t></a:r></a:p>`).join("")}</p:txBody></p:sp>`;
  const fileOf = (index: number) => `${slides.length - index}.xml`;
  const files = slides.flatMap(({ title = "", lines = [], xml = "", notes = "", chart = "", hidden }, index) => {
    const [file, number] = [fileOf(index), shape("sldNum", [String(index + 1)])];
    const shapes = shape("body", lines) + shape("title", [title]) + xml + number;
    return Object.entries({
      [`ppt/slides/slide${file}`]: `<p:sld show="${hidden ? 0 : 1}"><p:cSld><p:spTree>${shapes}</p:spTree></p:cSld></p:sld>`,
      [`ppt/notesSlides/notes${file}`]: `<p:notes>${shape("body", [notes])}${number}</p:notes>`,
      [`ppt/charts/chart${file}`]: chart,
      [`ppt/slides/_rels/slide${file}.rels`]: relationships([
        ["notesSlide", `../notesSlides/notes${file}`],
        ["chart", `../charts/chart${file}`],
      ]),
    });
  });
  const ids = slides.map((_, index) => `<p:sldId id="${256 + index}" r:id="rId${index + 1}"/>`);
  return buildZip({
    "ppt/presentation.xml": `<p:presentation><p:sldIdLst>${ids.join("")}</p:sldIdLst></p:presentation>`,
    "ppt/_rels/presentation.xml.rels": relationships(
      slides.map((_, index) => ["slide", `slides/slide${fileOf(index)}`]),
    ),
    ...Object.fromEntries(files),
  });
}

export function buildEml(mail: {
  headers?: string[];
  text?: string;
  html?: string;
  attachments?: Record<string, string | Uint8Array>;
}): string {
  const part = (headers: string, data: string | Uint8Array) =>
    `--part\r\n${headers}\r\nContent-Transfer-Encoding: base64\r\n\r\n${Buffer.from(data).toString("base64").replace(/.{76}/g, "$&\r\n")}\r\n`;
  const body = part(`Content-Type: text/${mail.html ? "html" : "plain"}; charset=utf-8`, mail.html ?? mail.text ?? "");
  const attached = Object.entries(mail.attachments ?? {}).map(([name, data]) =>
    part(`Content-Type: application/octet-stream\r\nContent-Disposition: attachment; filename="${name}"`, data),
  );
  const headers = [...(mail.headers ?? []), "MIME-Version: 1.0", "Content-Type: multipart/mixed; boundary=part"];
  return `${headers.join("\r\n")}\r\n\r\n${body}${attached.join("")}--part--\r\n`;
}
