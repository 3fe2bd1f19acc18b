import type { Block } from "../content.ts";
import { isScaleNote } from "../tables/cells.ts";
import { leastBy, runsOf } from "./geometry.ts";
import type { Piece } from "./page.ts";
import { LARGER, type Paragraph } from "./paragraphs.ts";

const MAX_HEADING_CHARS = 160;
const MAX_LEVEL = 6;
const MAX_COVER_LINES = 3;
const MAX_HEADLINE_LINES = 4;
/** A line on more pages than this, and on this share of them, is a running head. */
const RUNNING = { pages: 3, share: 0.3 };
/** What programs write in place of a title. */
const PLACEHOLDER =
  /^(untitled|document\d*$|microsoft \w+ - |powerpoint|about:blank|slide \d|\(?(anonymous|unspecified)\)?$)|\.(docx?|pdf|indd|dvi|tex|qxd|html?|pptx?|xls[xm]?)$/i;

/** Each page's blocks. A short paragraph that is larger or bolder than the body is a heading, ranked by its type. */
export function withHeadings(pages: readonly (readonly Piece[])[]): Block[][] {
  const paragraphs = pages.flat().filter(isParagraph);
  const body = bodyTypeOf(paragraphs);
  const counts = new Map<string, number>();
  const candidates = paragraphs.filter((each) => standsOut(each, body));
  for (const each of candidates) counts.set(each.text, (counts.get(each.text) ?? 0) + 1);
  const maxCount = Math.max(RUNNING.pages, pages.length * RUNNING.share);
  const headings = new Set(candidates.filter((each) => (counts.get(each.text) ?? 0) <= maxCount));
  const ranks = [...new Set([...headings].map(rankOf))].sort((a, b) => b - a);
  return pages.map((pieces) =>
    pieces.map((piece) => {
      if (!isParagraph(piece)) return piece;
      const { text } = piece;
      return headings.has(piece) ? { text, heading: Math.min(MAX_LEVEL, ranks.indexOf(rankOf(piece)) + 1) } : { text };
    }),
  );
}

function isParagraph(piece: Piece): piece is Paragraph {
  return "size" in piece;
}

/** Larger type ranks higher, then bold, then capitals. */
function rankOf({ size, bold, text }: Paragraph): number {
  return Math.round(size) * 4 + (bold ? 2 : 0) + (/\p{Ll}/u.test(text) ? 0 : 1);
}

type Type = Pick<Paragraph, "size" | "bold">;

/** The type in which the most is set. */
function bodyTypeOf(paragraphs: readonly Paragraph[]): Type {
  const types = new Map<string, Type & { chars: number }>();
  for (const { size, bold, text } of paragraphs) {
    const key = `${Math.round(size * 2)} ${bold}`;
    types.set(key, { size, bold, chars: (types.get(key)?.chars ?? 0) + text.length });
  }
  return leastBy([...types.values()], ({ chars }) => -chars) ?? { size: 0, bold: false };
}

function standsOut({ text, size, bold, lineCount }: Paragraph, body: Type): boolean {
  if (text.length > MAX_HEADING_CHARS || lineCount > 3 || !/\p{L}{2}/u.test(text)) return false;
  if (/[\p{Ll}\d)]\.$|[,;]$|^[\p{Ll}(]| \| /u.test(text) || isScaleNote(text)) return false;
  return size > body.size * LARGER || (bold && !body.bold && size * LARGER > body.size);
}

/** The title in the file's properties, unless it is a placeholder or a file number; else the first page's headline. */
export function titleOf(stated: string, firstPage: readonly Piece[]): string | undefined {
  const words = stated.split(/\s+/).filter((word) => /^\P{L}?\p{L}{2}[^\d_]*$/u.test(word));
  const isFileNumber = /[\d_]/.test(stated) && words.join("").length < stated.length / 3 && !/\p{Lo}{2}/u.test(stated);
  return stated.trim() && !PLACEHOLDER.test(stated) && !isFileNumber ? stated : headlineOf(firstPage);
}

/** The largest text on a page, if it stands out. */
function headlineOf(pieces: readonly Piece[]): string | undefined {
  const worded = pieces.filter(isParagraph).filter(({ text }) => /\p{L}{2}/u.test(text));
  const runs = runsOf(worded, (last, each) => Math.abs(rankOf(last) - rankOf(each)) < 2);
  const headline = leastBy(runs, ([first]) => -Math.floor(rankOf(first) / 2));
  if (!headline || (runs.length === 1 && pieces.every(isParagraph))) return undefined;
  // After prose, it is the heading of a section, if others are set like it.
  const followsProse = worded.slice(0, worded.indexOf(headline[0])).some(({ lineCount }) => lineCount > 2);
  if (followsProse && runs.some((run) => run !== headline && rankOf(run[0]) === rankOf(headline[0]))) return undefined;
  const isShort = (own: readonly Paragraph[]): boolean =>
    own.reduce((count, each) => count + each.lineCount, 0) <= MAX_HEADLINE_LINES;
  const textOf = (run: readonly Paragraph[]): string | undefined =>
    [run, run.slice(0, 1)]
      .find(isShort)
      ?.map(({ text }) => text)
      .join(" ");
  // A form's cover sets the authority, the form and the sender in one type, and the first alone would name the wrong party.
  const peers = runs.filter(([first]) => rankOf(first) === rankOf(headline[0]));
  const between = worded.slice(0, worded.indexOf(peers.at(-1)?.[0] ?? headline[0]));
  const isCover =
    peers.length <= MAX_COVER_LINES && !between.some(({ text, lineCount }) => lineCount > 2 || /\p{Ll}\.$/u.test(text));
  return (isCover ? peers : [headline]).flatMap((run) => textOf(run) ?? []).join(" · ") || undefined;
}
