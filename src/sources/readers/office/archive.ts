import { buffer } from "node:stream/consumers";
import { Parser } from "htmlparser2";
import { fromBufferPromise } from "yauzl";
import { FootnoteError } from "../../../support/errors.ts";
import { counted } from "../../../support/text.ts";
import { MAX_ARCHIVE_ENTRIES, MAX_UNPACKED_BYTES, overLimit } from "../limits.ts";

/** The XML files of a DOCX or XLSX, by path. */
export type Archive = Map<string, Uint8Array>;

export async function unpack(bytes: Uint8Array): Promise<Archive> {
  // With this check, an entry fails as soon as it outgrows its declared size, so a false size gains nothing.
  const zip = await fromBufferPromise(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length), {
    validateEntrySizes: true,
  });
  if (zip.entryCount > MAX_ARCHIVE_ENTRIES) {
    throw new FootnoteError("invalid", `holds more than the limit of ${counted(MAX_ARCHIVE_ENTRIES, "packed file")}`);
  }
  const archive: Archive = new Map();
  let unpackedBytes = 0;
  for await (const entry of zip.eachEntry()) {
    if (!/\.(xml|rels)$/i.test(entry.fileName)) continue;
    unpackedBytes += entry.uncompressedSize;
    if (unpackedBytes > MAX_UNPACKED_BYTES) {
      throw new FootnoteError("invalid", `${overLimit(MAX_UNPACKED_BYTES)} when unpacked: split it into smaller files`);
    }
    archive.set(entry.fileName, await buffer(await zip.openReadStreamPromise(entry)));
  }
  return archive;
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
  new Parser(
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
  ).end(new TextDecoder().decode(xml));
}
