import type { Document } from "../../evidence/document.ts";
import { FootnoteError } from "../../support/errors.ts";
import { counted } from "../../support/text.ts";
import { MAX_TEXT_CHARS } from "./limits.ts";

export interface ParseInput {
  bytes: Uint8Array;
  /** A web address, or `file:` and a name. */
  url: string;
  contentType: string | null;
}

export type Part = Document["parts"][number];
export type Link = Document["links"][number];

/** What the reader of one format finds. `readDocument` tidies it and fills the gaps. */
export interface Content {
  parts: Part[];
  title?: string | null;
  published?: string | null;
  /** As written: they may be relative to `baseUrl`, which is the input's own address unless given. */
  links?: Link[];
  baseUrl?: string;
  unread?: Document["unread"];
}

/** A paragraph, a list item, a table or a heading. */
export interface Block {
  text: string;
  heading?: boolean;
}

/** A part for each heading, which names it. Headings with nothing between them stay together. */
export function sections(blocks: readonly Block[]): Part[] {
  const parts: Part[] = [];
  let afterHeading = false;
  for (const { text, heading = false } of blocks) {
    if (!text.trim()) continue;
    const last = parts.at(-1);
    if (!last || (heading && !afterHeading)) {
      parts.push({ text, locator: heading ? text : null });
    } else {
      last.text += `\n${text}`;
      if (heading) last.locator = text;
    }
    afterHeading = heading;
  }
  return parts;
}

export function oneLine(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}

/** With one space in place of the gap between their columns, 12 and 300 would read as 12 300. */
export function partFigures(line: string): string {
  return line.replace(/(?<=\d)(?: ?\t| {2})[ \t]*(?=\d)/g, " | ");
}

/** Without its empty box, "Contract signed" would be quoted as done. */
export function checkbox(checked: boolean): string {
  return checked ? "☒" : "☐";
}

/** Readers whose output can far outgrow their input call this as they go. */
export function checkLength(chars: number): void {
  if (chars <= MAX_TEXT_CHARS) return;
  const limit = counted(MAX_TEXT_CHARS, "character");
  throw new FootnoteError("invalid", `more text than the limit of ${limit}: split it into smaller files`);
}
