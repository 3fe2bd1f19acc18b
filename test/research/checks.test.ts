import { expect, test } from "vitest";
import type { RequestInput } from "../../src/research/schema/request.ts";
import { sentence, tagIn, type Prompt, type Script } from "../stand-ins/model-script.ts";
import { testApp, testWorld } from "../support/app.ts";

const RIGHT = "The barrage cost €412 million.";
const WRONG = "The barrage cost €421 million.";

/** A run whose page one is a sound answer followed by these findings. */
async function runWith(
  findings: (prompt: Prompt) => object[],
  script?: Script,
  request: Partial<RequestInput> = { depth: "quick" },
) {
  const world = await testWorld();
  world.model.script(
    (prompt) =>
      prompt.sections.includes("summary")
        ? {
            summary: [sentence(prompt, "The barrage has 14 turbines.", "14 turbines")],
            findings: findings(prompt),
            notes: [],
          }
        : undefined,
    // The test's own script may take page one over.
    { optional: script !== undefined },
  );
  if (script) world.model.script(script);
  const app = await testApp(world.env);
  const outcome = await app.ask(request);
  return { ...outcome, world, app, findings: outcome.brief.claims.filter(({ id }) => id.startsWith("lead")).slice(1) };
}

const revising =
  (text: string): Script =>
  (prompt) =>
    prompt.agent === "reviser" ? { revisions: [{ number: 1, ...sentence(prompt, text, "€412") }] } : undefined;

test("a wrong figure is caught in code, and only that sentence goes back and is checked again", async () => {
  const { findings, world, brief, of } = await runWith((prompt) => [sentence(prompt, WRONG, "€412")], revising(RIGHT));
  expect(findings).toMatchObject([{ text: RIGHT, verdict: "supported", revisedFrom: WRONG }]);
  expect(world.model.callsTo("reviser").map(({ sentences }) => sentences)).toEqual([[{ number: 1, text: WRONG }]]);
  expect(world.model.callsTo("checker").map(({ sentences }) => sentences.map(({ text }) => text))).toEqual([
    ["The barrage has 14 turbines."],
    [RIGHT],
  ]);
  expect(of("checked")).toMatchObject([{ held: 1, corrected: 1, unsupported: 0 }]);
  expect(brief.status).toBe("complete");
});

test.each([
  ["quick", 1],
  ["deep", 2],
] as const)(
  "at %s, a figure that stays wrong after %i revisions is marked and kept out of chat",
  async (depth, revisions) => {
    let figure = 500;
    const { findings, world, finished, of } = await runWith(
      (prompt) => [sentence(prompt, WRONG, "€412")],
      (prompt) => revising(`It cost €${(figure += 7)} million.`)(prompt),
      { depth },
    );
    expect(world.model.callsTo("reviser")).toHaveLength(revisions);
    expect(findings).toMatchObject([{ verdict: "unsupported", problems: [expect.stringContaining("million")] }]);
    expect(finished.status).toBe("needs_review");
    expect([finished.summary?.findings, of("answer")[0].summary.findings]).toEqual([[], []]);
  },
);

test("a sentence that the analyst withdraws is left out and counted", async () => {
  const { findings, of, brief } = await runWith((prompt) => [sentence(prompt, WRONG, "€412")], revising(""));
  expect(findings).toEqual([]);
  expect(brief.sections.map(({ key }) => key)).toEqual(["summary"]);
  expect(of("checked")).toMatchObject([{ removed: 1 }]);
});

test("a bare passage id is no sentence, and one revision given for two sentences is kept once", async () => {
  const { findings } = await runWith(
    (prompt) => ["P2", WRONG, "It cost €500 million."].map((text) => sentence(prompt, text, "€412")),
    (prompt) =>
      prompt.agent === "reviser"
        ? { revisions: [1, 2].map((number) => ({ number, ...sentence(prompt, RIGHT, "€412") })) }
        : undefined,
  );
  expect(findings).toMatchObject([{ text: RIGHT, revisedFrom: WRONG }]);
});

test("the checker sees only cited passages, and its objection stands when the same sentence comes back", async () => {
  const negated = "The barrage never cost €412 million.";
  let asked = 0;
  const { findings, world } = await runWith(
    (prompt) => [sentence(prompt, negated, "€412")],
    (prompt) =>
      prompt.agent === "checker" && asked++ === 0
        ? { failures: [{ number: 2, reason: "The passage says that it did." }] }
        : revising(negated)(prompt),
  );
  expect(findings).toMatchObject([{ verdict: "unsupported", problems: ["The passage says that it did."] }]);
  expect(world.model.callsTo("checker")[0].input).not.toContain("€350");
});

