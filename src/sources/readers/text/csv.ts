import { parse, type Options } from "csv-parse/sync";
import { FootnoteError } from "../../../support/errors.ts";
import { checkLength, type Content } from "../content.ts";
import { sheetBlocks } from "../tables/sheet.ts";

/** The comma is last because it also occurs inside values, as in 1,5: any other separator that fits as well wins. */
const SEPARATORS = ["\t", ";", "|", ","];
const SAMPLE_ROWS = 50;
const SAMPLE_CHARS = 1000;
const AS_PEOPLE_SAVE: Options = {
  relax_column_count: true,
  relax_quotes: true,
  record_delimiter: ["\r\n", "\n", "\r"],
};

export function readCsv(source: string): Content {
  checkLength(source.length);
  // Excel takes a first line of `sep=;` as an instruction, and does not show it as a row.
  const hint = /^"?sep=(.)"?(\r\n|\n|\r)/i.exec(source);
  const text = source.slice(hint?.[0].length);
  const records = parseRecords(text, hint?.[1] ?? separatorOf(text));
  return {
    blocks: sheetBlocks(
      null,
      records.map((cells, index) => ({ number: index + 1, cells })),
    ),
  };
}

function parseRecords(text: string, delimiter: string): string[][] {
  try {
    return parse(text, { ...AS_PEOPLE_SAVE, delimiter });
  } catch (cause) {
    const row = cause instanceof Error && "records" in cause ? Number(cause.records) + 1 : 1;
    throw new FootnoteError("invalid", `a quotation mark in row ${row} is never closed: close or remove it`, { cause });
  }
}

/** The separator that splits the most rows into one and the same number of cells. */
function separatorOf(text: string): string {
  // One column has no separator, and its commas belong to its figures.
  if (/^[^,\r\n]+([\r\n]+-?[\d.]+(,\d+)*)+\s*$/.test(text.slice(0, SAMPLE_CHARS).replace(/,$/, ""))) return ";";
  const fits = SEPARATORS.map((delimiter) => {
    const sample = { delimiter, to: SAMPLE_ROWS, skip_empty_lines: true, skip_records_with_error: true };
    const widths = parse(text, { ...AS_PEOPLE_SAVE, ...sample }).map((cells) => cells.length);
    return Math.max(0, ...widths.map((width) => widths.filter((other) => other === width && width > 1).length));
  });
  return SEPARATORS[fits.indexOf(Math.max(...fits))] ?? ",";
}
