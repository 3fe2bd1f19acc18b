import { strFromU8, unzipSync } from "fflate";
import { describe, expect, it } from "vitest";
import { MAX_ROWS } from "../../../src/sources/readers/limits.ts";
import { buildDocx, buildEml, buildPptx, buildXlsx, buildZip } from "../../support/office-files.ts";
import { read, readLines } from "../../support/read.ts";

describe("PPTX", () => {
  it("cites slides by their place in the deck, with their notes, and leaves out hidden ones", async () => {
    const deck = buildPptx([
      { title: "Third quarter", lines: ["Sales rose."], notes: "Mention Oslo." },
      { title: "Draft", hidden: true },
      { lines: ["Costs fell."] },
    ]);
    expect(await read("a.pptx", deck)).toMatchObject({
      title: "Third quarter",
      parts: [
        { text: "Third quarter\nSales rose.", locator: "slide 1" },
        { text: "Mention Oslo.", locator: "slide 1, notes" },
        { text: "Costs fell.", locator: "slide 3" },
      ],
    });
  });

  it("reads a chart's values", async () => {
    const point = (text: string) => `<c:pt idx="0"><c:v>${text}</c:v></c:pt>`;
    const values = `<c:numCache><c:formatCode>0%</c:formatCode>${point("0.25")}</c:numCache>`;
    const chart = `<c:ser><c:tx>${point("Margin")}</c:tx><c:cat>${point("North")}</c:cat><c:val>${values}</c:val></c:ser>`;
    expect(await readLines("a.pptx", buildPptx([{ xml: '<c:chart r:id="rId2"/>', chart }]))).toEqual([
      "North; Margin: 25%",
    ]);
  });
});

describe("EML", () => {
  const headers = [
    "From: =?utf-8?Q?J=C3=BCrgen?= <j@a.example>",
    "Date: Tue, 5 Mar 2024 23:30:00 -0800",
    "Subject: Renewal",
  ];

  it.each(["a.eml", "saved.txt"])("reads %s with its attachments, and names one that it cannot", async (name) => {
    const attachments = {
      "prices.xlsx": buildXlsx({
        Fees: [
          ["Item", "Fee"],
          ["Audit", 200],
        ],
      }),
      "old.eml": buildEml({ text: "It was €17,000." }),
      "photo.bin": new Uint8Array(200),
    };
    expect(await read(name, buildEml({ headers, text: "It costs €18,400.", attachments }))).toMatchObject({
      title: "Renewal",
      published: "2024-03-05",
      parts: [
        { text: expect.stringMatching(/^From: Jürgen <j@a.example>\n[^]*\nIt costs €18,400.$/), locator: null },
        { text: "Item: Audit; Fee: 200", locator: "prices.xlsx, Fees, row 2" },
        { text: "It was €17,000.", locator: "old.eml" },
      ],
      unread: expect.stringContaining("photo.bin was left out (not a format"),
    });
  });

  it("stops at messages attached within messages", async () => {
    const nested = [1, 2, 3].reduce(
      (inner) => buildEml({ text: "See this.", attachments: { "a.eml": inner } }),
      buildEml({ text: "End." }),
    );
    expect((await read("a.eml", nested)).unread).toContain("attached too deep");
  });

  it("tells how to save a message from Outlook", async () => {
    const message = Buffer.concat([Buffer.from("D0CF11E0", "hex"), Buffer.from("__substg1.0_0037001F", "utf16le")]);
    await expect(read("a.msg", message)).rejects.toThrow("save it as EML");
  });
});

describe("Word's numbering", () => {
  const W = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"';
  const level = (depth: number, format: string, pattern: string) =>
    `<w:lvl w:ilvl="${depth}"><w:start w:val="1"/><w:numFmt w:val="${format}"/><w:lvlText w:val="${pattern}"/></w:lvl>`;
  const inList = (list: number, depth: number) =>
    `<w:numPr><w:ilvl w:val="${depth}"/><w:numId w:val="${list}"/></w:numPr>`;
  const numbered = (properties: string[]) => {
    const paragraphs = properties.map((each) => ({
      xml: `<w:p><w:pPr>${each}</w:pPr><w:r><w:t>Text</w:t></w:r></w:p>`,
    }));
    const levels =
      level(0, "decimal", "%1.") +
      level(1, "decimal", "%1.%2") +
      level(2, "lowerLetter", "(%3)") +
      level(3, "lowerRoman", "(%4)") +
      level(4, "bullet", "o");
    return buildZip({
      ...unzipSync(buildDocx(paragraphs)),
      "word/styles.xml": `<w:styles ${W}><w:style w:type="paragraph" w:styleId="Clause"><w:pPr>${inList(1, 1)}</w:pPr></w:style></w:styles>`,
      "word/numbering.xml": `<w:numbering ${W}><w:abstractNum w:abstractNumId="0">${levels}</w:abstractNum>
        <w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>
        <w:num w:numId="2"><w:abstractNumId w:val="0"/><w:lvlOverride w:ilvl="0"><w:startOverride w:val="7"/></w:lvlOverride></w:num></w:numbering>`,
    });
  };
  const CLAUSE = '<w:pStyle w:val="Clause"/>';

  it.each([
    ["levels", [0, 1, 1, 2, 3, 3, 4, 0, 1].map((depth) => inList(1, depth)), "1.|1.1|1.2|(a)|(i)|(ii)||2.|2.1"],
    ["a style, and a paragraph that opts out", [inList(1, 0), CLAUSE, CLAUSE + inList(0, 0), CLAUSE], "1.|1.1||1.2"],
    ["a list that starts anew", [inList(1, 0), inList(2, 0), inList(2, 0)], "1.|7.|8."],
  ])("counts %s", async (_, properties, numbers) => {
    const lines = await readLines("a.docx", numbered(properties));
    expect(lines.map((line) => line.replace(/ ?Text$/, "")).join("|")).toBe(numbers);
  });
});

