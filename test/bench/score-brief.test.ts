import { expect, test } from "vitest";
import { spread } from "../../bench/eval/corpus.ts";
import { mentionsAny, unbackedFigures } from "../../bench/eval/score-brief.ts";
import type { Claim } from "../../src/research/schema/brief.ts";

const claim = (text: string, verdict: Claim["verdict"] = "supported"): Claim => ({
  id: "C1",
  text,
  kind: "fact",
  passageIds: ["P1"],
  cells: null,
  formula: null,
  verdict,
  problems: [],
  revisedFrom: null,
});

test.each([
  ["It cost €412 million.", "412 MILLION", true],
  ["It cost €4120.", "412", false],
  ["It cost 6x40.", "6.40", false],
  ["河谷由侵蚀形成。", "侵蚀", true],
])("%s mentions %s: %s", (text, answer, expected) => {
  expect(mentionsAny({ claims: [claim(text)] }, [answer])).toBe(expected);
});

test("a wrong figure counts only when it goes out as supported", () => {
  const claims = [
    claim("In 2025 it was 5200 tonnes."),
    claim("It was 5,300 tonnes."),
    claim("It was 9.", "unsupported"),
  ];
  const passages = [{ id: "P1", sourceId: "S1", text: "The harvest was 5,200 tonnes.", locator: null }];
  expect(unbackedFigures({ question: "And in 2025?", claims, passages, sources: [] })).toEqual([claims[1]]);
});

test("a limit samples the whole list", () => {
  expect(spread([0, 1, 2, 3, 4, 5], 3)).toEqual([0, 2, 4]);
  expect(spread([0, 1], Infinity)).toEqual([0, 1]);
});
