import { createRequire } from "node:module";
import { dirname } from "node:path";
import { getDocumentProxy } from "unpdf";
import { z } from "zod";
import { FootnoteError } from "../../../support/errors.ts";
import { counted } from "../../../support/text.ts";
import { datelineDay } from "../html/byline.ts";
import { checkLength, oneLine, type Block, type Content } from "../content.ts";
import { dayOfField } from "../html/dates.ts";
import { MAX_PDF_PAGES } from "../limits.ts";
import { headlineOf, linesOf, paragraphsOf } from "./pdf-layout.ts";
import { withColumnNames } from "./pdf-tables.ts";

const Info = z.object({
  Title: z.string().catch(""),
  CreationDate: z.string().catch(""),
  Language: z.string().catch(""),
  IsAcroFormPresent: z.boolean().catch(false),
});
/** A form's text box or list, filled in. */
const Field = z.object({
  fieldType: z.enum(["Tx", "Ch"]),
  fieldName: z.string(),
  alternativeText: z.string().catch(""),
  fieldValue: z.union([z.string().trim().min(1), z.array(z.string()).min(1)]),
  hidden: z.literal(false),
});
/** Room for a scanner's name and a page number. */
const MAX_STAMP_CHARS = 60;
const MAX_PAGES_NAMED = 8;
/** What programs write in place of a title. */
const NO_TITLE =
  /^(untitled|document\d*$|microsoft \w+ - |powerpoint|about:blank|slide \d)|\.(docx?|pdf|indd|dvi|tex|qxd|html?|pptx?|xlsx?)$/i;

const PDFJS = dirname(createRequire(import.meta.url).resolve("pdfjs-dist/package.json"));
const OPTIONS = {
  // Many Chinese, Japanese and Korean files name a standard character map and do not carry it.
  cMapUrl: `${PDFJS}/cmaps/`,
  standardFontDataUrl: `${PDFJS}/standard_fonts/`,
  // Otherwise warnings go to stdout, which belongs to results.
  verbosity: 0,
};

export async function readPdf(bytes: Uint8Array): Promise<Content> {
  const pdf = await getDocumentProxy(new Uint8Array(bytes), OPTIONS).catch((cause: unknown) => {
    if (!(cause instanceof Error && cause.name === "PasswordException")) throw cause;
    throw new FootnoteError("invalid", "a PDF locked with a password: save a copy without it");
  });
  try {
    if (pdf.numPages > MAX_PDF_PAGES) {
      const message = `${counted(pdf.numPages, "page")}, over the limit of ${MAX_PDF_PAGES}: send the part that matters`;
      throw new FootnoteError("invalid", message);
    }
    const info = Info.parse((await pdf.getMetadata()).info);
    const parts: Block[] = [];
    let headline: string | undefined;
    let chars = 0;
    for (let number = 1; number <= pdf.numPages; number++) {
      const page = await pdf.getPage(number);
      const lines = linesOf((await page.getTextContent()).items.filter((item) => "str" in item));
      const fields = info.IsAcroFormPresent ? filledFields(await page.getAnnotations()) : [];
      page.cleanup();
      if (number === 1) headline = headlineOf(lines);
      const text = [paragraphsOf(withColumnNames(lines)), ...fields].join("\n");
      checkLength((chars += text.length));
      parts.push({ text, locator: `page ${number}` });
    }
    const wordless = wordlessPages(parts);
    if (wordless.length === parts.length) {
      throw new FootnoteError("unusable", "a scanned PDF, or one whose text cannot be extracted: run OCR on it first");
    }
    return {
      blocks: parts,
      unread: wordless.length > 0 ? `no text on ${listPages(wordless)}; run OCR on any that is a scan` : undefined,
      title: info.Title.trim() && !NO_TITLE.test(info.Title) ? info.Title : headline,
      // The file may have been made long after the day that its first page gives.
      published: datelineDay(parts[0]?.text ?? "", info.Language) ?? dayOfField(info.CreationDate.replace(/^D:/, "")),
    };
  } finally {
    await pdf.loadingTask.destroy();
  }
}

/** What is typed into a form is kept apart from the page's text. */
function filledFields(annotations: readonly unknown[]): string[] {
  return annotations
    .flatMap((annotation) => Field.safeParse(annotation).data ?? [])
    .map((field) => oneLine(`${field.alternativeText || field.fieldName}: ${[field.fieldValue].flat().join(", ")}`));
}

/**
 * The numbers of the pages that hold nothing, or only a page number or a stamp that recurs, such as "Scanned with …".
 * A blank page is among them: to tell it from a scan, every picture would have to be decoded.
 */
function wordlessPages(pages: readonly Block[]): number[] {
  const words = pages.map(({ text }) => (text.trim().length > MAX_STAMP_CHARS ? null : text.replace(/\P{L}/gu, "")));
  return words.flatMap((each, index) =>
    each === "" || (each !== null && words.indexOf(each) !== words.lastIndexOf(each)) ? index + 1 : [],
  );
}

function listPages(numbers: readonly number[]): string {
  const named = `${numbers.length === 1 ? "page" : "pages"} ${numbers.slice(0, MAX_PAGES_NAMED).join(", ")}`;
  return numbers.length > MAX_PAGES_NAMED ? `${named} and ${numbers.length - MAX_PAGES_NAMED} more` : named;
}
