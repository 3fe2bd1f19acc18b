/** Placed where it says, in points from the bottom left. `x` is its left edge, its middle or its right edge. */
export interface PdfText {
  text: string;
  size?: number;
  x?: number;
  y?: number;
  bold?: boolean;
  align?: "left" | "centre" | "right";
}

/** A string is the next line of 11-point text. `raw` goes into the page's content as it is. */
export type PdfLine = string | PdfText | { raw: string };

/** Covers the page, as a scan does. */
export const PICTURE = { raw: "q 595 0 0 842 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q" };

export const rule = (x0: number, y0: number, x1: number, y1: number) => ({ raw: `${x0} ${y0} m ${x1} ${y1} l S` });

/** Exact for figures, and near enough for words. */
function widthOf(text: string, size: number) {
  const widths = text
    .split("")
    .map((each) => (/[.,/ iltf]/.test(each) ? 0.278 : /[()r-]/.test(each) ? 0.333 : /[%m]/.test(each) ? 0.889 : 0.556));
  return size * widths.reduce((sum, width) => sum + width, 0);
}

/** A PDF in Helvetica, so Latin-1 only. */
export function buildPdf(
  pages: PdfLine[][],
  options: { title?: string; created?: string; locked?: boolean } = {},
): Uint8Array {
  const literal = (text: string) => `(${text.replace(/[\\()]/g, "\\$&")})`;
  const drawn = (lines: PdfLine[]) => {
    let y = 790;
    const shown = lines.map((each) => {
      const line = typeof each === "string" ? { text: each } : each;
      if ("raw" in line) return line.raw;
      const size = line.size ?? 11;
      const x = (line.x ?? 60) - widthOf(line.text, size) * { left: 0, centre: 0.5, right: 1 }[line.align ?? "left"];
      y = line.y ?? y - size * 1.3;
      return `BT /F${line.bold ? 2 : 1} ${size} Tf ${x.toFixed(2)} ${y.toFixed(2)} Td ${literal(line.text)} Tj ET`;
    });
    return shown.join("\n");
  };
  const created = options.created ? `/CreationDate (D:${options.created.replaceAll("-", "")}120000Z)` : "";
  const objects = [
    "<< /Type /Catalog /Pages 2 0 R >>",
    `<< /Type /Pages /Count ${pages.length} /Kids [${pages.map((_, index) => `${5 + index * 2} 0 R`).join(" ")}] >>`,
    "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>",
    `<< /Title ${literal(options.title ?? "")} ${created} >>`,
    ...pages
      .map(drawn)
      .flatMap((content, index) => [
        `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /Resources << /Font << /F1 3 0 R /F2 << /Type /Font /Subtype /Type1 /BaseFont /Helvetica-Bold >> >> >> /Contents ${6 + index * 2} 0 R >>`,
        `<< /Length ${content.length} >>\nstream\n${content}\nendstream`,
      ]),
  ];
  let file = "%PDF-1.4\n";
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  for (const [index, object] of objects.entries()) {
    table += `${String(file.length).padStart(10, "0")} 00000 n \n`;
    file += `${index + 1} 0 obj\n${object}\nendobj\n`;
  }
  const key = `<${"ab".repeat(32)}>`;
  const lock = options.locked
    ? `/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O ${key} /U ${key} >> /ID [${key} ${key}]`
    : "";
  const trailer = `trailer\n<< /Size ${objects.length + 1} /Root 1 0 R /Info 4 0 R ${lock} >>\nstartxref\n${file.length}\n%%EOF\n`;
  return Buffer.from(file + table + trailer, "latin1");
}
