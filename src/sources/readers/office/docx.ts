import { strFromU8, strToU8, zipSync } from "fflate";
import mammoth from "mammoth";
import { scanXml, type Archive } from "./archive.ts";
import { datelineDay } from "../html/byline.ts";
import { checkbox, openingOf, partFigures, underHeadings, type Block, type Content } from "../content.ts";
import { blocksOf, linksOf } from "../html/dom.ts";
import { parsePage } from "../html/page.ts";
import { withNumbers } from "./word-numbering.ts";
import { simplifyWordXml } from "./word-xml.ts";

const TEXT_FILE = /^word\/(document\d*|footnotes|endnotes)\.xml$/;
const STYLES = [
  "p[style-name='Title'] => h1.title:fresh",
  // In a table of contents, a page number would read as a figure about its heading.
  "p[style-name^='toc '] => !",
  "strike => !",
];

export async function readDocx(archive: Archive): Promise<Content> {
  const { body } = parsePage(await htmlOf(archive)).document;
  const links = linksOf(body);
  const notes = takeNotes(body);
  let title = body.querySelector("h1.title")?.textContent;
  scanXml(archive.get("docProps/core.xml"), { title: ({ text }) => (title ||= text) });
  const blocks = underHeadings(blocksOf(body, { headings: "likely" }));
  // The file's own date of creation is often its template's.
  return { title, published: datelineDay(openingOf(blocks)), blocks: [...blocks, ...notes], links };
}

async function htmlOf(archive: Archive): Promise<string> {
  const prepare = (xml: Uint8Array): Uint8Array => strToU8(withNumbers(simplifyWordXml(strFromU8(xml)), archive));
  const files = [...archive].map(([path, xml]) => [path, TEXT_FILE.test(path) ? prepare(xml) : xml] as const);
  const { value } = await mammoth.convertToHtml(
    // Packed again, so that the library sees only what was measured against the limit.
    { buffer: Buffer.from(zipSync(Object.fromEntries(files), { level: 0 })) },
    {
      styleMap: STYLES,
      includeEmbeddedStyleMap: false,
      convertImage: mammoth.images.imgElement(() => Promise.resolve({ src: "" })),
    },
  );
  return partFigures(value).replace(/<input type="checkbox"[^>]*>/g, (tag) => checkbox(tag.includes("checked")));
}

/** Footnotes and endnotes come as a list at the end, where they would be cited under the last heading. */
function takeNotes(body: Element): Block[] {
  for (const arrow of body.querySelectorAll("a[href^='#footnote-ref'], a[href^='#endnote-ref']")) arrow.remove();
  return [...body.querySelectorAll("li[id^='footnote-'], li[id^='endnote-']")].map((note, index) => {
    note.remove();
    const lines = blocksOf(note).map((block) => block.text);
    return { text: lines.join("\n"), locator: `note ${index + 1}` };
  });
}
