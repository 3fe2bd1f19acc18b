import { expect, test } from "vitest";
import type { Passage } from "../../src/evidence/document.ts";
import { Ledger } from "../../src/evidence/ledger.ts";
import { filler, ledgerOf, page, TIMELESS, TIMELY } from "./documents.ts";
import { wordRanker } from "../../src/evidence/ranker.ts";
import { selectPassages } from "../../src/evidence/select.ts";

const textOf = (passages: Passage[]) => passages.map(({ text }) => text).join("");
const sourcesOf = (passages: Passage[]) => passages.map(({ sourceId }) => sourceId);
const select = (ledger, queries, need) => selectPassages(ledger, wordRanker, { ...need, queries });

test("sources and passages share one id space, and a page is added once", () => {
  const parts = [
    { text: "One.", locator: "page 1" },
    { text: "Two.", locator: "page 2" },
  ];
  const ledger = ledgerOf(page("https://a.example/x", "", { parts }), page("https://b.example/", "Three."));
  expect(ledger.add(page("https://www.a.example/x?utm_medium=mail#top", "Changed.")).id).toBe("S1");
  expect(ledger.has("http://b.example")).toBe(true);
  expect(ledger.documents).toHaveLength(2);
  expect(ledger.passagesOf("S1")).toEqual([
    { id: "P1", sourceId: "S1", text: "One.", locator: "page 1" },
    { id: "P2", sourceId: "S1", text: "Two.", locator: "page 2" },
  ]);
  expect(ledger.passage("P3")?.sourceId).toBe("S2");
  expect(ledger.passage("P9")).toBeUndefined();
});

test("the answer at the foot of a 1.3 MB page comes first, within a small budget", async () => {
  const ledger = ledgerOf(page("https://a.example/", `${filler("dock", 4900)}\nThe lighthouse is 41 metres tall.`));
  const ranked = await select(ledger, ["How tall is the lighthouse?"], { ...TIMELESS, maxChars: 2000 });
  expect(textOf(ranked.slice(0, 2))).toContain("41 metres");
  expect(textOf(ranked).length).toBeLessThanOrEqual(2000);
});

test("each sub-question gets a share", async () => {
  const ledger = ledgerOf(
    page("https://a.example/", filler("dock", 30)),
    page("https://b.example/", "Tolls rose. Eels thrive."),
  );
  expect(textOf(await select(ledger, ["dock clerk note", "eels"], { ...TIMELESS, maxChars: 700 }))).toContain(
    "Eels thrive.",
  );
});

test("one long source does not crowd out another", async () => {
  const ledger = ledgerOf(
    page("https://a.example/", filler("dock", 40)),
    page("https://b.example/", "The dock has one clerk."),
  );
  expect(sourcesOf(await select(ledger, ["dock clerk"], { ...TIMELESS, maxChars: 3000 }))).toContain("S2");
});

test("a question that shares no word with the pages still gets passages from each", async () => {
  const ledger = ledgerOf(
    page("https://a.example/", filler("dock", 20)),
    page("https://b.example/", filler("mill", 20)),
  );
  const ranked = await select(ledger, ["Bến tàu rộng bao nhiêu?"], { ...TIMELESS, maxChars: 2000 });
  expect(new Set(sourcesOf(ranked))).toEqual(new Set(["S1", "S2"]));
  expect(textOf(ranked).length).toBeGreaterThan(1500);
});

test("ranking can be held to some sources", async () => {
  const ledger = ledgerOf(page("https://a.example/", "The toll is 4."), page("https://b.example/", "Eels thrive."));
  expect(
    sourcesOf(
      await select(ledger, ["toll"], { ...TIMELESS, maxChars: 500, only: ({ sourceId }) => sourceId === "S2" }),
    ),
  ).toEqual(["S2"]);
});

test("of equal passages, a preferred site comes first and a forum last", async () => {
  const ledger = new Ledger({ preferSites: ["liked.example"] });
  for (const [at, host] of ["forum.a.example", "b.example", "liked.example"].entries()) {
    ledger.add(page(`https://${host}/`, `The toll is ${at}.`));
  }
  expect(sourcesOf(await select(ledger, ["toll"], { ...TIMELESS, maxChars: 500 }))).toEqual(["S3", "S2", "S1"]);
});

test("stale and undated sources sink only where time matters", async () => {
  const dated = ["2016-01-01", null, "2026-10-01"].map((published, at) =>
    page(`https://${at}.example/`, `The toll is ${at}.`, { published }),
  );
  expect(sourcesOf(await select(ledgerOf(...dated), ["toll"], { ...TIMELESS, maxChars: 500 }))).toEqual([
    "S1",
    "S2",
    "S3",
  ]);
  expect(sourcesOf(await select(ledgerOf(...dated), ["toll"], { ...TIMELY, maxChars: 500 }))).toEqual([
    "S3",
    "S2",
    "S1",
  ]);
});

test("a copy of a story counts once, but what it adds is kept", async () => {
  const story = filler("dock", 8);
  const ledger = ledgerOf(
    page("https://wire.example/", story),
    page("https://paper.example/", `${story}\nUpdate\nThe dock has since closed.`),
    page("https://other.example/", `${filler("mill", 8)}\n${filler("dock", 1)}`),
  );
  expect(ledger.sources.map(({ copyOf }) => copyOf)).toEqual([null, "S1", null]);
  const ranked = await select(ledger, ["dock"], { ...TIMELESS, maxChars: 9000 });
  expect(textOf(ranked.filter(({ sourceId }) => sourceId === "S2"))).toBe("Update\nThe dock has since closed.");
});
