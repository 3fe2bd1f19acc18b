import { describe, expect, it } from "vitest";
import { textOf } from "../../../src/evidence/document.ts";
import { readDocument } from "../../../src/sources/readers/read-document.ts";
import { buildPdf, PICTURE } from "../../support/pdf-files.ts";

const read = (file: Uint8Array | string) =>
  readDocument({
    bytes: typeof file === "string" ? Buffer.from(file, "latin1") : file,
    url: "file:a.pdf",
    contentType: null,
  });
const text = async (file: Uint8Array | string) => textOf(await read(file));
const source = (...given: Parameters<typeof buildPdf>) => Buffer.from(buildPdf(...given)).toString("latin1");

/** A page whose font gives each code the characters that are named for it. */
function withCharacters(content: string, characters: Record<string, string>) {
  const hex = (each: string) => Buffer.from(each, "utf16le").swap16().toString("hex");
  const pairs = Object.entries(characters).map(([code, each]) => `<${hex(code).slice(2)}> <${hex(each)}>`);
  const map = `begincmap 1 begincodespacerange <00> <ff> endcodespacerange ${pairs.length} beginbfchar ${pairs.join(" ")} endbfchar endcmap`;
  return source([[content]])
    .replace("/WinAnsiEncoding", "$& /ToUnicode 99 0 R")
    .replace("xref\n", `99 0 obj\n<< /Length ${map.length} >>\nstream\n${map}\nendstream\nendobj\n$&`);
}

describe("pages without text", () => {
  const STAMP = "Scanned with Pocket Scanner";

  it("are named when they hold a picture", async () => {
    const pages = [["Terms"], [PICTURE], [PICTURE, "3"], [PICTURE, STAMP], [PICTURE, STAMP], ["The end."]];
    expect((await read(buildPdf(pages))).unread).toContain("pages 2, 3, 4, 5;");
  });

  it("raise no warning when they are blank, and keep their numbers", async () => {
    const document = await read(buildPdf([["Terms"], [], ["3"], ["The end."]]));
    expect(document).not.toHaveProperty("unread");
    expect(document.parts.at(-1)).toEqual({ text: "The end.", locator: "page 4" });
  });

  it("are refused as a scan when the only text is the scanner's stamp", async () => {
    await expect(read(buildPdf([[PICTURE, STAMP], [], [PICTURE, STAMP]]))).rejects.toThrow("run OCR");
  });

  it("are named when they are damaged", async () => {
    const file = source([["Terms"], ["Prices"]]).replace("7 0 R]", "70 0 R]");
    expect((await read(file)).unread).toBe("damage on page 2; save or download it again");
  });
});

