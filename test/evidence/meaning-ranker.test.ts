import { beforeEach, expect, test, vi } from "vitest";
import { keyOf } from "../../src/embeddings/vectors.ts";
import { createMeaningRanker, type MeaningDeps } from "../../src/evidence/meaning-ranker.ts";
import { wordRanker } from "../../src/evidence/ranker.ts";
import { synonymModel } from "../embeddings/synonyms.ts";
import { filler, ledgerOf, page, TIMELESS } from "./documents.ts";

const { embedder } = await synonymModel();
const passages = vi.spyOn(embedder, "passages");
const embedded = () => passages.mock.calls.flatMap(([texts]) => texts);
beforeEach(() => void passages.mockClear());

const rankerWith = (deps: Partial<MeaningDeps> = {}) =>
  createMeaningRanker({
    embedder: async () => embedder,
    storedVectors: async () => undefined,
    onError: vi.fn(),
    ...deps,
  });
const parts = ["Two bags each.", "Dogs travel on a lead."].map((text) => ({ text, locator: text }));
const RULES = page("file:rules.md", "", { title: "Rules", parts });

test("an attachment's passage is found by meaning alone, and embedded once", async () => {
  const [ranker, ledger] = [rankerWith(), ledgerOf(RULES)];
  const [[matches]] = await Promise.all([1, 2].map(() => ranker.rank(ledger, ["May I bring my puppy?"], TIMELESS)));
  expect(matches).toMatchObject([{ passage: { id: "P2" }, wordScore: 0, similarity: expect.closeTo(1, 1) }]);
  expect(embedded()).toHaveLength(2);
  expect(await ranker.rank(ledger, ["puppy"], { ...TIMELESS, only: ({ id }) => id !== "P2" })).toEqual([[]]);
});

test("the library's vectors are used in place of embedding again", async () => {
  const texts = parts.map(({ text }) => `Rules\n${text}`);
  const vectors = await embedder.passages(texts);
  const stored = new Map(texts.map((text, at) => [keyOf(text), vectors[at]]));
  passages.mockClear();
  const ranker = rankerWith({ storedVectors: async () => (key) => stored.get(key) });
  expect((await ranker.rank(ledgerOf(RULES), ["puppy"], TIMELESS))[0]).toHaveLength(1);
  expect(embedded()).toEqual([]);
});

test("on the web, meaning reorders the best by words, and a run embeds few passages however much it asks", async () => {
  const ledger = ledgerOf(
    page("https://a.example/", "The night bridge is lit."),
    page("https://b.example/", "The night ferry is slower than the one by day."),
    ...Array.from({ length: 10 }, (_, at) => page(`https://${at}.example/`, filler(`mill${at}`, 60))),
  );
  const ranker = rankerWith();
  const [matches] = await ranker.rank(ledger, ["night boat"], TIMELESS);
  expect(matches.map(({ passage }) => passage.sourceId)).toEqual(["S2", "S1"]);
  for (let at = 0; at < 10; at += 1) await ranker.rank(ledger, [`mill${at}`], TIMELESS);
  expect(embedded().length).toBeLessThan(100);
});

test("it goes by words when the model fails", async () => {
  const [onError, ledger] = [vi.fn(), ledgerOf(RULES)];
  passages.mockRejectedValueOnce(new Error("ended"));
  const ranked = await rankerWith({ onError }).rank(ledger, ["bags"], TIMELESS);
  expect(ranked).toEqual(await wordRanker.rank(ledger, ["bags"], TIMELESS));
  expect(onError).toHaveBeenCalledOnce();
});
