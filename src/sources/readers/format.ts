import { FootnoteError } from "../../support/errors.ts";
import type { ParseInput } from "./content.ts";
import { FORMAT_NAMES, formatOfName, type Format } from "./file-names.ts";

const FORMAT_OF_TYPE = new Map<string, Format>([
  ["text/html", "html"],
  ["application/xhtml+xml", "html"],
  ["text/markdown", "markdown"],
  ["text/x-markdown", "markdown"],
  ["message/rfc822", "eml"],
  ["text/csv", "csv"],
  ["application/csv", "csv"],
  ["text/tab-separated-values", "csv"],
]);

/** A PDF's header may start anywhere in its first kilobyte. */
const HEAD_BYTES = 1024;
const COMPOUND_FILE = "\xD0\xCF\x11\xE0";
const UTF16_MARK = /^(\xFF\xFE|\xFE\xFF)/;
/** Header lines from the top, with one among them that only a mail program writes. */
const MAIL_START =
  /^(?:[\w-]+:.*\r?\n(?:[ \t].*\r?\n)*){1,50}?(?:mime-version|message-id|received|content-transfer-encoding):/i;
const HTML_START = /^[^<\w]*(<\?xml[^>]*>\s*)?(<!--[^]*?-->\s*)?<(!doctype html|html|head|body)\b/i;

/** Servers and people both mislabel files, so the bytes count first, then the content type, then the name. */
export function detectFormat({ bytes, url, contentType }: ParseInput): Format {
  if (bytes.length === 0) throw new FootnoteError("unusable", "empty");
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const head = buffer.toString("latin1", 0, HEAD_BYTES);
  const type = contentType?.split(";")[0]?.trim().toLowerCase() ?? "";
  const named = formatOfName(nameOf(url));

  if (head.startsWith("PK\x03\x04")) return named === "xlsx" || named === "pptx" ? named : "docx";
  if (/^\W*%PDF-/.test(head) || (/%PDF-\d/.test(head) && buffer.includes("%%EOF", -HEAD_BYTES))) return "pdf";
  if (head.startsWith(COMPOUND_FILE)) throw new FootnoteError("invalid", compoundFileFault(buffer));
  if (MAIL_START.test(head)) return "eml";
  if (HTML_START.test(head) && !FORMAT_OF_TYPE.has(type) && named !== "markdown") return "html";
  if (isBinary(head) || head.startsWith("{\\rtf") || /^(image|audio|video|font)\//.test(type)) throw unsupported();

  const declared = FORMAT_OF_TYPE.get(type);
  if (declared) return declared;
  if (named === "pdf" || named === "docx" || named === "xlsx" || named === "pptx") {
    throw new FootnoteError("invalid", `not a real ${named.toUpperCase()} file: save it again`);
  }
  return named ?? (/<(p|div|article|h1|title)[\s>]/i.test(head) && type !== "text/plain" ? "html" : "text");
}

function compoundFileFault(buffer: Buffer): string {
  if (buffer.includes("EncryptedPackage", 0, "utf16le")) return "locked with a password: save a copy without it";
  if (buffer.includes("__substg1.0_", 0, "utf16le")) return "a message in Outlook's own format: save it as EML or PDF";
  return "an old Office format: save it as DOCX, XLSX, PPTX or PDF";
}

function isBinary(head: string): boolean {
  const controls = head.split("").filter((char) => char < "\t" || (char > "\r" && char < "\x1A")).length;
  // Compressed data has 8 such bytes in 100; a text file has a stray one at most.
  return controls > 2 + head.length / 100 && !UTF16_MARK.test(head);
}

export function unsupported(): FootnoteError {
  return new FootnoteError("invalid", `not a format that Footnote reads: use ${FORMAT_NAMES}`);
}

/** A file's name, or an address without its scheme and query. */
export function nameOf(url: string): string {
  if (url.startsWith("file:")) return url.slice("file:".length);
  return url.replace(/^https?:\/\/(www\.)?/i, "").replace(/\/?([?#].*)?$/, "");
}
