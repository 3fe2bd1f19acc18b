import { chmodSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { getDocumentProxy } from "unpdf";
import { expect, onTestFinished, test } from "vitest";
import { findBrowser } from "../../src/report/browser.ts";
import { createPrinter } from "../../src/report/printer.ts";
import { createLogger, redactor } from "../../src/support/log.ts";
import { briefSaying, sampleBrief } from "../support/briefs.ts";
import { pdfText } from "../support/pdf-text.ts";

function scratch() {
  const folder = mkdtempSync(join(tmpdir(), "footnote-print-"));
  onTestFinished(() => rm(folder, { recursive: true, force: true, maxRetries: 10 }));
  return folder;
}

function printerWith(executablePath?: string) {
  const printer = createPrinter({ executablePath, dataDir: scratch(), log: createLogger("silent", redactor([])) });
  onTestFinished(() => printer.close());
  return printer;
}

test("the PDF has page numbers, an outline, citations that lead to the appendix, and any script", async () => {
  const bytes = await printerWith().print(briefSaying("东京人口 is about 14 million.", { question: "东京人口" }));
  const text = await pdfText(bytes.slice());
  expect(text).toMatch(/1 \/ \d/);
  expect(text.normalize("NFKC")).toContain("京人口");

  const pdf = await getDocumentProxy(bytes);
  expect((await pdf.getOutline())[0].items.map(({ title }) => title)).toEqual(
    expect.arrayContaining(["Executive Summary", "Evidence Appendix"]),
  );
  expect((await (await pdf.getPage(1)).getAnnotations()).map(({ dest }) => dest)).toContain("evidence-1");
});

test("a table of long words keeps every column on the page, and the text its size", async () => {
  const wide = sampleBrief();
  wide.claims.find(({ id }) => id === "final")!.cells = ["W".repeat(60), `https://${"x".repeat(120)}`, "Lastcell"];
  const printer = printerWith();
  const [usual, bytes] = await Promise.all([printer.print(sampleBrief()), printer.print(wide)]);
  const itemsOf = async (pdf: Uint8Array) =>
    (await (await (await getDocumentProxy(pdf)).getPage(1)).getTextContent()).items as any[];
  expect(await pdfText(bytes.slice())).toContain("Lastcell");
  expect((await itemsOf(bytes))[0].height).toBe((await itemsOf(usual))[0].height);
});

test("a brief prints the same after another as in a new browser", async () => {
  const printer = printerWith();
  const contentsOf = async (bytes: Uint8Array) => {
    const pdf = await getDocumentProxy(bytes.slice());
    const links = await (await pdf.getPage(1)).getAnnotations();
    return {
      text: await pdfText(bytes),
      title: ((await pdf.getMetadata()).info as any).Title,
      outline: JSON.stringify(await pdf.getOutline(), ["title", "items"]),
      links: links.map(({ url, dest }) => url ?? dest),
    };
  };
  const first = await printer.print(sampleBrief());
  await printer.print(sampleBrief({ question: "ما تكلفة السد؟", language: "ar" }));
  expect(await contentsOf(await printer.print(sampleBrief()))).toEqual(await contentsOf(first));
});

test("a browser that dies is replaced", async () => {
  const [real, folder] = [(await findBrowser())!, scratch()];
  const wrapper = join(folder, basename(real));
  writeFileSync(wrapper, `#!/bin/sh\necho $$ > "${folder}/pid"\nexec "${real}" "$@"\n`);
  chmodSync(wrapper, 0o755);
  const printer = printerWith(wrapper);
  const pid = () => Number(readFileSync(join(folder, "pid"), "utf8"));

  await printer.print(sampleBrief());
  const first = pid();
  // The whole group: Debian starts the browser from a shell script, and killing that alone leaves the browser alive.
  process.kill(-first, "SIGKILL");
  expect(await pdfText(await printer.print(sampleBrief()))).toContain("€412 million");
  expect(pid()).not.toBe(first);
});

test("with no browser, the error names the setting", async () => {
  await expect(printerWith("/no/browser").print(sampleBrief())).rejects.toThrow("PUPPETEER_EXECUTABLE_PATH");
});
