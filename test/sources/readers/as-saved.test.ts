import { strFromU8, unzipSync } from "fflate";
import { describe, expect, it } from "vitest";
import { textOf } from "../../../src/evidence/document.ts";
import { readDocument } from "../../../src/sources/readers/read-document.ts";
import { buildDocx, buildXlsx, buildZip } from "../../support/office-files.ts";

const read = (name: string, data: string | Uint8Array) =>
  readDocument({ bytes: Buffer.from(data), url: `file:${name}`, contentType: null });
const text = async (name: string, data: string | Uint8Array) => textOf(await read(name, data));

describe("Word's markup", () => {
  const run = (words: string, look = "") => `<w:r><w:rPr>${look}</w:rPr><w:t xml:space="preserve">${words}</w:t></w:r>`;
  const checkbox = (on: number) =>
    `<w:r><w:fldChar w:fldCharType="begin"><w:ffData><w:checkBox><w:default w:val="${on}"/></w:checkBox></w:ffData></w:fldChar></w:r>
     <w:r><w:instrText>FORMCHECKBOX</w:instrText></w:r><w:r><w:fldChar w:fldCharType="end"/></w:r>`;
  const W = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"';

  it.each([
    ["a field", `${run("Fee ")}<w:fldSimple w:instr="REF fee">${run("4,500")}</w:fldSimple>`, "Fee 4,500"],
    ["ruby", `<w:r><w:ruby><w:rt>${run("とう")}</w:rt><w:rubyBase>${run("東")}</w:rubyBase></w:ruby></w:r>`, "東"],
    ["a page break", `${run("12")}<w:r><w:br w:type="page"/></w:r>${run("34")}`, "12 | 34"],
    ["hidden text", run("planted", "<w:vanish/>") + run("old", "<w:dstrike/>") + run("new"), "new"],
    ["text that is no longer hidden", run("shown", '<w:vanish w:val="0"/><w:sz w:val="22"/>'), "shown"],
    ["an equation", `${run("Pay ")}<m:oMath xmlns:m="urn:m"><m:r><m:t>1</m:t></m:r></m:oMath>`, "Pay [equation]"],
    ["boxes", checkbox(1) + run(" Yes ") + checkbox(0) + run(" No"), "☒ Yes ☐ No"],
  ])("reads %s", async (_, xml, expected) => {
    expect(await text("a.docx", buildDocx([{ xml: `<w:p>${xml}</w:p>` }]))).toBe(expected);
  });

  it("stacks a merged header", async () => {
    const cell = (words: string, span = 1) =>
      `<w:tc><w:tcPr><w:gridSpan w:val="${span}"/></w:tcPr><w:p>${run(words)}</w:p></w:tc>`;
    const rows = [
      cell("Region") + cell("2025", 2),
      cell("") + cell("Q1") + cell("Q2"),
      cell("North") + cell("7") + cell("8"),
    ];
    const xml = `<w:tbl>${rows.map((row) => `<w:tr>${row}</w:tr>`).join("")}</w:tbl>`;
    expect(await text("a.docx", buildDocx([{ xml }]))).toBe("Region: North; 2025 Q1: 7; 2025 Q2: 8");
  });

  it("leaves out the table of contents, and cites a footnote by its number", async () => {
    const body = buildDocx([
      { xml: `<w:p><w:pPr><w:pStyle w:val="TOC1"/></w:pPr>${run("Fees 3")}</w:p>` },
      { heading: "Fees" },
      { xml: `<w:p>${run("None.")}<w:r><w:footnoteReference w:id="2"/></w:r></w:p>` },
    ]);
    const bytes = buildZip({
      ...unzipSync(body),
      "word/styles.xml": `<w:styles ${W}><w:style w:type="paragraph" w:styleId="TOC1"><w:name w:val="toc 1"/></w:style></w:styles>`,
      "word/footnotes.xml": `<w:footnotes ${W}><w:footnote w:id="2"><w:p>${run("Before tax.")}</w:p></w:footnote></w:footnotes>`,
    });
    expect((await read("a.docx", bytes)).parts).toEqual([
      { text: "Fees\nNone.[1]", locator: "Fees" },
      { text: "Before tax.", locator: "note 1" },
    ]);
  });
});

