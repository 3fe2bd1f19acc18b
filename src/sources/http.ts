import { FootnoteError } from "../support/errors.ts";
import { VERSION } from "../support/package.ts";
import { overLimit } from "./readers/limits.ts";

/** Wikipedia and the SEC ask for a name, a version and a way to reach whoever runs the client. */
export function userAgent(contact?: string): string {
  return `Footnote/${VERSION} (${contact ? `${contact}; ` : ""}self-hosted research bot; reads pages for a person who asked)`;
}

/** Counts bytes after decompression, and stops the download as soon as there are too many. */
export async function readBody(body: AsyncIterable<Uint8Array> | null, maxBytes: number): Promise<Uint8Array> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of body ?? []) {
    size += chunk.length;
    if (size > maxBytes) throw tooLarge(maxBytes);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

export function tooLarge(maxBytes: number): FootnoteError {
  return new FootnoteError("refused", overLimit(maxBytes));
}
