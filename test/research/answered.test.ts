import { expect, test } from "vitest";
import { briefHtml } from "../../src/report/html.ts";
import { plan, sentence, tagIn, verdict, type Prompt } from "../stand-ins/model-script.ts";
import { testApp, testWorld } from "../support/app.ts";

const COST = "The Varnholm tidal barrage cost €412 million to build.";
const LOAN = "The loan runs for 30 years and is repaid from sales of power.";
const note = (text: string) => ({ cite: [], text, kind: "note", formula: null });
const paragraph = (sentences: object[], heading: string | null = null) => [
  { type: "paragraph", heading, columns: [], sentences },
];
const isPageOne = ({ sections }: Prompt) => sections.includes("summary");
const numberOf = ({ input }: Prompt, text: string) =>
  Number.parseInt(
    tagIn(input, "brief")
      .split("\n")
      .find((line) => line.includes(text))!,
  );

async function ask(script, request = {}, worldOptions = {}) {
  const world = await testWorld(worldOptions);
  world.model.script(script);
  const app = await testApp(world.env);
  return { world, app, ...(await app.ask(request)) };
}

test.each([
  [0.9, "yes", undefined],
  [0.75, "partly", "Partly answered. Missing: running costs. Attach the operator's accounts."],
  [0.5, "partly", "Partly answered. Missing: running costs. Attach the operator's accounts."],
  [0.2, "no", "Not answered. Missing: running costs. Attach the operator's accounts."],
])("a last verdict of %d is answered %s, and that is said first", async (score, answered, notice) => {
  const { brief, finished, of, world } = await ask(({ agent }) =>
    agent === "judge"
      ? { ...verdict(score, ["running costs"]), whatToTry: "Attach the operator's accounts." }
      : undefined,
  );
  expect(brief).toMatchObject({ answered, status: "complete" });
  expect([brief.notices[0], finished.summary?.notices[0], of("answer")[0].summary.notices[0]]).toEqual([
    notice,
    notice,
    notice,
  ]);
  expect(world.model.callsTo("analyst")).toHaveLength(answered === "no" ? 1 : 3);
});

test("page one is written from the very passages of the last verdict, which follows the last search", async () => {
  const { world, brief } = await ask((prompt) => {
    if (prompt.agent !== "judge") return undefined;
    return prompt.input.includes("Kestrel harbour") ? verdict(0.9) : verdict(0.5, ["Kestrel dredging"]);
  });
  expect(brief.answered).toBe("yes");
  expect(world.model.callsTo("analyst").find(isPageOne)?.passages).toEqual(
    world.model.callsTo("judge").at(-1)?.passages,
  );
});

test("a writer that finds no answer overrules a satisfied judge", async () => {
  const { brief } = await ask((prompt) =>
    isPageOne(prompt)
      ? { summary: [note("The sources do not give it.")], findings: [sentence(prompt, LOAN, "30 years")], notes: [] }
      : undefined,
  );
  expect(brief.answered).toBe("no");
});

test("a gap is looked for inside a long document before the web is searched again", async () => {
  const filler = Array.from(
    { length: 900 },
    (_, n) => `The Varnholm tidal barrage cost review ${n} found gate ${n} in order, as in every year before.`,
  );
  const pages = [
    { path: "/report", title: "Report", text: [...filler, "Insurance premiums came to €2 million."].join("\n") },
  ];
  const { of, brief, world } = await ask(
    (prompt) => {
      if (prompt.agent !== "judge") return undefined;
      const basis = [prompt.passages.at(-1)!.id];
      return {
        ...(prompt.input.includes("premiums came") ? verdict(0.9) : verdict(0.5, ["insurance premiums"])),
        basis,
      };
    },
    {},
    { pages },
  );
  expect([brief.answered, of("search").length]).toEqual(["yes", 1]);
  expect(of("tool")[0].text).toContain("insurance premiums");
  const [first, second] = world.model.callsTo("judge");
  expect(second.passages.map(({ id }) => id)).toContain(first.passages.at(-1)!.id);
});

test("advice is the answer, marked as Footnote's own, and may bring no new figure", async () => {
  const { finished, brief } = await ask(
    (prompt) => {
      if (!isPageOne(prompt)) return undefined;
      const advice = ["Survey the ground first.", "Set aside €90 million."].map((text) =>
        sentence(prompt, text, "soft ground", { kind: "recommendation" }),
      );
      return { summary: advice, findings: [], notes: [] };
    },
    { depth: "quick" },
  );
  expect(finished.summary?.answer).toMatchObject([
    { label: "Footnote's recommendation", text: "Survey the ground first." },
  ]);
  expect(brief.claims[1].verdict).toBe("unsupported");
});

