import { readDocument } from "../../src/sources/readers/read-document.ts";

/** Reads a file by its name, or a page by its address, on the test's own thread. */
export const read = (name: string, data: string | Uint8Array) =>
  readDocument({ bytes: Buffer.from(data), url: name.includes("//") ? name : `file:${name}`, contentType: null });

export const readLines = async (name: string, data: string | Uint8Array) =>
  (await read(name, data)).parts.flatMap(({ text }) => text.split("\n"));
