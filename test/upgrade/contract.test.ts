import { readdirSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { observeContract } from "./contract/observe.ts";
import { FIXTURES } from "./fixture.ts";

test("all that a release offered to other programs is still there", { timeout: 300_000 }, async () => {
  const released = readdirSync(FIXTURES)
    .filter((file) => file.endsWith(".contract.txt"))
    .flatMap((file) => readFileSync(new URL(file, FIXTURES), "utf8").trim().split(/\r?\n/));
  expect(released).not.toEqual([]);
  const today = new Set(await observeContract(fileURLToPath(new URL("../..", import.meta.url))));
  expect(released.filter((fact) => !today.has(fact))).toEqual([]);
});
