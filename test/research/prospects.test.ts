import { expect, onTestFinished, test } from "vitest";
import { domainOf, isOwnPage } from "../../src/research/kinds/prospects/website.ts";
import { openSqlite } from "../../src/store/database.ts";
import { sentence, tagIn } from "../stand-ins/model-script.ts";
import { overruling } from "../stand-ins/http.ts";
import { testApp, testWorld } from "../support/app.ts";
import { assessments, CUSTOMER, stockWorld } from "../support/business.ts";
import { runCommand, startCommand } from "../support/command.ts";

const LIST = { question: CUSTOMER, kind: "prospects", count: 5 } as const;

function hauliers(length: number, isDecoy = (_index: number) => false) {
  return Array.from({ length }, (_, index) => {
    const word = `Zo${String(index + 100).replace(/\d/g, (digit) => `${"bcdfghklmn"[Number(digit)]}a`)}`;
    const does = isDecoy(index) ? "makes toys" : `runs ${index + 2} refrigerated lorries`;
    return {
      name: `${word} Freight`,
      site: `https://${word.toLowerCase()}.example/`,
      text: `${word} Freight ${does}.`,
    };
  });
}

test("a list leaves out the decoy, the duplicate and all that was invented", async () => {
  const world = await testWorld();
  const { brief, finished } = await (await testApp(stockWorld(world))).ask(LIST);

  expect(brief.status, brief.notices.join(" ")).toBe("complete");
  expect(brief.prospects).toMatchObject([
    { company: "Alder Freight", website: "https://www.alder-freight.example", people: [{ name: "Test Alder" }] },
    { company: "=Sum Haulage", website: "https://sumhaulage.example", people: [] },
    { company: "Cedar Carriers", website: null, people: [] },
  ]);
  expect(JSON.stringify(brief.claims)).not.toMatch(/9,999|Invented|guessed/);
  expect(brief.claims.filter(({ text }) => text.includes("may need")).map(({ kind }) => kind)).toEqual(
    Array(3).fill("hypothesis"),
  );
  expect(world.search.calls.map(({ query }) => query).join()).not.toContain("Imagined");
  expect(finished.summary.notices).toEqual([
    "Partly answered. Widen the description, or attach a list of candidates.",
    "Found only 3 of the 5 companies asked for: 2 with a website, 1 with a named decision maker.",
  ]);
  expect(finished.summary.findings[0].text).toBe("Alder Freight runs 40 refrigerated lorries from Varnholm.");
});

test("one company's evidence cannot be given to another", async () => {
  const world = await testWorld();
  const app = await testApp(stockWorld(world));
  world.model.script((prompt) => {
    if (prompt.agent !== "profiler") return undefined;
    const all = assessments(prompt);
    return { companies: all.map((each) => ({ ...all[0], number: each.number })) };
  });
  const { brief } = await app.ask(LIST);
  expect(brief.prospects.map(({ company }) => company)).not.toEqual(expect.arrayContaining(["Birch Toys"]));
  expect(brief.prospects.filter(({ people }) => people.length > 0)).toMatchObject([{ company: "Alder Freight" }]);
});

test("a checker that gives no verdict fails the run, and does not pass for an empty result", async () => {
  const world = await testWorld();
  const app = await testApp(stockWorld(world));
  world.model.script(({ agent }) => (agent === "checker" ? "No idea." : undefined));
  expect((await app.ask(LIST)).finished).toMatchObject({
    status: "failed",
    reason: expect.stringContaining("checked"),
  });
});

test.each([
  ["https://shop.alder-freight.co.uk/about", "About us", true],
  ["https://afl.example/en/", "Alder Freight | Home", true],
  ["https://news.example/alder-freight", "Alder Freight", false],
  ["https://alder-freight-reviews.example/", "Reviews", false],
  ["https://alder.example/story", "Alder Freight expands", false],
])("%s titled %s is Alder Freight's own: %s", (url, title, own) => {
  expect(isOwnPage("Alder Freight Ltd", { url, title })).toBe(own);
});

test("tenants of one host have domains of their own", () => {
  expect(["https://a.github.io", "www.b.co.uk"].map(domainOf)).toEqual(["a.github.io", "b.co.uk"]);
});