test("a comparison has its table on page one, under a short title", async () => {
  const comparison = { things: ["first budget", "final cost"], criteria: ["amount"] };
  const { brief, world } = await ask((prompt) => {
    if (prompt.agent === "planner") return plan(prompt, { comparison, title: "The barrage's cost" });
    if (!isPageOne(prompt)) return undefined;
    const row = sentence(prompt, "First budget | €350 million", "€350 million");
    return {
      summary: [sentence(prompt, COST, "€412")],
      findings: [{ type: "table", columns: ["Stage", "Amount"], sentences: [row] }],
      notes: [],
    };
  });
  expect(tagIn(world.model.callsTo("analyst").find(isPageOne)!.input, "table-to-fill")).toContain(
    "first budget; final cost",
  );
  expect(brief.sections[1]).toMatchObject({ key: "findings", blocks: [{ type: "table" }] });
  expect(briefHtml(brief)).toMatch(/<h1[^>]*>The barrage.+s cost<\/h1>\s*<p class="question"/);
});

test("a fact stands once, and page one does not call unknown what the body gives", async () => {
  const [repeat, gap] = ["Building the barrage cost €412 million.", "No source gives the term of the loan."];
  const { brief } = await ask((prompt) => {
    if (prompt.agent === "judge") return verdict(0.75, ["loan term"]);
    if (isPageOne(prompt)) return { summary: [sentence(prompt, COST, "€412")], findings: [], notes: [note(gap)] };
    if (prompt.sections.includes("context"))
      return { context: paragraph([sentence(prompt, repeat, "€412")]), evidence: [] };
    if (prompt.agent === "analyst") {
      const sentences = [
        sentence(prompt, LOAN, "30 years"),
        sentence(prompt, "Soft ground was blamed.", "soft ground"),
      ];
      return { analysis: paragraph(sentences, "Money"), implications: [] };
    }
    if (prompt.agent !== "editor") return undefined;
    const pair = (one: string, other: string) => ({ number: numberOf(prompt, one), other: numberOf(prompt, other) });
    return {
      repeats: [pair(repeat, COST), pair("Soft ground", COST)],
      outdated: [pair(gap, LOAN), pair("loan term", LOAN)],
    };
  });
  const textsIn = ({ blocks }) =>
    blocks.flatMap(({ claimIds }) => claimIds).map((id) => brief.claims.find((claim) => claim.id === id)?.text);
  expect(Object.fromEntries(brief.sections.map((section) => [section.key, textsIn(section)]))).toEqual({
    summary: [COST],
    findings: [LOAN],
    analysis: ["Soft ground was blamed."],
  });
  expect(brief).toMatchObject({ answered: "yes", notices: [] });
  expect(briefHtml(brief)).toContain("<h3>Money</h3>");
});

test("at deep, each sub-question has a writer of its own", async () => {
  const world = await testWorld();
  const { of } = await (await testApp(world.env)).ask({ depth: "deep" });
  const focuses = world.model.callsTo("analyst").map(({ input }) => tagIn(input, "focus"));
  expect(focuses.filter(Boolean).toSorted()).toEqual(of("plan")[0].subQuestions.toSorted());
});

test("without a model, a question that nothing answers is not called answered", async () => {
  const app = await testApp((await testWorld()).quotesEnv);
  expect((await app.ask()).brief.answered).toBe("yes");
  const { brief } = await app.ask({ question: "Who painted the ceiling of the Varnholm opera house?" });
  expect([brief.answered, brief.notices[0]]).toEqual(["no", expect.stringMatching(/^Not answered\./)]);
});

const planning = (answerForm: string) => (prompt: Prompt) =>
  prompt.agent === "planner" ? plan(prompt, { answerForm }) : undefined;

test.each([
  ["fact", "standard", 1],
  ["advice", "standard", 3],
])("an answer that is one %s has, at %s, %d writers", async (answerForm, depth, writers) => {
  const { world } = await ask(planning(answerForm), { depth });
  expect(world.model.callsTo("analyst")).toHaveLength(writers);
});

test("an answer from many figures has them in a checked table, and its notes give each result", async () => {
  const { brief } = await ask((prompt) => {
    if (prompt.agent !== "analyst") return planning("figures")(prompt);
    const row = {
      ...sentence(prompt, "Cost | €412 million | €13.7 million", "€412"),
      kind: "calculation",
      formula: "412 / 30",
    };
    row.cite.push(...sentence(prompt, LOAN, "30 years").cite);
    const table = { type: "table", heading: null, columns: ["Item", "In all", "A year"], sentences: [row] };
    return { summary: [sentence(prompt, COST, "€412")], findings: [table], notes: [] };
  });
  expect(brief.sections[1].blocks[0].type).toBe("table");
  expect(brief.status).toBe("complete");
  expect(briefHtml(brief)).toContain("412 / 30 = 13.7333");
  expect(briefHtml(brief)).toMatch(/<mark[^>]*>30\b/);
});
