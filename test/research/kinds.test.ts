import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { KINDS } from "../../src/research/kinds/index.ts";
import { parseRequest } from "../../src/research/schema/request.ts";
import { continuation, offersFor } from "../../src/runs/continue.ts";

const runOf = (request) => ({ id: "parent", request: parseRequest({ question: "What did it cost?", ...request }) });
const ended = (status, sources = 2) => ({ status, sources, summary: status === "stopped" ? null : {} });

test("no code outside the kinds' folder tells a kind by its name", () => {
  const name = `"(?:${KINDS.join("|")})"`;
  const byName = new RegExp(
    `\\bkind [!=]== ${name}|${name}\\]\\.includes\\(\\S*kind\\)|switch \\(\\S*request\\.kind\\)`,
  );
  const files = ["src", "adapters"]
    .flatMap((root) => readdirSync(root, { recursive: true, encoding: "utf8" }).map((path) => `${root}/${path}`))
    .filter((path) => path.endsWith(".ts") && !path.includes("research/kinds"));
  expect(files.length).toBeGreaterThan(100);
  expect(files.filter((path) => byName.test(readFileSync(path, "utf8")))).toEqual([]);
});

test.each([
  [{}, ended("complete"), ["followup", "deeper", "share"]],
  [{ depth: "deep" }, ended("partial"), ["followup", "share"]],
  [{ kind: "prospects" }, ended("complete"), ["followup", "share", "export"]],
  [{ kind: "followup" }, ended("complete"), ["followup"]],
  [{ kind: "export" }, ended("complete"), []],
  [{}, ended("no_evidence"), []],
  [{ kind: "market" }, ended("stopped"), ["salvage"]],
  [{ kind: "market" }, ended("stopped", 0), []],
  [{ kind: "followup" }, ended("stopped"), []],
])("after %j has ended as %j, the offers are %j", (request, end, offers) => {
  expect(offersFor(runOf(request), end)).toEqual(offers);
});

test.each(["followup", "deeper", "salvage"])("%s keeps the bounds on what may be read", (offer) => {
  const bounds = { sites: ["europa.eu"], exclude: ["reddit.com"], since: "2026-03-01", web: false };
  expect(continuation(runOf(bounds), { offer, question: "And in 2025?" })).toMatchObject({
    ...bounds,
    parentId: "parent",
  });
});
