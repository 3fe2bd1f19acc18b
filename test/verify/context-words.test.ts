import { expect, test } from "vitest";
import { checkClaim } from "../../src/verify/check.ts";

const sources = [
  "The harbour board opened the northern gate in 2019. Many other things happened on the coast, before and after. A storm came in 2021.",
];

test("a year that the source has only for another event does not pass", () => {
  expect(checkClaim({ text: "The board opened the northern gate in 2021." }, { sources }).problems).toEqual([
    'Where the claim has "2021", the cited text has "2019".',
  ]);
});

test("a paraphrase that moves the words around its figure passes", () => {
  expect(
    checkClaim({ text: "In 2019 the northern gate was opened, and in 2021 there was a storm." }, { sources }).problems,
  ).toEqual([]);
});

test("a word that only the claim's own figure has outweighs those around another", () => {
  const source = "The company employs 300 people in Paris, as it has for years. Its Berlin office has a staff of 500.";
  expect(checkClaim({ text: "The company employs 500 people in Berlin." }, { sources: [source] }).problems).toEqual([]);
});