test("an objection to a sentence that does not exist leaves them all unchecked", async () => {
  const { brief } = await runWith(
    () => [],
    ({ agent }) => (agent === "checker" ? { failures: [{ number: 0, reason: "Wrong." }] } : undefined),
  );
  expect(brief.claims.map(({ verdict }) => verdict)).toEqual(["unchecked"]);
});

test("an unknown id, no citation, and a label used to dodge the checks each fail their sentence", async () => {
  const { findings, brief } = await runWith((prompt) => [
    { ...sentence(prompt, RIGHT, "€412"), cite: ["P99"] },
    { ...sentence(prompt, "The barrage is popular.", "€412"), cite: [] },
    { ...sentence(prompt, "The barrage is unpopular with 71% of voters.", "€412"), cite: [], kind: "note" },
    sentence(prompt, "It will earn €75 million.", "€412", { kind: "inference" }),
    sentence(prompt, "The barrage is a large project.", "€412", { kind: "inference" }),
  ]);
  expect(findings.map(({ verdict }) => verdict)).toEqual([
    "unsupported",
    "unsupported",
    "unsupported",
    "unsupported",
    "supported",
  ]);
  expect(findings[0]).toMatchObject({ passageIds: [], problems: [expect.stringContaining("P99")] });
  expect(
    brief.claims
      .flatMap(({ passageIds }) => passageIds)
      .every((id) => brief.passages.some((passage) => passage.id === id)),
  ).toBe(true);
});

test("a calculation is recomputed from the cited figures", async () => {
  const calculation = (prompt: Prompt, percent: number) => ({
    cite: [...sentence(prompt, "", "€412").cite, ...sentence(prompt, "", "€350").cite],
    text: `The barrage ran ${percent}% over its budget.`,
    kind: "calculation",
    formula: "(412 - 350) / 350 * 100",
  });
  const { findings } = await runWith((prompt) => [calculation(prompt, 18), calculation(prompt, 25)]);
  expect(findings.map(({ verdict }) => verdict)).toEqual(["supported", "unsupported"]);
});

test("links and images in a draft are removed: only code builds links", async () => {
  const { app, id } = await runWith((prompt) => [
    sentence(
      prompt,
      "It cost [€412 million](https://evil.example/a) ![x](https://evil.example/b.png) https://evil.example/c [P1].",
      "€412",
    ),
  ]);
  for (const format of ["json", "md", "html"] as const) {
    const text = new TextDecoder().decode((await app.runs.download(id, format))!.bytes);
    expect(text).toContain("€412 million");
    expect(text).not.toContain("evil.example");
  }
});

test("a table's rows are padded, cited and checked one by one", async () => {
  const { brief } = await runWith(
    () => [],
    (prompt) => {
      if (!prompt.sections.includes("analysis")) return undefined;
      const sentences = [
        sentence(prompt, "| Final | €412 million | 2026 |", "€412"),
        sentence(prompt, "First budget | €530 million", "€350"),
      ];
      return { analysis: [{ type: "table", columns: ["Stage", "Cost", "Year"], sentences }], implications: [] };
    },
    {},
  );
  expect(brief.claims.filter(({ cells }) => cells)).toMatchObject([
    { cells: ["Final", "€412 million", "2026"], verdict: "supported" },
    { cells: ["First budget", "€530 million", ""], verdict: "unsupported" },
  ]);
});

test("an analyst that finds no answer in the passages ends the run without evidence", async () => {
  const note = { cite: [], text: "The sources do not say.", kind: "note", formula: null };
  const { finished } = await runWith(
    () => [],
    ({ agent }) => (agent === "analyst" ? { summary: [note], findings: [], notes: [] } : undefined),
  );
  expect(finished.status).toBe("no_evidence");
});

test("today's date is no evidence for when something happened", async () => {
  const { findings } = await runWith((prompt) => [
    sentence(prompt, `The loan was repaid on ${/Today is ([\d-]+)/.exec(prompt.input)![1]}.`, "30 years"),
  ]);
  expect(findings.map(({ verdict }) => verdict)).toEqual(["unsupported"]);
});

const checkerSees = (world) => world.model.callsTo("checker")[0].input;

test("a doubt goes to the checker with the question, and costs no revision", async () => {
  const text = "The barrage cost €412 million, less than the €900 million feared.";
  const { findings, world } = await runWith((prompt) => [sentence(prompt, text, "€412")], undefined, {
    depth: "quick",
    question: "Did the Varnholm tidal barrage cost the €900 million that was feared?",
  });
  expect(findings).toMatchObject([{ text, verdict: "supported", revisedFrom: null }]);
  expect(checkerSees(world)).toContain(`${text}\n   Doubt: The figure "€900 million" is in the question`);
  expect(world.model.callsTo("checker")[0].question).toContain("€900 million");
});

