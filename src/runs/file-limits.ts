import { MAX_FILES } from "../research/schema/request.ts";
import { MAX_FILE_BYTES, overLimit } from "../sources/readers/limits.ts";
import { FootnoteError } from "../support/errors.ts";

/** The limits on one request's files. It needs only their sizes, so chat can refuse a file before downloading it. */
export function checkFiles(files: readonly { name: string; size: number }[]): void {
  if (files.length > MAX_FILES) {
    const fix = `attach at most ${MAX_FILES} files, or put them in a folder of documents`;
    throw new FootnoteError("invalid", `That is ${files.length} files: ${fix}.`);
  }
  const large = files.find(({ size }) => size > MAX_FILE_BYTES);
  if (large)
    throw new FootnoteError("invalid", `${large.name} is ${overLimit(MAX_FILE_BYTES)}: attach the part that matters.`);
}
