/// <reference lib="es2024.string" />
import type { Document } from "../../evidence/document.ts";
import { withoutInvisible } from "../../support/characters.ts";
import { clip } from "../../support/text.ts";
import { checkLength, type Block, type TableHead } from "./content.ts";

const MAX_LOCATOR_CHARS = 100;

type Body = Pick<Document, "parts" | "headings" | "tables">;

/** Joins neighbouring blocks that share a locator into one part, and notes the lines of the headings and tables. */
export function assemble(blocks: readonly Block[]): Body {
  const parts: Document["parts"] = [];
  const headings: NonNullable<Document["headings"]> = [];
  const tables = new Map<TableHead, NonNullable<Document["tables"]>[number]>();
  let [line, chars] = [0, 0];
  for (const block of blocks) {
    const text = tidy(block.text);
    if (!text) continue;
    checkLength((chars += text.length));
    const locator = label(block.locator, MAX_LOCATOR_CHARS) || null;
    const last = parts.at(-1);
    if (last?.locator === locator) last.text += `\n${text}`;
    else parts.push({ text, locator });

    const end = line + text.split("\n").length;
    if (block.heading) headings.push({ line, level: block.heading });
    if (block.table) {
      const table = tables.get(block.table) ?? { ...tidyHead(block.table), rows: [] };
      tables.set(block.table, table);
      const run = table.rows.at(-1);
      if (run?.end === line) run.end = end;
      else table.rows.push({ start: line, end });
    }
    line = end;
  }
  return { parts, ...(headings.length > 0 && { headings }), ...(tables.size > 0 && { tables: [...tables.values()] }) };
}

function tidyHead({ title, units, columns }: TableHead): TableHead {
  return { title: title && tidy(title), units: units && tidy(units), columns: columns.map(tidy) };
}

function tidy(text: string): string {
  return withoutInvisible(text.toWellFormed()).normalize("NFC").trim();
}

export function label(text: string | null | undefined, maxChars: number): string {
  return clip(tidy(text ?? ""), maxChars);
}
