import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { init, type WrappedPdfiumModule } from "@embedpdf/pdfium";
import { FootnoteError } from "../../../support/errors.ts";

/** An open PDF, in an instance of PDFium that nothing else uses and that is collected with it. */
export interface Pdf {
  api: WrappedPdfiumModule;
  document: number;
  /** The address of a few bytes in which a call can leave its result. */
  out: number;
}

/** `[a, b, c, d, e, f]`, as in PDF. */
export type Matrix = [number, number, number, number, number, number];

const PASSWORD_ERROR = 4;
const OUT_BYTES = 64;
/** Made for each letter or shape, with numbers alone. The package's wrappers would add a quarter to the time. */
const FREQUENT_CALL = /^FPDF(Text|TextObj|Page|PageObj|FormObj|Path|PathSegment)_(Get|Count|Is)/;

let compiled: Promise<WebAssembly.Module> | undefined;

/** Each file gets a new instance, because a damaged one may leave PDFium's memory in any state. */
export async function openPdf(bytes: Uint8Array): Promise<Pdf> {
  compiled ??= readFile(createRequire(import.meta.url).resolve("@embedpdf/pdfium/pdfium.wasm")).then((code) =>
    WebAssembly.compile(code),
  );
  const module = await compiled;
  let direct: [string, unknown][] = [];
  const api = await init({
    instantiateWasm(imports, receive) {
      const instance = new WebAssembly.Instance(module, imports);
      direct = Object.entries(instance.exports).filter(([name]) => FREQUENT_CALL.test(name));
      // The loader expects to be called back after this function has returned.
      queueMicrotask(() => receive(instance));
      return {};
    },
    // Stdout belongs to results.
    print: () => undefined,
  });
  Object.assign(api, Object.fromEntries(direct));
  api.PDFiumExt_Init();
  const address = api.pdfium.wasmExports.malloc(bytes.length);
  api.pdfium.HEAPU8.set(bytes, address);
  const document = api.FPDF_LoadMemDocument(address, bytes.length, "");
  if (document) return { api, document, out: api.pdfium.wasmExports.malloc(OUT_BYTES) };
  const code = api.FPDF_GetLastError();
  if (code === PASSWORD_ERROR)
    throw new FootnoteError("invalid", "a PDF locked with a password: save a copy without it");
  throw new Error(`PDFium could not open the file (error ${code})`);
}

/** The float at `index` of what the last call left at `out`. */
export function floatAt({ api, out }: Pdf, index: number): number {
  return api.pdfium.HEAPF32[out / 4 + index] ?? 0;
}

export function matrixAt(pdf: Pdf): Matrix {
  return [floatAt(pdf, 0), floatAt(pdf, 1), floatAt(pdf, 2), floatAt(pdf, 3), floatAt(pdf, 4), floatAt(pdf, 5)];
}

/** PDFium's way of returning text: one call gives the length in bytes, and a second fills a buffer. */
export function stringFrom(
  { api: { pdfium } }: Pdf,
  call: (buffer: number, bytes: number) => number,
  encoding: "utf16le" | "latin1" = "utf16le",
): string {
  const bytes = call(0, 0);
  const buffer = pdfium.wasmExports.malloc(bytes);
  call(buffer, bytes);
  const text = Buffer.from(pdfium.HEAPU8.buffer, buffer, bytes).toString(encoding);
  pdfium.wasmExports.free(buffer);
  return text.replaceAll("\0", "");
}
