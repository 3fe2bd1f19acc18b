import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { testWorld } from "../support/app.ts";
import { runCommand } from "../support/command.ts";

const DOCUMENTS = {
  "animals.md": "# Animals\n\nDogs and cats travel free, on a lead or in a basket.",
  "refunds.md": "# Refunds\n\nFares are returned in full when a sailing is cancelled.",
  "galley.md": "# Galley\n\nSoup and sandwiches are sold on the lower deck.",
};

test("the default model, from Hugging Face, finds an answer that shares no word with its question", async () => {
  const world = await testWorld();
  mkdirSync(join(world.folder, "docs"));
  for (const [name, text] of Object.entries(DOCUMENTS)) writeFileSync(join(world.folder, "docs", name), text);
  const network = Object.entries(process.env).filter(([name]) =>
    /_PROXY$|^NODE_EXTRA_CA_CERTS$|^HF_ENDPOINT$/i.test(name),
  );
  const env = { ...Object.fromEntries(network), ...world.env, FOOTNOTE_EMBEDDING_MODEL: "" };
  const footnote = (...args: string[]) => runCommand(args, env, world.folder);

  expect(await footnote("index", "docs")).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("by words and meaning (3 passages"),
  });
  expect((await footnote("index", "docs")).stdout).toContain("(0 passages");

  const { stdout } = await footnote(
    "ask",
    "May my pet come along?",
    "--docs",
    "docs",
    "--no-web",
    "--depth",
    "quick",
    "--json",
  );
  expect(JSON.parse(stdout).sources.map(({ url }) => url)).toEqual(["file:animals.md"]);
});