describe("sheets", () => {
  it.each([
    ["labels beside values", "a.csv", "Company,Acme\nCity,Köln\nStaff,120", "Staff: 120"],
    [
      "a record of words after a gap",
      "a.csv",
      "Name,Team,Pay\nA,Ops,10\n\nB,Ops,due\nC,IT,30",
      "Name: C; Team: IT; Pay: 30",
    ],
    ["a second table", "a.csv", "Name,Pay\nA,10\n\nName,Age\nA,30", "Name: A; Age: 30"],
    ["numbered columns", "a.csv", "Item,1,2,3,4\nRent,1,9,9,9", "Item: Rent; 1: 1; 2: 9; 3: 9; 4: 9"],
    ["one column of decimal commas", "a.csv", "Price\r\n1,5\r\n2,5\r\n", "2,5"],
    [
      "a sheet saved as text",
      "a.txt",
      "Region\tUnits\tPay\r\nNorth\t12\t300\r\n",
      "Region: North; Units: 12; Pay: 300",
    ],
    ["columns of figures in a text", "a.txt", "Units and pay\nNorth   12   300", "Units and pay\nNorth 12 | 300"],
    ["a list with tabs", "a.txt", "1.\tPay rent\n2.\tGo home", "1. Pay rent\n2. Go home"],
  ])("reads %s", async (_, name, data, last) => {
    expect((await read(name, data)).parts.at(-1)?.text).toBe(last);
  });

  it("gives a minus to a loss that only its colour marks", async () => {
    const losses = ["#,##0;[Red]#,##0", "#,##0;(#,##0)"].map((format) => ({ value: -300, format }));
    expect(await text("a.xlsx", buildXlsx({ Sales: [losses] }))).toBe("-300; (300)");
  });

  it("says when formulas were saved without results", async () => {
    const files = unzipSync(buildXlsx({ Sales: [["Rent", 7, 8]] }));
    const path = "xl/worksheets/sheet1.xml";
    const sheet = strFromU8(files[path]!)
      .replace("<v>7</v>", "<f>3+4</f><v>7</v>")
      .replace("<v>8</v>", "<f>B1+1</f><v/>");
    expect((await read("a.xlsx", buildZip({ ...files, [path]: sheet }))).unread).toContain("for 1 formula;");
  });
});

describe("Markdown and HTML", () => {
  it("keeps a task's box", async () => {
    expect(await text("a.md", "- [x] Audit done\n- [ ] Contract signed")).toBe("☒ Audit done\n☐ Contract signed");
  });

  it("reads a site generator's link as its label, except in code", async () => {
    const source = 'See [Leave]({% page "/leave/" %}) and [Pay]({{ site.url }}/pay), not `[A]({% b %})`.';
    expect(await text("a.md", source)).toBe("See Leave and Pay, not [A]({% b %}).");
  });

  it.each(["a.md", "a.html"])("leaves out what is struck out in %s", async (name) => {
    expect(await text(name, "<p>It has <del>10</del><ins>12</ins> seats at <s>$20</s> $15.</p>")).toBe(
      "It has 12 seats at $15.",
    );
  });

  it("reads a long file as a whole, although it is parsed in pieces", async () => {
    const filler = "word ".repeat(11_000);
    const source = `See [the plan][p].\n\n<!-- ${filler}\n\nplanted -->\n\n\`\`\`\n${filler}\n\n# code\n\`\`\`\n\n# End\n\n[p]: https://a.example/`;
    const document = await read("a.md", source);
    expect(textOf(document).replaceAll("word ", "")).toBe("See the plan.\n\n\n# code\n\nEnd");
    expect(document.links).toEqual([{ url: "https://a.example/", label: "the plan" }]);
  });
});