describe("text", () => {
  it("is read once where bold is faked by drawing it twice", async () => {
    const words = ["The", "dose", "was", "48", "mg", "a", "day", "at", "most"].map((word, index) => ({
      text: word,
      x: 60 + index * 30,
      y: 700,
    }));
    const again = words.map((word) => ({ ...word, x: word.x + 0.4 }));
    expect((await text(buildPdf([[...words, ...again]]))).replaceAll(" |", "")).toBe(
      "The dose was 48 mg a day at most",
    );
  });

  it("is read once where each letter is drawn twice", async () => {
    const letters = ["4", "8"].flatMap((digit, index) =>
      [0, 1].map((shift) => ({ text: digit, x: 60 + index * 6.1 + shift, y: 700 })),
    );
    expect(await text(buildPdf([letters]))).toBe("48");
  });

  it("keeps a decimal point whose glyph also names a space", async () => {
    expect(await text(withCharacters("Total 360.6", { ".": " ." }))).toBe("Total 360.6");
  });

  it("parts a figure from its note's number", async () => {
    expect(
      await text(
        buildPdf([
          [
            { text: "120", y: 700 },
            { text: "3", size: 7, x: 78.5, y: 704 },
          ],
        ]),
      ),
    ).toBe("120^3");
  });

  it("runs from the right in Arabic, ligatures too", async () => {
    expect(await text(withCharacters("dcb 25 a", { a: "في", b: "خ", c: "لا", d: "ل" }))).toBe("في 25 خلال");
  });

  it("puts brackets and commas where Hebrew has them", async () => {
    expect(await text(withCharacters("dc ,2024 (ba)", { a: "ש", b: "ם", c: "ב", d: "ו" }))).toBe("(שם) 2024, בו");
  });

  it("is left out, with a notice, where its font names no characters", async () => {
    const glyphNumbers = "+HOOR\u0003ZRUOG\u0003".repeat(10);
    const document = await read(buildPdf([["Terms"], [{ text: glyphNumbers, size: 5 }]]));
    expect([textOf(document), document.unread]).toEqual(["Terms", expect.stringContaining("page 2; run OCR")]);
  });

  it("follows two columns of prose", async () => {
    const column = (x: number, lines: string[]) => lines.map((line, index) => ({ text: line, x, y: 700 - index * 14 }));
    const left = column(60, ["The barrage opened in the spring and", "ran for 200 days, in which it made"]);
    const right = column(320, ["more power than the board had", "expected of it."]);
    expect(await text(buildPdf([[...left, ...right]]))).toBe([...left, ...right].map((line) => line.text).join(" "));
  });

  it("reads Japanese in a font that only names its character map", async () => {
    const system = "/CIDSystemInfo << /Registry (Adobe) /Ordering (Japan1) /Supplement 2 >>";
    const glyphs = `<< /Subtype /CIDFontType0 /BaseFont /Mincho ${system} /FontDescriptor << /FontName /Mincho >> >>`;
    const file = source([["Tokyo"]])
      .replace(/\/Type1 .*Encoding/, `/Type0 /BaseFont /Mincho /Encoding /UniJIS-UCS2-H /DescendantFonts [${glyphs}]`)
      .replace("(Tokyo) Tj", "<67714eac>Tj");
    expect(await text(file)).toBe("東京");
  });

  it("reads what was typed into a form", async () => {
    const field = "<< /Type /Annot /Subtype /Widget /FT /Tx /T (f1) /TU (Monthly rent) /V (1450) /Rect [0 0 99 20] >>";
    const form = source([["Lease"]])
      .replace("/Type /Catalog", `$& /AcroForm << /Fields [${field}] >>`)
      .replace("/Parent 2 0 R", `$& /Annots [${field}]`);
    expect(await text(form)).toBe("Lease\nMonthly rent: 1450");
  });
});

describe("the outline", () => {
  const BODY = "The ferries carried more passengers than in any year before.";
  const page = [{ text: "Harbour report", size: 20 }, BODY, { text: "Ferries", bold: true }, BODY];

  it("ranks headings by their type", async () => {
    expect((await read(buildPdf([page]))).headings).toEqual([
      { line: 0, level: 1 },
      { line: 2, level: 2 },
    ]);
  });

  it("takes every line of a cover's largest type for the title", async () => {
    const large = (text: string) => ({ text, size: 20 });
    const cover = [large("Port Authority"), "Quay 1, Varnholm", large("Ossleby Yards"), BODY];
    expect((await read(buildPdf([cover]))).title).toBe("Port Authority · Ossleby Yards");
  });

  it("takes the day from a news release's dateline", async () => {
    const release = [page[0], "VARNHOLM, Fennow - May 3, 2025 - Ossleby Yards today reported its results."];
    expect((await read(buildPdf([release]))).published).toBe("2025-05-03");
  });

  it.each([
    ["0001558370-19-000470", "Harbour report"],
    ["HR_2025_final_v3", "Harbour report"],
    ["Microsoft Word - report.docx", "Harbour report"],
    ["Annual report 2025", "Annual report 2025"],
    ["Form 10-K", "Form 10-K"],
  ])("takes the title of a file called %s as %s", async (title, expected) => {
    expect((await read(buildPdf([page], { title }))).title).toBe(expected);
  });
});
