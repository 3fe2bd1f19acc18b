import { describe, expect, it } from "vitest";
import { textOf } from "../../../src/evidence/document.ts";
import { isReadableName } from "../../../src/sources/readers/file-names.ts";
import { MAX_PDF_PAGES, MAX_UNPACKED_BYTES } from "../../../src/sources/readers/limits.ts";
import { readDocument } from "../../../src/sources/readers/read-document.ts";
import { buildDocx, buildXlsx, buildZip } from "../../support/office-files.ts";
import { buildPdf, PICTURE } from "../../support/pdf-files.ts";

const read = (name: string, data: string | Uint8Array) =>
  readDocument({ bytes: Buffer.from(data), url: name.includes("//") ? name : `file:${name}`, contentType: null });
const STORY =
  "The harbour of Northtown handled more ships this spring than in any season before, its office said. ".repeat(4);

describe("HTML", () => {
  it("keeps the story, its table and its links, and drops what is hidden", async () => {
    const page = await read(
      "https://news.example/a/b",
      `<title>Ships</title><nav><a href="/">Home</a></nav><article><p>${STORY}<a href="../data">Data</a></p>
      <p STYLE="display: none">planted</p><!-- planted --><p hidden>planted</p>
      <table><tr><th>Region<th>Revenue<tr><td rowspan=2>North<td>1,200<tr><td>10<sup>6</sup></table></article>`,
    );
    expect(textOf(page)).toBe(`${STORY}Data\nRegion: North; Revenue: 1,200\nRegion: North; Revenue: 10^6`);
    expect(page).toMatchObject({ title: "Ships", links: [{ url: "https://news.example/data", label: "Data" }] });
  });

  it("reads Shift_JIS that only a meta tag declares", async () => {
    const bytes = Buffer.from('<meta charset="Shift_JIS"><p>\x93\x8c\x8b\x9e</p>', "latin1");
    expect(textOf(await read("a.html", bytes))).toBe("東京");
  });

  it.each([
    [
      '<script type="application/ld+json">{"dateModified":"2024-06-01","datePublished":"2024-03-05T23:30:00-08:00"}</script>',
      "2024-03-05",
    ],
    [
      '<meta property="article:published_time" content="2024-03-06T01:00Z"><p class="date">March 5, 2024</p>',
      "2024-03-05",
    ],
    ['<link rel="canonical" href="https://news.example/2024/03/05/ships">', "2024-03-05"],
    ["<p>Aktualisiert: 1. Juni 2024</p><p>Veröffentlicht am 5. März 2024</p>", "2024-03-05"],
    ["<p>2024年3月5日</p>", "2024-03-05"],
    ["<p>03/05/2024</p>", null],
    ['<div class="comments"><time datetime="2024-06-01"></time></div>', null],
  ])("dates %s as %s", async (markup, day) => {
    expect((await read("a.html", `<h1>Ships</h1>${markup}<p>${STORY}</p>`)).published).toBe(day);
  });
});

describe("tables", () => {
  it.each([
    ["commas", 'Region,Revenue\nKöln,"1,5 €"\n', 2],
    ["semicolons under a title", "Sales, by region\r\n\r\nRegion;Revenue\r\n;\r\nKöln;1,5 €\r\n", 5],
    ["Excel's hint", "sep=;\nRegion;Revenue\nKöln;1,5 €", 2],
    ["UTF-16", Buffer.from("\uFEFFRegion\tRevenue\nKöln\t1,5 €", "utf16le"), 2],
    ["Windows-1252", Buffer.from("Region;Revenue\nKöln;1,5 \x80", "latin1"), 2],
    ["colour codes", "Region;Revenue\n\x1B[32mKöln\x1B[0m\0;1,5 €", 2],
  ])("reads CSV with %s", async (_, data, row) => {
    expect((await read("A.CSV", data)).parts.at(-1)).toEqual({
      text: "Region: Köln; Revenue: 1,5 €",
      locator: `row ${row}`,
    });
  });

  it("takes a row of units into the column names", async () => {
    expect(textOf(await read("a.csv", "Region,Revenue\n,EUR\nNorth,12"))).toBe("Region: North; Revenue EUR: 12");
  });

  it.each([false, true])("reads cells as they are shown (1904 dates: %s)", async (date1904) => {
    const Sales = [
      ["Report"],
      [],
      ["Day", "Revenue", "Margin"],
      [new Date("2024-03-05"), { value: 1200, format: "#,##0" }, { value: 0.125, format: "0.0%" }],
    ];
    const { parts } = await read("a.xlsx", buildXlsx({ Sales, Old: [["gone"]] }, { hidden: ["Old"], date1904 }));
    expect(parts).toEqual([
      { text: "Report", locator: "Sales, row 1" },
      { text: "Day: 2024-03-05; Revenue: 1,200; Margin: 12.5%", locator: "Sales, row 4" },
    ]);
  });

  it("stacks merged headers", async () => {
    const bytes = buildXlsx(
      {
        Sales: [
          ["Region", "2025"],
          [null, "Q1", "Q2"],
          ["North", 1, 2],
        ],
      },
      { merges: ["B1:C1"] },
    );
    expect(textOf(await read("a.xlsx", bytes))).toBe("Region: North; 2025 Q1: 1; 2025 Q2: 2");
  });
});

