import { plan, verdict } from "../../test/stand-ins/model-script.ts";
import { PAGES, type World } from "../../test/support/world.ts";

/** Every other run climbs all three rungs. Each call of a run differs from its others, so that a repeat can be told. */
export function script(world: World, mostAsked: number): void {
  const tagIn = (text: string): string => /run\d+x/.exec(text)?.[0] ?? "";
  // The pages name every tag, so that a run which has to fall back on quotations finds its question's words in them.
  const tags = Array.from({ length: mostAsked }, (_, index) => `run${index}x`).join(" ");
  world.web.setPages(PAGES.map((page, index) => (index === 1 ? { ...page, text: `${page.text}\n${tags}` } : page)));
  world.search.results = (query) =>
    /eel/.test(query) ? ["/eels"] : /dredg/.test(query) ? ["/dredging"] : ["/barrage", "/budget"];
  world.model.script((prompt) => {
    const tag = tagIn(prompt.question);
    if (prompt.agent === "planner")
      return plan(prompt, { subQuestions: [`eel numbers ${tag}`, `barrage budget ${tag}`] });
    if (prompt.agent === "judge" && /[0-4]x/.test(tag))
      return verdict(prompt.input.includes("Eel numbers") ? 0.75 : 0.5, [`dredging ${tag}`]);
    // The checker is not shown the question, so the tag has to reach it in a sentence.
    const [{ id }] = prompt.passages.length > 0 ? prompt.passages : [{ id: "" }];
    const sentences = [
      { cite: [id], text: `This is the ${prompt.sections[0]} of ${tag}.`, kind: "fact", formula: null },
    ];
    const content = (key: string): unknown[] =>
      key === "summary" ? sentences : [{ type: "paragraph", columns: [], sentences }];
    return prompt.agent === "analyst"
      ? Object.fromEntries(prompt.sections.map((key, index) => [key, index === 0 ? content(key) : []]))
      : undefined;
  });
}
