import { turned, type Extent, type Turn } from "./geometry.ts";
import { floatAt, matrixAt, stringFrom, type Pdf } from "./pdfium.ts";

/** What the glyphs of one drawing command share. */
export interface Style {
  /** The baseline. */
  y: number;
  size: number;
  bold: boolean;
  turn: Turn;
  font: Font;
}

interface Font {
  bold: boolean;
  /** How many of its glyphs on the page name a character, and how many do not. */
  named: number;
  nameless: number;
}

export interface Glyph extends Extent {
  text: string;
  style: Style;
  /** What stands before it: a space that the file has, or one that PDFium has guessed. */
  space?: "written" | "guessed";
}

/** PDFium's mark for a hyphen at the end of a line. */
const LINE_END_HYPHEN = 2;
/** How programs embolden a font that has no bold. */
const FILLED_AND_STROKED = 2;
/** The bullets of the Symbol and Wingdings fonts, which Word gives private codes. */
const BULLETS = new Set([0xf0b7, 0xf0a7, 0xf09f]);
const LINE_SPACE = new Set([0x09, 0x0a, 0x0d]);
const GARBLED = { count: 15, share: 0.1 };
const FIRST_CJK = 0x2e80;
/** How far, as a multiple of its size, a glyph in a column may be from touching the last. Lines have more room. */
const SET_SOLID = 0.08;
const BOLD_FONT = /bold|black|heavy|demi|[-,]bd|(cm|sf)bx/i;
/** Ligatures, Arabic's joined forms, and radicals: a font shares one glyph between 人 and ⼈, which no search finds. */
const VARIANT_FORM = /[\u2F00-\u2FDF\uFB00-\uFDFF\uFE70-\uFEFC]/;

/** The glyphs within a page's edges, in the file's order. Those of a font that names no characters are left out. */
export function glyphsOf(pdf: Pdf, page: number): { glyphs: Glyph[]; isGarbled: boolean } {
  const { api, out } = pdf;
  api.FPDF_GetPageBoundingBox(page, out);
  const [pageLeft, pageTop, pageRight, pageBottom] = matrixAt(pdf);
  const text = api.FPDFText_LoadPage(page);
  const fonts = new Map<number, Font>();
  const glyphs: Glyph[] = [];
  let drawn: { object: number; style: Style } | undefined;
  let space: Glyph["space"];
  for (let index = 0, count = api.FPDFText_CountChars(text); index < count; index++) {
    const code = api.FPDFText_GetUnicode(text, index);
    const character = characterOf(code);
    if (!character) {
      const isGuessed = api.FPDFText_IsGenerated(text, index) === 1;
      if (drawn && !isGuessed && code < 0x20 && !LINE_SPACE.has(code)) drawn.style.font.nameless += 1;
      if (space !== "written") space = isGuessed ? "guessed" : "written";
      continue;
    }
    const object = api.FPDFText_GetTextObject(text, index);
    if (object !== drawn?.object) drawn = { object, style: styleAt(pdf, { text, index, code, object }, fonts) };
    api.FPDFText_GetLooseCharBox(text, index, out);
    const [x0, y1, x1, y0] = [floatAt(pdf, 0), floatAt(pdf, 1), floatAt(pdf, 2), floatAt(pdf, 3)];
    if (x1 < pageLeft || x0 > pageRight || y1 < pageBottom || y0 > pageTop) continue;
    const { left, right } = turned(drawn.style.turn, x0, y0, x1, y1);
    glyphs.push({ text: character, left, right, style: drawn.style, space });
    drawn.style.font.named += 1;
    space = undefined;
  }
  api.FPDFText_ClosePage(text);
  const isGarbled = [...fonts.values()].some(garbles);
  return { glyphs: isGarbled ? glyphs.filter(({ style }) => !garbles(style.font)) : glyphs, isGarbled };
}

/** Without a map to characters, PDFium gives the glyphs' numbers in the font, many of which are control codes. */
function garbles({ named, nameless }: Font): boolean {
  return nameless >= GARBLED.count && nameless > named * GARBLED.share;
}

/** Empty for white space, and for a glyph that names no character. */
function characterOf(code: number): string {
  if (code === LINE_END_HYPHEN) return "-";
  if (code <= 0x20 || code > 0x10ffff) return "";
  const character = String.fromCodePoint(code);
  if (code < 0x7f) return character;
  if (BULLETS.has(code)) return "•";
  return (VARIANT_FORM.test(character) ? character.normalize("NFKC") : character).trim();
}

interface Place {
  text: number;
  index: number;
  code: number;
  object: number;
}

function styleAt(pdf: Pdf, place: Place, fonts: Map<number, Font>): Style {
  const { api, out } = pdf;
  const { text, index, object } = place;
  api.FPDFText_GetMatrix(text, index, out);
  const [a, b, c, d] = matrixAt(pdf);
  const points = api.FPDFText_GetFontSize(text, index);
  const size = Math.abs((points * (a * d - b * c)) / Math.hypot(a, b)) || 1;
  const [x, y] = originOf(pdf, text, index);
  const turn = runsDown(pdf, place, [x, y], size) ? 3 : turnOf(a * points, b * points);
  const handle = api.FPDFTextObj_GetFont(object);
  const font = fonts.get(handle) ?? { bold: isBold(pdf, handle), named: 0, nameless: 0 };
  fonts.set(handle, font);
  const bold = font.bold || api.FPDFTextObj_GetTextRenderMode(object) === FILLED_AND_STROKED;
  return { y: turned(turn, x, y, x, y).top, size, bold, turn, font };
}

function originOf({ api, out }: Pdf, text: number, index: number): [number, number] {
  api.FPDFText_GetCharOrigin(text, index, out, out + 8);
  return [api.pdfium.HEAPF64[out / 8] ?? 0, api.pdfium.HEAPF64[out / 8 + 1] ?? 0];
}

function turnOf(x: number, y: number): Turn {
  if (Math.abs(x) >= Math.abs(y)) return x >= 0 ? 0 : 2;
  return y > 0 ? 1 : 3;
}

/** Whether Chinese or Japanese is set in columns, where each upright glyph stands directly under the last. */
function runsDown(pdf: Pdf, { text, index, code }: Place, [x, y]: [number, number], size: number): boolean {
  if (code < FIRST_CJK) return false;
  return [1, -1].some((step) => {
    let other = index + step;
    while (pdf.api.FPDFText_IsGenerated(text, other) === 1) other += step;
    if (pdf.api.FPDFText_GetUnicode(text, other) < FIRST_CJK) return false;
    const [otherX, otherY] = originOf(pdf, text, other);
    return Math.abs((y - otherY) * step - size) < size * SET_SOLID && Math.abs(otherX - x) < size * SET_SOLID;
  });
}

/** By its name, since PDFium guesses the weight from the stems' width and takes many a regular font for bold. */
function isBold(pdf: Pdf, font: number): boolean {
  const name = stringFrom(pdf, (buffer, bytes) => pdf.api.FPDFFont_GetBaseFontName(font, buffer, bytes), "latin1");
  return BOLD_FONT.test(name);
}
