export type Format = "html" | "pdf" | "docx" | "xlsx" | "pptx" | "eml" | "csv" | "markdown" | "text";

/** The formats as messages and forms list them. */
export const FORMAT_NAMES = "PDF, DOCX, XLSX, PPTX, EML, CSV, Markdown, text or HTML";

const FORMAT_OF_ENDING = new Map<string, Format>([
  ["html", "html"],
  ["htm", "html"],
  ["xhtml", "html"],
  ["pdf", "pdf"],
  ["docx", "docx"],
  ["xlsx", "xlsx"],
  ["xlsm", "xlsx"],
  ["pptx", "pptx"],
  ["pptm", "pptx"],
  ["ppsx", "pptx"],
  ["eml", "eml"],
  ["csv", "csv"],
  ["tsv", "csv"],
  ["md", "markdown"],
  ["markdown", "markdown"],
  ["txt", "text"],
  ["text", "text"],
]);

export function formatOfName(name: string): Format | undefined {
  return FORMAT_OF_ENDING.get(/\.(\w+)$/.exec(name)?.[1]?.toLowerCase() ?? "");
}

/** Whether a walk through a folder should read this file. Office's lock files (`~$`) and hidden files are no documents. */
export function isReadableName(name: string): boolean {
  return formatOfName(name) !== undefined && !/(^|[/\\])(~\$|\.)[^/\\]*$/.test(name);
}
