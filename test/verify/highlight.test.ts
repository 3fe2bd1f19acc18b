import { expect, test } from "vitest";
import { supportingSpans } from "../../src/verify/highlight.ts";

const marked = (claim, passage) => supportingSpans(claim, passage).map(({ start, end }) => passage.slice(start, end));

test("marks what the claim uses, as the passage writes it", () => {
  const passage = "🙂 On March 5, 2024 its 12 plants made €4,213 million, “our best year ever”.";
  expect(marked('It made €4.2 billion in "our best year ever", it said on 5 March 2024.', passage)).toEqual([
    "March 5, 2024",
    "€4,213 million",
    "our best year ever",
  ]);
});

test("merges a figure into the quotation around it", () => {
  expect(marked('It will "hire 500 more staff".', "We will hire 500 more staff.")).toEqual(["hire 500 more staff"]);
});

test("does not mark the same digits in another unit", () => {
  expect(marked("It cost $5.", "It cost €5.")).toEqual([]);
});
