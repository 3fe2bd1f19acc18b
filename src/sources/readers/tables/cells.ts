/** "in thousands of dollars", "in € millions", "$000s", "in TEUR". */
const SCALE =
  /\bin (?:\p{Sc} ?|[A-Z]{3} )?(?:thousands|millions|billions|tsd\.|mio\.|teur)(?: of (?:US |U\.S\. )?\p{L}+| \p{Sc}| euro?)?|\p{Sc}'?000s?\b|(?<=^\()(?:thousands|millions|billions)(?=[,)]| of )/iu;
/** "$1.2bn", "2.1x", "48 mg". */
const WITH_UNIT = /^[\p{Sc}(<>~+−-]*\d[\d.,]* ?(?:[kmbx×]|bn|mn|million|billion|[mk]?g|[kcm]?m|[kMGT](?:B|Wh?))\)?$/u;
const NO_VALUE =
  /^(n[./]?a\.?|n\.?[dm]\.?|null|nil|none|nan|tb[acd]|unknown|pending|closed|missing|not \p{L}+|#.*|[^\p{L}\p{N}]+)$/iu;
const PERIOD = /^\d+([-–/]\d+){1,2}$|^\d\d?\.\d\d?\.\d{4}$/;
/** The mark of a note, after a figure or a year. */
const NOTE_MARK = /(?<=\d) ?(\^\S+|\[\w{1,3}\]|\([a-z\d]\)|[*†‡]+)$/;

/** An amount, a share or a date, as opposed to a name. A year could be either, and counts as a name. */
export function isFigure(cell: string): boolean {
  if (!/\d/.test(cell)) return false;
  const bare = cell.replace(NOTE_MARK, "");
  return (/^([A-Z]{3} |[A-Z]{1,2}\$)?\P{L}+([A-Z]{3})?$/u.test(bare) || WITH_UNIT.test(bare)) && !isYear(bare);
}

export function isYear(cell: string): boolean {
  return /^(19|20)\d\d$/.test(cell.replace(NOTE_MARK, ""));
}

/** What stands in a cell in place of a value. */
export function isNoValue(cell: string): boolean {
  return NO_VALUE.test(cell);
}

/** A currency sign or a bracket that filings set in a cell of its own, before its figure. */
export function isOpeningSign(cell: string): boolean {
  return /^(?:[A-Z]{0,2}\p{Sc} ?\(?|\()$/u.test(cell);
}

export function isClosingSign(cell: string): boolean {
  return /^(?:\) ?%?|% ?\)?)$/.test(cell);
}

/** A header holds names, or a series of dates or ranges, or numbers its months or weeks from 1. */
export function looksLikeHeader(cells: readonly string[]): boolean {
  const figures = cells.filter((cell) => isFigure(cell) && !SCALE.test(cell));
  const countsUp = figures.length > 3 && figures.every((cell, index) => Number(cell) === index + 1);
  return figures.length === 0 || countsUp || (figures.length > 1 && figures.every((cell) => PERIOD.test(cell)));
}

/** Whether a cell does nothing but give a scale, as "(In thousands, except per share data)" does. */
export function isScaleNote(cell: string): boolean {
  const before = cell.slice(0, SCALE.exec(cell)?.index ?? 0);
  return SCALE.test(cell) && /^\W*((all )?(amounts|figures|dollars|shares|and|[A-Z]{3})\W+)*$/i.test(before);
}

/** The scale that a title gives. With "except per share data", no row is sure to be in it. */
export function scaleOf(title: string): string | undefined {
  return /except|außer/i.test(title) ? undefined : SCALE.exec(title)?.[0];
}
