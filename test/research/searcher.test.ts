import { expect, test } from "vitest";
import { filler } from "../evidence/documents.ts";
import { testApp, testWorld } from "../support/app.ts";
import { PAGES } from "../support/world.ts";
import { plan } from "../stand-ins/model-script.ts";

test("a searcher reads on in a long page, and looks for words inside it", async () => {
  const text = `${PAGES[0].text}\n${filler("barrage", 80)}\nThe sluices are painted ochre.`;
  const world = await testWorld({ pages: [{ ...PAGES[0], text }] });
  const calls = [
    { tool: "search", arguments: { query: "Varnholm tidal barrage" } },
    { tool: "read", arguments: { number: "1" } },
    { tool: "read", arguments: { number: "1" } },
    { tool: "look_inside", arguments: { words: "sluices" } },
  ];
  let results: string[] = [];
  world.model.script((prompt) => {
    if (prompt.agent === "planner") return plan(prompt, { subQuestions: ["What did the Varnholm barrage cost?"] });
    if (prompt.agent !== "searcher") return undefined;
    results = prompt.toolResults;
    return calls[results.length] ?? "done";
  });
  const { ask } = await testApp(world.env);
  await ask({ depth: "deep" });

  const [, first, second, found] = results;
  const notes = (excerpt: string) => excerpt.split("\n").filter((line) => line.length > 100);
  expect(first).toContain("€412 million");
  expect(notes(second).length).toBeGreaterThan(0);
  expect(notes(second).filter((line) => first.includes(line))).toEqual([]);
  expect(found).toContain("painted ochre");
});