it("keeps the columns of a Word row that begins further in", async () => {
  const cells = (...texts: string[]) =>
    texts.map((text) => `<w:tc><w:p><w:r><w:t>${text}</w:t></w:r></w:p></w:tc>`).join("");
  const xml = `<w:tbl><w:tr><w:trPr><w:gridBefore w:val="1"/></w:trPr>${cells("Plan", "Actual")}</w:tr><w:tr>${cells("Rent", "7", "8")}</w:tr></w:tbl>`;
  expect(await readLines("a.docx", buildDocx([{ xml }]))).toEqual(["Rent; Plan: 7; Actual: 8"]);
});

it("keeps a note's raised number apart from a cell's figure", async () => {
  const files = unzipSync(
    buildXlsx({
      Staff: [
        ["Plant", "Staff"],
        ["Arden", "?"],
      ],
    }),
  );
  const runs = '<r><t>425</t></r><r><rPr><vertAlign val="superscript"/></rPr><t>1</t></r>';
  const strings = strFromU8(files["xl/sharedStrings.xml"]!).replace("<t>?</t>", runs);
  expect(await readLines("a.xlsx", buildZip({ ...files, "xl/sharedStrings.xml": strings }))).toEqual([
    "Plant: Arden; Staff: 425^1",
  ]);
});

it("takes a bold row among the figures for the headings of a further table", async () => {
  const files = unzipSync(
    buildXlsx({
      Fleet: [
        ["Depot", "Vans"],
        ["York", 9],
        ["Firm", "Bills"],
        ["Acme", 42],
      ],
    }),
  );
  const sheet = strFromU8(files["xl/worksheets/sheet1.xml"]!).replace(/r="[AB]3"/g, '$& s="1"');
  const styles =
    '<styleSheet><fonts><font/><font><b/></font></fonts><cellXfs><xf/><xf fontId="1"/></cellXfs></styleSheet>';
  const bytes = buildZip({ ...files, "xl/worksheets/sheet1.xml": sheet, "xl/styles.xml": styles });
  expect(await readLines("a.xlsx", bytes)).toEqual(["Depot: York; Vans: 9", "Firm: Acme; Bills: 42"]);
});

describe("CSV in a code page", () => {
  it.each([
    ["gb18030", "b2fac6b73bcafdc1bf0ab2e8d2b63b3132", "产品: 茶叶; 数量: 12"],
    ["shift_jis", "935895dc3b94848fe30a91e58de33b3132", "店舗: 大阪; 売上: 12"],
    ["windows-1251", "c3eef0eee43bc2fbf0f3f7eae00acae0e7e0edfc3b3132", "Город: Казань; Выручка: 12"],
    ["euc-kr", "b5b5bdc33bb8c5c3e20abcadbfef3b3132", "도시: 서울; 매출: 12"],
    ["windows-1250", "4d696173746f3b5370727a656461bf0aa3f3649f3b3132", "Miasto: Łódź; Sprzedaż: 12"],
  ])("reads %s, and says that it guessed", async (name, hex, line) => {
    expect(await read("a.csv", Buffer.from(hex, "hex"))).toMatchObject({
      parts: [{ text: line }],
      unread: expect.stringContaining(name),
    });
  });

  it.each(["£4", "12°C", "5 µm", "Forlì", "São Paulo"])("takes %s for Western", async (value) => {
    const document = await read("a.csv", Buffer.from(`Item,Size,Note\nTea,1,${value}`, "latin1"));
    expect([document.parts[0]?.text, document.unread]).toEqual([`Item: Tea; Size: 1; Note: ${value}`, undefined]);
  });
});

it("refuses more rows than the limit", async () => {
  await expect(read("a.csv", "a,1\n".repeat(MAX_ROWS + 100))).rejects.toThrow("limit of 200,000 rows");
});