describe("documents", () => {
  it("knows a PDF by its content and joins its lines", async () => {
    const pages = [
      [{ text: "Ships", size: 20 }, "The harbour handled more ships than in any sea-", "son before."],
      ["The end."],
    ];
    expect(await read("https://a.example/download?id=1", buildPdf(pages, { created: "2024-03-05" }))).toMatchObject({
      title: "Ships",
      published: "2024-03-05",
      parts: [
        { text: "Ships\nThe harbour handled more ships than in any season before.", locator: "page 1" },
        { text: "The end.", locator: "page 2" },
      ],
    });
  });

  it("locates DOCX text by heading", async () => {
    const { parts } = await read(
      "a.docx",
      buildDocx([
        "Intro",
        { heading: "Sales" },
        {
          table: [
            ["Region", "Revenue"],
            ["North", "12"],
          ],
        },
      ]),
    );
    expect(parts).toEqual([
      { text: "Intro", locator: null },
      { text: "Sales\nRegion: North; Revenue: 12", locator: "Sales" },
    ]);
  });

  it("reads Markdown without targets or images", async () => {
    const source =
      '---\ntitle: "Plan"\ndate: 2024-03-05\n---\n## Sales\nSee [this](https://a.example)![x](y.png)<i hidden>planted</i>.\n\n|A|B|\n|-|-|\n|1|2|\n\n    a < b';
    expect(await read("a.md", source)).toMatchObject({
      title: "Plan",
      published: "2024-03-05",
      parts: [{ text: "Sales\nSee this.\nA: 1; B: 2\na < b", locator: "Sales" }],
    });
  });

  it("unwraps plain text and keeps its lists", async () => {
    const wrapped = "The harbour handled more ships this spring than\r\nNorthtown expected.\r\n- one\0\r\n- two";
    expect(textOf(await read("a.txt", wrapped))).toBe(
      "The harbour handled more ships this spring than Northtown expected.\n- one\n- two",
    );
  });
});

describe("refusals", () => {
  it.each([
    ["a.txt", "", "empty"],
    ["a.pdf", buildPdf([[PICTURE]]), "run OCR"],
    ["a.pdf", buildPdf([["x"]], { locked: true }), "password"],
    ["a.pdf", buildPdf(Array.from({ length: MAX_PDF_PAGES + 1 }, () => ["x"])), "2,001 pages, over the limit of 2,000"],
    ["a.pdf", "%PDF-1.4 cut off", "damaged"],
    ["a.png", new Uint8Array(200), "not a format"],
    ["a.csv", 'a,b\n1,"2\n', "row 2"],
  ])("refuses %s (%#)", async (name, data, message) => {
    await expect(read(name, data)).rejects.toThrow(message);
  });

  it("refuses an archive bomb, also one that lies about its size", async () => {
    const bomb = Buffer.from(buildZip({ "word/document.xml": new Uint8Array(MAX_UNPACKED_BYTES + 1) }));
    await expect(read("a.docx", bomb)).rejects.toThrow("when unpacked");
    bomb.writeUInt32LE(100, bomb.lastIndexOf("PK\x01\x02") + 24);
    await expect(read("a.docx", bomb)).rejects.toMatchObject({
      cause: { message: expect.stringContaining("too many bytes") },
    });
  });

  it("picks a folder's readable files", () => {
    expect(["a/B.PDF", "a/~$b.docx", "._b.pdf", "b.png"].filter(isReadableName)).toEqual(["a/B.PDF"]);
  });
});
