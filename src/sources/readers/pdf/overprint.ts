import { middleOf, type Extent } from "./geometry.ts";
import type { Glyph } from "./glyphs.ts";

/** As a multiple of the font's size. */
const MAX_OFFSET = 0.12;

interface Band extends Extent {
  glyphs: Glyph[];
}

/** Leaves out the copies with which programs fake bold type or a shadow, where "48" would read as "4848". */
export function withoutOverprint(glyphs: readonly Glyph[]): Glyph[] {
  /** What has been drawn at each baseline, to the nearest point. */
  const bands = new Map<number, Band>();
  return glyphs.filter((glyph) => {
    const y = Math.round(glyph.style.y);
    const band = bands.get(y);
    if (isIn(band, glyph) || isIn(bands.get(y - 1), glyph) || isIn(bands.get(y + 1), glyph)) return false;
    if (band) {
      band.left = Math.min(band.left, glyph.left);
      band.right = Math.max(band.right, glyph.right);
      band.glyphs.push(glyph);
    } else {
      bands.set(y, { left: glyph.left, right: glyph.right, glyphs: [glyph] });
    }
    return true;
  });
}

function isIn(band: Band | undefined, glyph: Glyph): boolean {
  if (!band || middleOf(glyph) < band.left || middleOf(glyph) > band.right) return false;
  return band.glyphs.some((other) => isCopy(glyph, other));
}

function isCopy(glyph: Glyph, other: Glyph): boolean {
  if (glyph.text !== other.text || glyph.style.turn !== other.style.turn) return false;
  const offset = Math.abs(glyph.left - other.left);
  // The letters of a ligature, such as "ff", share one place.
  if (offset === 0 && glyph.style === other.style) return false;
  return offset < Math.min(glyph.style.size * MAX_OFFSET, (glyph.right - glyph.left) / 2);
}
