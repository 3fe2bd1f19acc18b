import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { startHub } from "../../stand-ins/embedding-model.ts";
import { testApp, testWorld } from "../../support/app.ts";
import { runCommand } from "../../support/command.ts";

test("index downloads the model and embeds the folder, and a question then finds by meaning", async () => {
  const [world, hub] = await Promise.all([testWorld(), startHub()]);
  onTestFinished(() => hub.close());
  const docsDir = join(world.folder, "docs");
  mkdirSync(docsDir);
  writeFileSync(join(docsDir, "rules.md"), "# Rules\n\nDogs travel on a lead.");
  writeFileSync(join(docsDir, "scan.pdf"), "not a PDF");
  const env = { ...world.env, ...hub.env };
  const { ask } = await testApp(env);
  const request = { question: "May I bring my puppy?", docsDir, web: false, depth: "quick" } as const;

  expect((await ask(request)).brief.status).toBe("no_evidence");
  expect(hub.state.requests).toBe(0);

  expect(await runCommand(["index", "docs"], env, world.folder)).toMatchObject({
    status: 0,
    stdout: "1 document can be searched by words and meaning (1 passage newly embedded).\n",
    stderr: expect.stringMatching(/Skipped scan.pdf[^]*Downloading[^]*Embedding: 1 of 1 document/),
  });

  const { brief } = await ask(request);
  expect(brief.passages.map(({ text }) => text)).toEqual(["Rules\nDogs travel on a lead."]);
  expect(brief.notices).toEqual([expect.stringMatching(/1 file in the library .* not searched: scan.pdf/)]);
});

test("index without a folder names the setting", async () => {
  const { folder, quotesEnv } = await testWorld();
  const { status, stderr } = await runCommand(["index"], quotesEnv, folder);
  expect([status, stderr]).toEqual([2, expect.stringContaining("FOOTNOTE_DOCS_DIR")]);
});