describe("pages that are not articles", () => {
  const page = (body: string) =>
    read(
      "a.html",
      `<title>Acme</title><main><h1>Acme</h1><p>Here is what people most often ask of us.</p>${body}</main>`,
    );
  const card = (classes: string, name: string) =>
    `<div class="${classes}"><p>The ${name} plan costs $10 a month, for as many projects as you like.</p></div>`;
  const event = (day: string, what: string) =>
    `<div><div class="timeline-date">${day}</div><p>The rules on ${what} start to apply in the whole of the Union.</p></div>`;

  it("keeps a price list's featured plan, but not a box of popular stories", async () => {
    const cards = ["Solo", "Pro", "Team", "Firm"].map((name) => card(name === "Pro" ? "plan popular" : "plan", name));
    const stories = '<div class="popular"><p>Ten ways to run a meeting that nobody will sleep through.</p></div>';
    const words = textOf(await page(`<div>${cards.join("")}</div>${stories}`));
    expect(words).toMatch(/Solo[^]*Pro[^]*Team[^]*Firm/);
    expect(words).not.toContain("Ten ways");
  });

  it("keeps an accordion's questions and a warning, but no other button", async () => {
    const body = `<h3><button>Refunds</button></h3><p>They take 14 days.</p><button>When do you deliver?</button><p>On Mondays.</p>
      <aside class="warning"><p>None of this holds abroad.</p></aside><button>Buy now</button>`;
    expect(textOf(await page(body))).toMatch(
      /Refunds\nThey take 14 days.\nWhen do you deliver\?\nOn Mondays.\nNone of this holds abroad.$/,
    );
  });

  it("leaves readers' comments out of a short page", async () => {
    const comment =
      "<p>I heard that it will really cost far more, and that a cousin of the mayor gets the contract.</p>";
    const cards = ["Solo", "Pro", "Team", "Firm", "Group"].map((name) => card("plan", name)).join("");
    expect(
      textOf(await page(`<div>${cards}</div><section id="comments">${comment}${comment}</section>`)),
    ).not.toContain("cousin");
  });

  it("takes a dateline for the page's own, whatever follows it in the same type", async () => {
    const body =
      "<p><b>Brussels, 4 March 2025</b> – The Council has agreed on its position today, after long talks.</p><p><b>Background</b></p>";
    expect((await page(body)).published).toBe("2025-03-04");
  });

  it("keeps a timeline's dates, and takes none for the page's own", async () => {
    const timeline = await page(`<div>${event("2 February 2025", "bans")}${event("2 August 2026", "risk")}</div>`);
    expect(textOf(timeline)).toMatch(/2 February 2025\nThe rules on bans.*\n2 August 2026\nThe rules on risk/);
    expect(timeline.published).toBeNull();
  });
});

it("gives each row the scale in its table's title, and no other table's", async () => {
  const sheet = "Sales in thousands of dollars,\nLine,Revenue\nTurbines,4045\n,\nRegion,Staff\nNorth,12\n";
  expect((await read("a.csv", sheet)).parts.slice(1).map((part) => part.text)).toEqual([
    "Line: Turbines; Revenue: 4045 (in thousands of dollars)",
    "Region: North; Staff: 12",
  ]);
});

it.each([
  [
    "labels beside values",
    ["Supplier,Acme", "Fee,€200", "Start,1 March 2026"],
    "Supplier: Acme\nFee: €200\nStart: 1 March 2026",
  ],
  [
    "amounts under a header",
    ["Item,Fee", "Audit,€200", "Travel,none"],
    "Item: Audit; Fee: €200\nItem: Travel; Fee: none",
  ],
])("tells Word's two-column table of %s", async (_, rows, expected) => {
  expect(await text("a.docx", buildDocx([{ table: rows.map((row) => row.split(",")) }]))).toBe(expected);
});

it("gives no row a scale that has exceptions", async () => {
  const sheet = '"In thousands of dollars, except headcount",\nLine,2025\nRevenue,4045\nHeadcount,320\n';
  expect((await read("a.csv", sheet)).parts.at(-1)?.text).toBe("Line: Headcount; 2025: 320");
});
