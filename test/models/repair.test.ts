import fc from "fast-check";
import { expect, test } from "vitest";
import { z } from "zod";
import { repair, shapeOf } from "../../src/models/repair.ts";

const output = z.object({
  score: z.number().max(1),
  goodEnough: z.boolean(),
  missing: z.array(z.string()).max(2),
  note: z.string().nullable(),
});
const clean = { score: 0.5, goodEnough: false, missing: ["a {b}, ]"], note: null };
const json = JSON.stringify(clean);

test.each([
  ["a code fence", `Here it is:\n\`\`\`json\n${json}\n\`\`\`\nAnything else?`],
  ["a think block holding a draft", `<think>{"score": 0.9, "goodEnough": true}</think>${json}`],
  ["reasoning without its opening tag", `Perhaps {"score": 0.9, "goodEnough": true}</think>\n${json}`],
  ["braces in the prose before it", `The set {a, b} gives ${json}`],
  ["trailing commas", json.replace('"]', '",]').replace("null}", "null,\n}")],
  ["single quotes, bare names and a comment", `{score: 0.5, 'goodEnough': False, /* thin */ missing: ["a {b}, ]"]}`],
  ["slips of form", '{"Score": "0.5", "good_enough": "False", "missing": "a {b}, ]"}'],
])("finds the answer despite %s", (_, reply) => {
  expect(repair(reply, { output })).toEqual(clean);
});

test.each([
  ["a value out of range", '{"score": 85, "goodEnough": true}'],
  ["a field that cannot be empty", '{"score": 0.5}'],
  ["an answer inside unfinished reasoning", `<think>${json}`],
  ["half an object", json.slice(0, 30)],
])("invents nothing for %s", (_, reply) => {
  expect(repair(reply, { output })).toBeNull();
});

test("some other object does not pass for an empty list of failures", () => {
  expect(repair('{"verdict": "all wrong"}', { output: z.object({ failures: z.array(z.string()) }) })).toBeNull();
});

test("any text survives inside a fenced answer", () => {
  const property = fc.property(fc.string({ unit: "grapheme" }), (note) => {
    expect(repair(`\`\`\`\n${JSON.stringify({ ...clean, note })}\n\`\`\``, { output })?.note).toBe(note);
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test("a schema is shown in a compact form", () => {
  expect(shapeOf(output)).toBe('{"score": number, "goodEnough": boolean, "missing": [string], "note": string | null}');
});

test.each([
  ["an empty example after it", '{"failures": ["one"]} If all had held I would say {"failures": []}.', ["one"]],
  ["an empty example before it", 'Not {"failures": []} but {"failures": ["one"]}', ["one"]],
  ["the field's name left out", '```json\n["one"]\n```', ["one"]],
  ["a longer draft before it", 'Draft: {"failures": ["two, I think"]} Final: {"failures": ["one"]}', ["one"]],
  ["a list around it", '[{"failures": ["one"]}]', ["one"]],
  ["nothing but an empty list", "[]", []],
])("reads a list of failures with %s", (_, reply, failures) => {
  expect(repair(reply, { output: z.object({ failures: z.array(z.string()) }) })).toEqual({ failures });
});

test("a choice that is missing or unknown becomes the first", () => {
  const sentences = z.object({ all: z.array(z.object({ text: z.string(), kind: z.enum(["fact", "note"]) })) });
  const reply = '{"all": [{"text": "a"}, {"text": "b", "kind": "finding"}, {"text": "c", "kind": "Note"}]}';
  expect(repair(reply, { output: sentences })?.all.map(({ kind }) => kind)).toEqual(["fact", "fact", "note"]);
});

const verdicts = z.object({ failures: z.array(z.object({ number: z.int(), reason: z.string() })) });

test.each([
  'The "north gate" leaked.',
  'It says "no", and then "maybe": twice.',
  'A 27" screen, {not} a 30" one (or a 32").',
  'A 27" screen.',
  'It is called "Varnholm"',
  'The "gate" [P1] held 412.',
  "It cost \\(€412\\) million.",
  "It is in C:\\users.",
])("text that is not escaped comes through as written: %s", (reason) => {
  const reply = `{"failures": [{"reason": "${reason}", "number": 1}, {"number": 2, "reason": "${reason}"}]}`;
  expect(repair(reply, { output: verdicts })?.failures).toEqual([1, 2].map((number) => ({ number, reason })));
});

test("a verdict that breaks off at any point is no verdict, even after an empty example", () => {
  const whole = '{"failures": [{"number": 1, "reason": "A 27" gate."}, {"number": 2, "reason": "No [] here."}]}';
  for (let end = '{"failures'.length; end < whole.length; end += 1) {
    for (const before of ["", 'If all held: {"failures": []}. Mine: '])
      expect(repair(before + whole.slice(0, end), { output: verdicts })).toBeNull();
  }
});

test.each(['{"failures": [}', '{"failures": [...]}', '{"failures": }', '{"failures": [], {"number": 1}]}'])(
  "%s is not read as all held",
  (reply) => expect(repair(reply, { output: verdicts })).toBeNull(),
);
