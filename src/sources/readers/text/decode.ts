import { isUtf8 } from "node:buffer";
import { stripVTControlCharacters } from "node:util";
import { decodeBuffer, getEncoding } from "encoding-sniffer";
import { FootnoteError } from "../../../support/errors.ts";
import type { ParseInput } from "../content.ts";
import type { Format } from "../file-names.ts";
import { MAX_PAGE_BYTES, overLimit } from "../limits.ts";

/** Real pages declare their charset after long scripts, far beyond the 1,024 bytes that the standard allows. */
const CHARSET_SEARCH_BYTES = 16 * 1024;
/** In other formats, a `meta` tag is only text. */
const BYTE_ORDER_MARK_BYTES = 3;
const WESTERN = "windows-1252";
/** The code pages in which Excel saves CSV, with nothing in the file to say which. */
const CODE_PAGES = [1250, 1251, 1252, 1253, 1254, 1255, 1256].map((page) => `windows-${page}`);
const EAST_ASIAN = ["gb18030", "big5", "cp932", "cp949"];
const WEB_NAMES: Partial<Record<string, string>> = { cp932: "shift_jis", cp949: "euc-kr" };
/** A few accents or pound signs fit several code pages about equally, and the Western one is by far the commonest. */
const WESTERN_ODDS = 1.5;

/** `doubt` says when the encoding is a guess. */
export async function decode(
  { bytes, contentType }: ParseInput,
  format: Format,
): Promise<{ text: string; doubt?: string }> {
  if (format !== "csv" && bytes.length > MAX_PAGE_BYTES) throw new FootnoteError("invalid", overLimit(MAX_PAGE_BYTES));
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const options = {
    transportLayerEncodingLabel: /charset="?([\w-]+)/i.exec(contentType ?? "")?.[1],
    maxBytes: format === "html" ? CHARSET_SEARCH_BYTES : BYTE_ORDER_MARK_BYTES,
    defaultEncoding: "utf-8",
  };
  const isKnown =
    isUtf8(bytes) || getEncoding(buffer, options) === getEncoding(buffer, { ...options, defaultEncoding: WESTERN });
  const guess = isKnown ? undefined : await guessCodePage(buffer);
  const text = decodeBuffer(buffer, { ...options, userEncoding: guess });
  return {
    // Saved terminal output has colour codes, and fixed-width exports pad with NUL.
    text: stripVTControlCharacters(text).replaceAll("\0", ""),
    doubt:
      guess && guess !== WESTERN
        ? `its letters were guessed to be ${guess}; if they look wrong, save it as UTF-8`
        : undefined,
  };
}

async function guessCodePage(buffer: Buffer): Promise<string> {
  const { detectAll } = await import("jschardet");
  // Only the words beyond ASCII tell anything, and an export may have its first far down.
  const words = buffer.toString("latin1").match(/[A-Za-z]{0,12}[\x80-\xFF][@-\xFF]*/g) ?? [];
  const sample = [...new Set(words)].join(" ");
  // "°C" and "µm" are Chinese characters too, but real text has two such bytes in a row.
  const detectEncodings = /[\x80-\xFF]{2}|(\x83.){2}/.test(sample) ? [...CODE_PAGES, ...EAST_ASIAN] : CODE_PAGES;
  const guesses = detectAll(Buffer.from(sample, "latin1"), { detectEncodings, minimumThreshold: 0 }).map(
    ({ encoding, confidence }) => {
      const name = encoding?.toLowerCase() ?? WESTERN;
      return { name: WEB_NAMES[name] ?? name, odds: name === WESTERN ? confidence * WESTERN_ODDS : confidence };
    },
  );
  return guesses.toSorted((a, b) => b.odds - a.odds)[0]?.name ?? WESTERN;
}
