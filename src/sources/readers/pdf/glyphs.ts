import { turned, type Extent, type Turn } from "./geometry.ts";
import { floatAt, matrixAt, stringFrom, type Pdf } from "./pdfium.ts";

/** What the glyphs of one drawing command share. */
export interface Style {
  /** The baseline. */
  y: number;
  size: number;
  bold: boolean;
  turn: Turn;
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
const FIRST_CJK = 0x2e80;
const BOLD_FONT = /bold|black|heavy|demi|[-,]bd|(cm|sf)bx/i;
/** Ligatures, Arabic's joined forms, and radicals: a font shares one glyph between 人 and ⼈, which no search finds. */
const VARIANT_FORM = /[\u2F00-\u2FDF\uFB00-\uFDFF\uFE70-\uFEFC]/;

/** The glyphs within a page's edges, in the file's order. */
export function glyphsOf(pdf: Pdf, page: number): Glyph[] {
  const { api, out } = pdf;
  api.FPDF_GetPageBoundingBox(page, out);
  const [pageLeft, pageTop, pageRight, pageBottom] = matrixAt(pdf);
  const text = api.FPDFText_LoadPage(page);
  const boldFonts = new Map<number, boolean>();
  const glyphs: Glyph[] = [];
  let drawn: { object: number; style: Style } | undefined;
  let space: Glyph["space"];
  for (let index = 0, count = api.FPDFText_CountChars(text); index < count; index++) {
    const code = api.FPDFText_GetUnicode(text, index);
    const character = characterOf(code);
    if (!character) {
      if (space !== "written") space = api.FPDFText_IsGenerated(text, index) === 1 ? "guessed" : "written";
      continue;
    }
    const object = api.FPDFText_GetTextObject(text, index);
    if (object !== drawn?.object) drawn = { object, style: styleAt(pdf, { text, index, code, object }, boldFonts) };
    api.FPDFText_GetLooseCharBox(text, index, out);
    const [x0, y1, x1, y0] = [floatAt(pdf, 0), floatAt(pdf, 1), floatAt(pdf, 2), floatAt(pdf, 3)];
    if (x1 < pageLeft || x0 > pageRight || y1 < pageBottom || y0 > pageTop) continue;
    const { left, right } = turned(drawn.style.turn, x0, y0, x1, y1);
    glyphs.push({ text: character, left, right, style: drawn.style, space });
    space = undefined;
  }
  api.FPDFText_ClosePage(text);
  return glyphs;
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

function styleAt(pdf: Pdf, place: Place, boldFonts: Map<number, boolean>): Style {
  const { api, out } = pdf;
  const { text, index, object } = place;
  api.FPDFText_GetMatrix(text, index, out);
  const [a, b, c, d] = matrixAt(pdf);
  const points = api.FPDFText_GetFontSize(text, index);
  const size = Math.abs((points * (a * d - b * c)) / Math.hypot(a, b)) || 1;
  const [x, y] = originOf(pdf, text, index);
  const turn = runsDown(pdf, place, [x, y], size) ? 3 : turnOf(a * points, b * points);
  const font = api.FPDFTextObj_GetFont(object);
  const bold = boldFonts.get(font) ?? isBold(pdf, font);
  boldFonts.set(font, bold);
  return {
    y: turned(turn, x, y, x, y).top,
    size,
    bold: bold || api.FPDFTextObj_GetTextRenderMode(object) === FILLED_AND_STROKED,
    turn,
  };
}

function originOf({ api, out }: Pdf, text: number, index: number): [number, number] {
  api.FPDFText_GetCharOrigin(text, index, out, out + 8);
  return [api.pdfium.HEAPF64[out / 8] ?? 0, api.pdfium.HEAPF64[out / 8 + 1] ?? 0];
}

function turnOf(x: number, y: number): Turn {
  if (Math.abs(x) >= Math.abs(y)) return x >= 0 ? 0 : 2;
  return y > 0 ? 1 : 3;
}

/** Whether Chinese or Japanese is set in columns, where each upright glyph stands under the last. */
function runsDown(pdf: Pdf, { text, index, code, object }: Place, [x, y]: [number, number], size: number): boolean {
  if (code < FIRST_CJK || pdf.api.FPDFText_GetTextObject(text, index + 1) !== object) return false;
  const [nextX, nextY] = originOf(pdf, text, index + 1);
  return y - nextY > size / 2 && Math.abs(nextX - x) < size / 2;
}

/** By its name, since PDFium guesses the weight from the stems' width and takes many a regular font for bold. */
function isBold(pdf: Pdf, font: number): boolean {
  const name = stringFrom(pdf, (buffer, bytes) => pdf.api.FPDFFont_GetBaseFontName(font, buffer, bytes), "latin1");
  return BOLD_FONT.test(name);
}
