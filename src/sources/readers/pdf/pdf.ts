import { FootnoteError } from "../../../support/errors.ts";
import { counted } from "../../../support/text.ts";
import { checkLength, type Content } from "../content.ts";
import { datelineDay } from "../html/byline.ts";
import { dayOfField } from "../html/dates.ts";
import { MAX_PDF_PAGES } from "../limits.ts";
import { openForm } from "./form.ts";
import { titleOf, withHeadings } from "./outline.ts";
import { readPage, type Page } from "./page.ts";
import { openPdf, stringFrom, type Pdf } from "./pdfium.ts";

const MAX_PAGES_NAMED = 8;

export async function readPdf(bytes: Uint8Array): Promise<Content> {
  const pdf = await openPdf(bytes);
  const { api, document } = pdf;
  const pages = readPages(pdf);
  const scanned = scannedPages(pages);
  const damaged = pages.flatMap((page, index) => (page ? [] : index + 1));
  if (damaged.length === pages.length) throw new Error("no page could be opened");
  if (
    scanned.length > 0 &&
    pages.every((page, index) => (scanned.includes(index + 1) && !page?.isGarbled) || !wordingOf(page))
  ) {
    throw new FootnoteError("unusable", "a scanned PDF, or one whose text cannot be extracted: run OCR on it first");
  }
  const gaps = [
    scanned.length > 0 && `no text on ${listPages(scanned)}; run OCR on any that is a scan`,
    damaged.length > 0 && `damage on ${listPages(damaged)}; save or download it again`,
  ];
  const pieces = pages.map((page) => page?.pieces ?? []);
  const [first = []] = pieces;
  const property = (name: string): string =>
    stringFrom(pdf, (to, size) => api.FPDF_GetMetaText(document, name, to, size));
  const language = stringFrom(pdf, (to, size) => api.EPDFCatalog_GetLanguage(document, to, size));
  return {
    blocks: withHeadings(pieces).flatMap((blocks, index) =>
      blocks.map((block) => ({ ...block, locator: `page ${index + 1}` })),
    ),
    unread: gaps.filter(Boolean).join("; and "),
    title: titleOf(property("Title"), first),
    // The file may have been made long after the day that its first page gives.
    published:
      datelineDay(first.map(({ text }) => text).join("\n"), language) ??
      dayOfField(property("CreationDate").replace(/^D:/, "")),
  };
}

/** A page that cannot be opened is undefined. */
function readPages(pdf: Pdf): (Page | undefined)[] {
  const { api, document } = pdf;
  const count = api.FPDF_GetPageCount(document);
  if (count > MAX_PDF_PAGES) {
    const message = `${counted(count, "page")}, over the limit of ${counted(MAX_PDF_PAGES, "page")}: send the part that matters`;
    throw new FootnoteError("invalid", message);
  }
  const fieldsOf = openForm(pdf);
  let last: Page | undefined;
  let chars = 0;
  return Array.from({ length: count }, (_, index) => {
    const handle = api.FPDF_LoadPage(document, index);
    last = handle ? readPage(pdf, handle, last?.open) : undefined;
    if (!last) return undefined;
    last.pieces.push(...fieldsOf(handle));
    api.FPDF_ClosePage(handle);
    checkLength((chars += last.pieces.reduce((sum, { text }) => sum + text.length, 0)));
    return last;
  });
}

/** The numbers of the pages whose text is garbled, or that have a picture and at most a number or a recurring stamp. */
function scannedPages(pages: readonly (Page | undefined)[]): number[] {
  const stamps = pages.map((page) => (page?.mayBeScan ? wordingOf(page) : null));
  return stamps.flatMap((stamp, index) =>
    pages[index]?.isGarbled || stamp === "" || (stamp !== null && stamps.indexOf(stamp) !== stamps.lastIndexOf(stamp))
      ? index + 1
      : [],
  );
}

function wordingOf(page: Page | undefined): string {
  return (page?.pieces ?? []).map(({ text }) => text.replace(/\P{L}/gu, "")).join("");
}

function listPages(numbers: readonly number[]): string {
  const named = `${numbers.length === 1 ? "page" : "pages"} ${numbers.slice(0, MAX_PAGES_NAMED).join(", ")}`;
  return numbers.length > MAX_PAGES_NAMED ? `${named} and ${numbers.length - MAX_PAGES_NAMED} more` : named;
}
