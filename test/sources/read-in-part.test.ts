import { expect, test } from "vitest";
import { testApp, testWorld } from "../support/app.ts";
import { buildPdf, PICTURE } from "../support/pdf-files.ts";

test("the asker learns of scanned pages in an attached PDF", async () => {
  const app = await testApp((await testWorld()).quotesEnv);
  const bytes = buildPdf([["The Varnholm tidal barrage cost more than the board expected."], [PICTURE]]);
  const { brief } = await app.ask({ web: false }, { files: [{ name: "memo.pdf", bytes }] });
  expect(brief.notices).toContain("memo.pdf was read in part: no text on page 2; run OCR on any that is a scan.");
});
