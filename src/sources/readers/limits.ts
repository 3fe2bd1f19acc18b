const MB = 1024 * 1024;

/** HTML, Markdown and plain text. A tree takes many times its source in memory, and 99 pages in 100 are under 2 MB. */
export const MAX_PAGE_BYTES = 5 * MB;
/** Every other format: room for an annual report with its pictures. */
export const MAX_FILE_BYTES = 25 * MB;
/** The XML inside a DOCX or PPTX, counted as it is unpacked. Pictures are never unpacked. */
export const MAX_UNPACKED_BYTES = 30 * MB;
/** The XML inside an XLSX, which is scanned without building a tree: 200,000 rows of 20 cells. */
export const MAX_WORKBOOK_BYTES = 200 * MB;
/** Rows that hold anything, in all sheets of a workbook or in a CSV file. */
export const MAX_ROWS = 200_000;
export const MAX_ARCHIVE_ENTRIES = 5000;
/** A message attached to a message attached to a message. */
export const MAX_MAIL_DEPTH = 3;
export const MAX_PDF_PAGES = 2000;
/** 200,000 rows of 200 characters. A document is stored with its run, so this also bounds a row in the database. */
export const MAX_TEXT_CHARS = 40_000_000;

export function overLimit(maxBytes: number): string {
  return `larger than the limit of ${maxBytes / MB} MB`;
}
