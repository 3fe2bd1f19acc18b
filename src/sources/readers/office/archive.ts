import { posix } from "node:path";
import { Parser } from "htmlparser2";
import { fromBufferPromise, type Entry } from "yauzl";
import { FootnoteError } from "../../../support/errors.ts";
import { counted } from "../../../support/text.ts";
import { MAX_ARCHIVE_ENTRIES, MAX_UNPACKED_BYTES, MAX_WORKBOOK_BYTES, overLimit } from "../limits.ts";

/** A large sheet is decoded in pieces, so that it is never in memory twice. */
const CHUNK_BYTES = 64 * 1024;

/** The XML files of a DOCX, XLSX or PPTX, by path. */
export type Archive = Map<string, Uint8Array>;

export async function unpack(bytes: Uint8Array): Promise<Archive> {
  // With this check, an entry fails as soon as it outgrows its declared size, so a false size gains nothing.
  const zip = await fromBufferPromise(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length), {
    validateEntrySizes: true,
  });
  if (zip.entryCount > MAX_ARCHIVE_ENTRIES) {
    throw new FootnoteError("invalid", `holds more than the limit of ${counted(MAX_ARCHIVE_ENTRIES, "packed file")}`);
  }
  const entries: Entry[] = [];
  for await (const entry of zip.eachEntry()) if (/\.(xml|rels)$/i.test(entry.fileName)) entries.push(entry);
  const names = entries.map(({ fileName }) => fileName);
  const limit = kindOf(names) === "xlsx" ? MAX_WORKBOOK_BYTES : MAX_UNPACKED_BYTES;
  if (entries.reduce((sum, entry) => sum + entry.uncompressedSize, 0) > limit) {
    throw new FootnoteError("invalid", `${overLimit(limit)} when unpacked: split it into smaller files`);
  }
  const archive: Archive = new Map();
  for (const entry of entries) {
    const xml = Buffer.alloc(entry.uncompressedSize);
    let filled = 0;
    for await (const chunk of await zip.openReadStreamPromise(entry)) filled += (chunk as Buffer).copy(xml, filled);
    archive.set(entry.fileName, xml);
  }
  return archive;
}

/** The three formats are ZIP archives, told apart by what they hold. */
export function kindOf(paths: readonly string[]): "docx" | "xlsx" | "pptx" | undefined {
  if (paths.some((path) => path.startsWith("word/"))) return "docx";
  if (paths.includes("xl/workbook.xml")) return "xlsx";
  return paths.includes("ppt/presentation.xml") ? "pptx" : undefined;
}

/** The paths of the files that one refers to, by the reference's id and by its type, such as `styles`. */
export function relatedPaths(archive: Archive, path: string): Map<string | undefined, string> {
  const { dir, base } = posix.parse(path);
  const paths = new Map<string | undefined, string>();
  scanXml(archive.get(`${dir}/_rels/${base}.rels`), {
    Relationship({ attributes: { Id, Type = "", Target = "" } }) {
      const target = posix.resolve(`/${dir}`, Target).slice(1);
      paths.set(Id, target).set(posix.basename(Type), target);
    },
  });
  return paths;
}

/** The id in an element's reference to another file, whatever its prefix. */
export function referenceOf(attributes: XmlElement["attributes"], name = "id"): string | undefined {
  return Object.entries(attributes).find(([key]) => key.endsWith(`:${name}`))?.[1];
}

/** The nearest element of that name around this one. */
export function ancestorOf({ parent }: XmlElement, name: string): XmlElement | undefined {
  return parent && (parent.name === name ? parent : ancestorOf(parent, name));
}

export interface XmlElement {
  /** Its own text, without its children's. */
  text: string;
  attributes: Partial<Record<string, string>>;
  name: string;
  parent: XmlElement | undefined;
}

/** Calls the handler of each element's name, without its prefix, as the element ends. No tree is kept. */
export function scanXml(xml: Uint8Array | undefined, handlers: Record<string, (element: XmlElement) => void>): void {
  const handlerOf = new Map(Object.entries(handlers));
  let open: XmlElement | undefined;
  const parser = new Parser(
    {
      onopentag(name, attributes) {
        open = { name: name.slice(name.indexOf(":") + 1), attributes, text: "", parent: open };
      },
      ontext(text) {
        if (open) open.text += text;
      },
      onclosetag() {
        if (open) handlerOf.get(open.name)?.(open);
        open = open?.parent;
      },
    },
    { xmlMode: true },
  );
  const decoder = new TextDecoder();
  for (let start = 0; xml && start < xml.length; start += CHUNK_BYTES) {
    parser.write(decoder.decode(xml.subarray(start, start + CHUNK_BYTES), { stream: true }));
  }
  parser.end();
}