test(
  "a list of 100 survives a crash, pays for nothing twice and stays far below 1,000 steps",
  { timeout: 180_000 },
  async () => {
    const world = await testWorld();
    // A third are decoys, so that as many candidates are examined as ever can be.
    const companies = hauliers(150, (index) => index % 3 === 0);
    const env = {
      ...stockWorld(world, companies),
      FOOTNOTE_EVIDENCE_CHARS: "2000",
      PUPPETEER_EXECUTABLE_PATH: `${world.folder}/none`,
    };
    // The engine deletes a run's steps when it ends.
    await (await testApp(env, { work: false })).close();
    const steps = openSqlite(world.env.FOOTNOTE_DATA_DIR, "workflows.db");
    onTestFinished(() => steps.close());
    steps.exec(`create table steps_seen (name text);
    create trigger see after insert on step_attempts begin insert into steps_seen values (new.step_name); end`);

    const args = ["ask", CUSTOMER, "--prospects", "100", "--json"];
    const first = startCommand(args, env, world.folder);
    onTestFinished(() => void first.child.kill("SIGKILL"));
    let lists = 0;
    world.model.script(({ agent, input, sentences }) => {
      if (agent === "lister" && (lists += 1) === 3) first.child.kill("SIGKILL");
      if (agent === "reviser") {
        const revisions = sentences.map(({ number }) => {
          const cite = [new RegExp(`^${number}\\. .*?cites (P\\d+)`, "m").exec(input)[1]];
          return { number, cite, text: "It runs lorries.", kind: "fact", formula: null };
        });
        return { revisions };
      }
      return agent === "profiler" && !input.includes("could not be read") ? "Let me think." : undefined;
    });
    expect((await first.ended).status).toBeNull();
    const { status, stdout, stderr } = await runCommand(args, env, world.folder);

    expect(status, stderr).toBe(0);
    const brief = JSON.parse(stdout);
    expect(brief.status, brief.notices.join(" ")).toBe("complete");
    expect(new Set(brief.prospects.map(({ website }) => website)).size).toBe(100);
    const repeats = (calls: string[]) => calls.length - new Set(calls).size;
    expect(repeats(world.search.calls.map(({ query }) => query))).toBe(0);
    // The one call that was in flight.
    expect(repeats(world.model.calls.map(({ instructions, input }) => instructions + input))).toBe(1);
    const rows = steps.prepare("select name from steps_seen").all();
    expect(rows.length).toBeGreaterThan(150);
    expect(rows.length).toBeLessThan(500);
  },
);

test("a company is not listed on what a directory says of its neighbour", async () => {
  const world = await testWorld();
  const app = await testApp(stockWorld(world));
  world.model.script((prompt) => {
    if (prompt.agent !== "profiler") return undefined;
    const birch = Number(/^(\d+)\. Birch/m.exec(tagIn(prompt.input, "companies"))?.[1]);
    const fit = [sentence(prompt, "Cedar Carriers runs 6 refrigerated vans.", "Cedar Carriers")];
    return {
      companies: assessments(prompt).map((each) => (each.number === birch ? { ...each, matches: true, fit } : each)),
    };
  });
  const { brief } = await app.ask(LIST);
  expect(brief.prospects.map(({ company }) => company)).toEqual(["Alder Freight", "=Sum Haulage", "Cedar Carriers"]);
});

test("a directory with more names than one reply holds is taken up again", async () => {
  const world = await testWorld();
  const app = await testApp(stockWorld(world, hauliers(90)));
  world.model.script(({ agent, passages }) =>
    agent === "lister"
      ? { companies: passages.flatMap(({ text }) => [...text.matchAll(/Member: ([^,]+),/g)].map(([, name]) => name)) }
      : undefined,
  );
  expect((await app.ask({ ...LIST, count: 65 })).brief.prospects).toHaveLength(65);
});

test("when the search credit runs out, the companies found so far are delivered", async () => {
  const world = await testWorld();
  const env = stockWorld(world, hauliers(50));
  let searches = 0;
  const tavily = await overruling(env.TAVILY_BASE_URL, () => ((searches += 1) > 25 ? [432, {}] : undefined));
  onTestFinished(() => tavily.close());
  const { brief } = await (await testApp({ ...env, TAVILY_BASE_URL: tavily.url })).ask({ ...LIST, count: 30 });
  expect(brief).toMatchObject({
    status: "partial",
    notices: expect.arrayContaining([expect.stringContaining("no credit left")]),
  });
  expect(brief.prospects.length).toBeGreaterThanOrEqual(20);
});
