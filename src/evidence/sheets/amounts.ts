export interface Amount {
  value: number;
  /** The sign or code that stands with it, such as "€" or "%". */
  unit: string;
}

const AMOUNT =
  /^(?<open>\()?(?<minus>[-−–])?\s*(?<before>\p{Sc}|[A-Z]{1,3}\p{Sc}|[A-Z]{3} )?\s*(?<lateMinus>[-−])?(?<digits>\d[\d.,'\s]*|[.,]\d+)\)?\s*(?<after>\p{Sc}|%|\p{L}{1,4})?\)?$/u;
/** A comma that cannot be grouping thousands, or a dot that must be. */
const DECIMAL_COMMA = /,(\d{1,2}|\d{4,})(?![\d,.])|\.\d{3}[,.]\d|^\D*0,\d/;

/** Whether a cell shows that its column writes decimals with a comma. One cell such as "1,200" cannot tell. */
export function showsDecimalComma(cell: string): boolean {
  return AMOUNT.test(cell) && DECIMAL_COMMA.test(cell);
}

/** Null for a cell that is not one number, such as a date, a range or a word. */
export function amountOf(cell: string, decimalComma: boolean): Amount | null {
  const { open, minus, lateMinus, before = "", digits, after = "" } = AMOUNT.exec(cell.trim())?.groups ?? {};
  if (!digits) return null;
  const [whole = "", fraction = "0", ...rest] = digits.trim().split(decimalComma ? "," : ".");
  const isGrouped = /^\d*$|^\d{1,3}([.,'\s]\d{2,3})*[.,'\s]\d{3}$/.test(whole);
  if (!isGrouped || rest.length > 0 || /\D/.test(fraction)) return null;
  const value = Number(`${whole.replace(/\D/g, "")}.${fraction}`);
  return { value: open || minus || lateMinus ? -value : value, unit: `${before}${after}`.trim() };
}
