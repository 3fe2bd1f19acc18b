import { format, getFormatDateInfo, isDateFormat } from "numfmt";

/** The formats that a workbook names by number alone, from ECMA-376 part 1, 18.8.30. Negative amounts get a minus. */
const BUILT_IN: [ids: number[], pattern: string][] = [
  [[1], "0"],
  [[2], "0.00"],
  [[3, 5, 6, 37, 38, 41, 42], "#,##0"],
  [[4, 7, 8, 39, 40, 43, 44], "#,##0.00"],
  [[9], "0%"],
  [[10], "0.00%"],
  [[14, 15, 16, 27, 28, 29, 30, 31, 36, 50, 51, 54, 57, 58], "yyyy-mm-dd"],
  [[17], "mmm yyyy"],
  [[18, 20, 32], "hh:mm"],
  [[19, 21, 33], "hh:mm:ss"],
  [[22], "yyyy-mm-dd hh:mm"],
  [[45, 47], "mm:ss"],
  [[46], "[h]:mm:ss"],
];
/** Spreadsheets compute with 15 digits; what a file holds beyond them is noise, as in 0.30000000000000004. */
const PRECISION = 15;
const DAYS_FROM_1900_TO_1904 = 1462;

export type CellFormat = (value: number) => string;

export function builtInPattern(id: string): string | undefined {
  return BUILT_IN.find(([ids]) => ids.includes(Number(id)))?.[1];
}

/**
 * Shows a number as its cell does, since 0.125 would never support a sentence that says 12.5%. Days become
 * `YYYY-MM-DD`, which cannot be misread.
 */
export function cellFormat(pattern: string | undefined, countsFrom1904: boolean): CellFormat {
  const plain: CellFormat = (value) => String(Number(value.toPrecision(PRECISION)));
  if (!pattern || /^(general|@)$/i.test(pattern)) return plain;
  const options = { throws: false, invalid: "", overflow: "" };
  if (!isDateFormat(pattern)) return (value) => signed(format(pattern, value, options).trim(), value) || plain(value);

  const { year, day, hours } = getFormatDateInfo(pattern);
  const shown = day ? `yyyy-mm-dd${hours ? " hh:mm" : ""}` : year ? pattern.replace(/y+/gi, "yyyy") : pattern;
  const offset = countsFrom1904 && (day || year) ? DAYS_FROM_1900_TO_1904 : 0;
  return (value) => format(shown, value + offset, options).replace(/ 00:00$/, "") || plain(value);
}

/** Some formats mark a loss by its colour alone. */
function signed(shown: string, value: number): string {
  return value < 0 && /[1-9]/.test(shown) && !/[-−–(▲△▼]/.test(shown) ? `-${shown}` : shown;
}
