const MB = 1024 * 1024;

/** HTML, Markdown and plain text. A tree takes many times its source in memory, and 99 pages in 100 are under 2 MB. */
export const MAX_PAGE_BYTES = 5 * MB;
/** PDF, DOCX, XLSX and CSV: room for an annual report with its pictures. */
export const MAX_FILE_BYTES = 25 * MB;
/** The XML inside a DOCX or XLSX, counted as it is unpacked. Pictures are never unpacked. */
export const MAX_UNPACKED_BYTES = 30 * MB;
export const MAX_ARCHIVE_ENTRIES = 5000;
export const MAX_PDF_PAGES = 500;
/** 200,000 rows of 200 characters. A document is stored with its run, so this also bounds a row in the database. */
export const MAX_TEXT_CHARS = 40_000_000;

export type Format = "html" | "pdf" | "docx" | "xlsx" | "csv" | "markdown" | "text";

const FORMAT_OF_ENDING = new Map<string, Format>([
  ["html", "html"],
  ["htm", "html"],
  ["xhtml", "html"],
  ["pdf", "pdf"],
  ["docx", "docx"],
  ["xlsx", "xlsx"],
  ["xlsm", "xlsx"],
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

export function overLimit(maxBytes: number): string {
  return `larger than the limit of ${maxBytes / MB} MB`;
}