test("a sentence may rest on several formulas, and another may repeat their result", async () => {
  const { findings } = await runWith((prompt) => [
    sentence(prompt, "An overrun of €62 million is a large one.", "14 turbines", { kind: "inference" }),
    {
      cite: [...sentence(prompt, "", "€412").cite, ...sentence(prompt, "", "€350").cite],
      text: "The barrage ran €62 million, or 18%, over its budget.",
      kind: "calculation",
      formula: "412 - 350; 62 / 350 * 100",
    },
  ]);
  expect(findings.map(({ verdict }) => verdict)).toEqual(["supported", "supported"]);
});

test("the checker sees what stands around a passage, apart from it, and judges a note against the evidence", async () => {
  const filler = "The works went on through the winter, and the crews were housed in the old customs shed. ".repeat(4);
  const memo = `Ferry Sigrid\n\n${filler}This concerns the ferry Sigrid.\n\nIt was laid up for 19 weeks. ${filler}\n\nIts refit cost €3 million. ${filler}`;
  const world = await testWorld();
  const note = { cite: [], text: "No source gives the cost of the refit.", kind: "note", formula: null };
  world.model.script((prompt) => {
    if (prompt.agent === "analyst")
      return {
        summary: [sentence(prompt, "The ferry was laid up for 19 weeks.", "19 weeks")],
        findings: [],
        notes: [note],
      };
    if (prompt.agent === "checker") return { failures: [{ number: 2, reason: "A passage gives it." }] };
    return undefined;
  });
  const app = await testApp({ ...world.env, FOOTNOTE_EVIDENCE_CHARS: "2000" });
  const files = [{ name: "memo.txt", bytes: new TextEncoder().encode(memo) }];
  const { brief } = await app.ask(
    { question: "How long was the ferry laid up?", depth: "quick", web: false },
    { files },
  );

  const [{ input, passages }] = world.model.callsTo("checker");
  const [cited] = brief.claims[0].passageIds;
  expect(tagIn(input, "context")).toMatch(new RegExp(`${cited} stands under: .*Ferry Sigrid`));
  expect(input).toContain("This concerns the ferry Sigrid.");
  const refit = passages.find(({ text }) => text.includes("€3 million"));
  expect(input).toMatch(new RegExp(`refit\\.\\n   Compare with: .*${refit.id}`));
  expect(brief.claims.map(({ verdict }) => verdict)).toEqual(["supported", "unsupported"]);
});

test("the checker is told the units of a table whose rows do not repeat them", async () => {
  const rows = Array.from({ length: 40 }, (_, n) => `Berth ${n + 1},${100 + n},${200 + n}`);
  const sheet = ['"(In thousands, except per berth)",,', "Item,2024,2025", ...rows].join("\n");
  const world = await testWorld();
  world.model.replies("querier", { sheetQueries: [] });
  world.model.script((prompt) =>
    prompt.agent === "analyst"
      ? { summary: [sentence(prompt, "Berth 40 took 239 thousand in 2025.", "Berth 40")], findings: [], notes: [] }
      : undefined,
  );
  const app = await testApp(world.env);
  const files = [{ name: "berths.csv", bytes: Buffer.from(sheet) }];
  await app.ask({ question: "What did berth 40 take?", depth: "quick", web: false }, { files });
  expect(tagIn(world.model.callsTo("checker")[0].input, "context")).toContain(
    "units: (In thousands, except per berth)",
  );
});

test("a revision that gives up a sound figure is not taken", async () => {
  const text = "The barrage cost €412 million in 1987.";
  const { findings } = await runWith((prompt) => [sentence(prompt, text, "€412")], revising("The barrage was costly."));
  expect(findings).toMatchObject([{ text, verdict: "unsupported", problems: [expect.stringContaining("1987")] }]);
});

test("a revised row keeps the cells that nothing was wrong with", async () => {
  const { brief } = await runWith(
    () => [],
    (prompt) => {
      if (!prompt.sections.includes("analysis")) return revising("Final | unknown | unknown")(prompt);
      const sentences = [sentence(prompt, "Final | €412 million | 1987", "€412")];
      return { analysis: [{ type: "table", columns: ["Stage", "Price", "Year"], sentences }], implications: [] };
    },
    {},
  );
  expect(brief.claims.filter(({ cells }) => cells)).toMatchObject([
    { cells: ["Final", "€412 million", "unknown"], verdict: "supported" },
  ]);
});
