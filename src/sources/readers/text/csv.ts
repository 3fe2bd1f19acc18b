import { parse, type Options } from "csv-parse/sync";
import { FootnoteError } from "../../../support/errors.ts";
import { checkLength, type Content } from "../content.ts";
import { looksLikeHeader } from "../tables/cells.ts";
import { checkRowCount, sheetBlocks, type SheetRow } from "../tables/sheet.ts";

/** The comma is last because it also occurs inside values, as in 1,5: any other separator that fits as well wins. */
const SEPARATORS = ["\t", ";", "|", ","];
const MAX_SHEET_ROWS = 2 ** 20;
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
  // Excel saves every row that was ever formatted, as a line of separators.
  let end = source.length;
  while (end > 0 && ",;\t\r\n".includes(source.charAt(end - 1))) end -= 1;
  const lineEnd = source.slice(end).search(/[\r\n]/);
  const text = source.slice(hint?.[0].length, lineEnd < 0 ? undefined : end + lineEnd);
  return { blocks: sheetBlocks(null, markSplitRows(parseRows(text, hint?.[1] ?? separatorOf(text)))) };
}

function parseRows(text: string, delimiter: string): SheetRow[] {
  const rows: SheetRow[] = [];
  let number = 0;
  const keep = (cells: string[]): null => {
    number += 1;
    // Empty rows take time too, so they count once there are more than a spreadsheet can have.
    if (number > MAX_SHEET_ROWS) checkRowCount(number);
    if (cells.some((cell) => cell.trim()))
      checkRowCount(rows.push({ number, cells: cells.map((cell) => cell.trim()) }));
    return null;
  };
  try {
    parse(text, { ...AS_PEOPLE_SAVE, delimiter, on_record: keep });
    return rows;
  } catch (cause) {
    if (cause instanceof FootnoteError) throw cause;
    const message = `a quotation mark in row ${number + 1} is never closed: close or remove it`;
    throw new FootnoteError("invalid", message, { cause });
  }
}

/** A row that is longer than its header may have a separator in a value, such as 1,200 without quotes. */
function markSplitRows(rows: SheetRow[]): SheetRow[] {
  let width = Infinity;
  for (const [index, row] of rows.entries()) {
    const follows = rows[index - 1]?.number === row.number - 1;
    if (looksLikeHeader(row.cells) || !follows) width = Math.max(row.cells.length, follows ? width : 0);
    else if (width > 1 && row.cells.slice(width).some(Boolean)) row.doubt = true;
  }
  return rows;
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
