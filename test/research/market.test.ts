import { expect, test } from "vitest";
import type { Claim } from "../../src/research/schema/brief.ts";
import { toClaim } from "../../src/research/write/draft.ts";
import { toChart } from "../../src/research/kinds/market/chart.ts";
import { tagIn } from "../stand-ins/model-script.ts";
import { testApp, testWorld } from "../support/app.ts";
import { MARKET, stockWorld } from "../support/business.ts";
import { runCommand } from "../support/command.ts";

test("four specialists fill a briefing within the default limits", async () => {
  const world = await testWorld();
  const app = await testApp(stockWorld(world));
  const { brief, of } = await app.ask({ question: MARKET, kind: "market" });
  const blocksOf = (key: string) => brief.sections.find((section) => section.key === key).blocks;
  const claim = (id: string) => brief.claims.find((each) => each.id === id);

  expect(brief).toMatchObject({ status: "complete", notices: [] });
  expect(of("round").map(({ purpose }) => purpose)).toEqual([
    "Market structure",
    "Competitors",
    "Public pricing",
    "Regulation",
  ]);
  expect(blocksOf("structure").map((block: any) => block.claimIds.map((id) => claim(id).kind))).toEqual([
    ["fact", "fact"],
    ["estimate"],
    ["hypothesis"],
  ]);
  const [table, chart] = blocksOf("competitors") as any[];
  expect(claim(table.claimIds[2]).cells).toEqual(["=Routesum", "spreadsheet add-in", "unknown", "€9 million"]);
  expect(chart).toMatchObject({ unit: "€ million", points: [{ value: 31 }, { value: 22.5 }, { value: 9 }] });
});

test("a deep briefing shows its plan first, and its specialists are given the amendment", async () => {
  const world = await testWorld();
  const app = await testApp(stockWorld(world));
  const { id } = await app.submit({ question: MARKET, kind: "market", depth: "deep", interactive: true });
  expect((await app.until(id, "prompt")).items).toHaveLength(4);
  expect(world.search.calls).toEqual([]);
  await app.runs.reply(id, "plan", "Only in Portugal.");
  await app.outcome(id);
  expect(world.model.callsTo("analyst")[0].question).toContain("Only in Portugal.");
});

test("one specialist at a time works in turn, and a section without evidence is said to be unknown", async () => {
  const world = await testWorld();
  const app = await testApp({ ...stockWorld(world), FOOTNOTE_SPECIALISTS: "1" });
  world.model.script(({ sections }) => (sections[0] === "pricing" ? { pricing: [] } : undefined));
  const { brief, events } = await app.ask({ question: MARKET, kind: "market", depth: "quick" });
  const rounds = events.flatMap((event) => ("round" in event ? [event.round] : []));
  expect(rounds).toEqual(rounds.toSorted((a, b) => a - b));
  expect(brief.notices).toEqual(["Public Pricing: unknown."]);
});

test("there is no chart when the checker objects to what a bar says under its title", async () => {
  const world = await testWorld();
  const app = await testApp(stockWorld(world));
  const isBar = (input: string) => input.includes("Wayfold: 31 (€ million)");
  world.model.script(({ agent, input }) =>
    agent === "checker" && isBar(input) ? { failures: [{ number: 1, reason: "That is not its loss." }] } : undefined,
  );
  const { brief } = await app.ask({ question: MARKET, kind: "market" });
  expect(world.model.callsTo("checker").filter(({ input }) => isBar(input))).toHaveLength(1);
  expect(brief.sections.flatMap(({ blocks }) => blocks).map(({ type }) => type)).not.toContain("chart");
  expect(brief.status).toBe("complete");
});

test("a specialist's searcher is shown what the specialist has read", async () => {
  const world = await testWorld();
  await (await testApp(stockWorld(world))).ask({ question: MARKET, kind: "market" });
  const shown = world.model.callsTo("searcher").map(({ input }) => tagIn(input, "read-so-far"));
  expect(shown.join()).toContain("Wayfold");
});

test("a table's first heading is checked with its rows when it says more than what they are", () => {
  const textUnder = (heading: string) =>
    toClaim("row", { cite: ["P1"], text: "Wayfold | routing", kind: "fact", formula: null }, [heading, "Offer"])?.text;
  expect(textUnder("Company")).toBe("Wayfold; offer: routing");
  expect(textUnder("Top 2 with 87%")).toBe("top 2 with 87%: Wayfold; offer: routing");
});

const chartOf = (second: string, label: string, value: number, changes: Partial<Claim> = {}, title = "Prices") => {
  const claims = ["Wayfold charges €29 per month.", second].map(
    (text, index) => ({ id: `c${index}`, text, kind: "fact", verdict: "supported", ...(index && changes) }) as Claim,
  );
  const points = [
    { number: 1, label: "Wayfold", value: 29 },
    { number: 2, label, value },
  ];
  return toChart({ title, points }, claims, MARKET);
};

test("a chart takes its unit from the sentences", () => {
  expect(chartOf("Ternmap charges €20 per month.", "Ternmap", 20)?.unit).toBe("€ per month");
});

test.each<[string, ...Parameters<typeof chartOf>]>([
  ["another period", "Ternmap charges €20 per year.", "Ternmap", 20],
  ["a period named apart", "Ternmap's annual plan costs €20 per month.", "Ternmap", 20],
  ["a thousand read as one", "Ternmap; price: €1,200 per month", "Ternmap", 1.2],
  ["a fall drawn as a rise", "Ternmap's price fell €20 per month.", "Ternmap", 20],
  ["another currency", "Ternmap charges $20 per month.", "Ternmap", 20],
  ["another scale", "Ternmap charges €20 million per month.", "Ternmap", 20],
  ["a value that is not stated", "Ternmap charges €20 per month.", "Ternmap", 21],
  ["a label that is not stated", "Ternmap charges €20 per month.", "Routesum", 20],
  ["a label twice", "Wayfold also charges €20 per month.", "wayfold", 20],
  ["two figures for one label", "Ternmap charges €20 per month and Routesum €5 per month.", "Ternmap", 5],
  ["a failed claim", "Ternmap charges €20 per month.", "Ternmap", 20, { verdict: "unsupported" }],
  ["an invented year in the title", "Ternmap charges €20 per month.", "Ternmap", 20, {}, "Prices in 2019"],
])("there is no chart with %s", (_, ...given) => {
  expect(chartOf(...given)).toBeNull();
});

test.for([["--market"], ["--prospects", "3"]])("ask %s exits 2 without a model", { timeout: 60_000 }, async (flags) => {
  const world = await testWorld();
  const { status, stderr } = await runCommand(["ask", MARKET, ...flags], world.quotesEnv, world.folder);
  expect(status).toBe(2);
  expect(stderr).toContain("OPENAI_API_KEY");
});
