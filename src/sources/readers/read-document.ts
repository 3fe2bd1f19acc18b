/// <reference lib="es2024.string" />
import { isUtf8 } from "node:buffer";
import { stripVTControlCharacters } from "node:util";
import { decodeBuffer } from "encoding-sniffer";
import type { Document } from "../../evidence/document.ts";
import { FootnoteError } from "../../support/errors.ts";
import { assemble, label } from "./assemble.ts";
import type { Content, Link, ParseInput } from "./content.ts";
import { dayOfAddress } from "./html/dates.ts";
import { detectFormat, nameOf } from "./format.ts";
import { MAX_PAGE_BYTES, overLimit, type Format } from "./limits.ts";

const MAX_TITLE_CHARS = 300;
const MAX_LABEL_CHARS = 100;
/** More than a searcher can be shown; a long encyclopedia article has thousands. */
const MAX_LINKS = 300;
/** Real pages declare their charset after long scripts, far beyond the 1,024 bytes that the standard allows. */
const CHARSET_SEARCH_BYTES = 16 * 1024;
/** In other formats, a `meta` tag is only text. */
const BYTE_ORDER_MARK_BYTES = 3;

/** Reads on the calling thread. The product goes through `createParser`, which runs this in a child process. */
export async function readDocument(input: ParseInput): Promise<Document> {
  const content = await readContent(input).catch((cause: unknown) => {
    if (cause instanceof FootnoteError) throw cause;
    throw new FootnoteError("unusable", "damaged, or not the format that it seems: save it again", { cause });
  });
  const body = assemble(content.blocks);
  if (body.parts.length === 0) throw new FootnoteError("unusable", "no text to read");
  return {
    url: input.url.toWellFormed(),
    title: label(content.title, MAX_TITLE_CHARS) || label(nameOf(input.url), MAX_TITLE_CHARS),
    published: content.published ?? dayOfAddress(input.url),
    retrievedAt: new Date().toISOString(),
    ...body,
    links: webLinks(content.links ?? [], content.baseUrl ?? input.url),
    ...(content.unread && { unread: content.unread }),
  };
}

async function readContent(input: ParseInput): Promise<Content> {
  const { bytes, url } = input;
  const format = detectFormat(input);
  switch (format) {
    case "pdf":
      return (await import("./pdf/pdf.ts")).readPdf(bytes);
    case "docx":
    case "xlsx":
      return (await import("./office/office.ts")).readOffice(bytes);
    case "csv":
      return (await import("./text/csv.ts")).readCsv(decode(input, format));
    case "html":
      return (await import("./html/html.ts")).readHtml(decode(input, format), url);
    case "markdown":
      return (await import("./text/markdown.ts")).readMarkdown(decode(input, format));
    case "text": {
      const text = decode(input, format);
      const { isTabbedTable, readPlainText } = await import("./text/plain-text.ts");
      return isTabbedTable(text) ? (await import("./text/csv.ts")).readCsv(text) : readPlainText(text);
    }
  }
}

function decode({ bytes, contentType }: ParseInput, format: Format): string {
  if (format !== "csv" && bytes.length > MAX_PAGE_BYTES) throw new FootnoteError("invalid", overLimit(MAX_PAGE_BYTES));
  const text = decodeBuffer(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length), {
    transportLayerEncodingLabel: /charset="?([\w-]+)/i.exec(contentType ?? "")?.[1],
    maxBytes: format === "html" ? CHARSET_SEARCH_BYTES : BYTE_ORDER_MARK_BYTES,
    // Excel on Windows saves CSV in this code page, and nothing in the file says so.
    defaultEncoding: isUtf8(bytes) ? "utf-8" : "windows-1252",
  });
  // Saved terminal output has colour codes, and fixed-width exports pad with NUL.
  return stripVTControlCharacters(text).replaceAll("\0", "");
}

function webLinks(links: readonly Link[], baseUrl: string): Link[] {
  const found = new Map<string, Link>();
  const base = URL.canParse(baseUrl) ? baseUrl : undefined;
  for (const link of links) {
    if (link.url.startsWith("#") || !URL.canParse(link.url, base)) continue;
    const address = new URL(link.url, base);
    address.hash = "";
    if (!/^https?:$/.test(address.protocol) || found.get(address.href)?.label) continue;
    found.set(address.href, { url: address.href, label: label(link.label, MAX_LABEL_CHARS) });
    if (found.size === MAX_LINKS) break;
  }
  return [...found.values()];
}
