import { expect } from "vitest";
import { faithfulSentences } from "../stand-ins/model-script.ts";
import { onStage } from "./harness.ts";

const QUICK = { depth: "quick" };

onStage("awkward places and awkward text", {}, (stage) => {
  stage.each("a message that is delivered three times makes one run", async (scene) => {
    const act = await scene.driver.say(scene.here, `${scene.question} —quick`, { mention: true });
    await act.redeliver();
    await scene.delivered();
    await act.redeliver();
    const { fileNames } = await scene.delivered();
    expect((await scene.runs()).map(({ request }) => request)).toMatchObject([
      { question: scene.question, depth: "quick" },
    ]);
    expect(fileNames.filter((name) => name === "brief.pdf")).toHaveLength(1);
  });

  stage.each("a channel that the bot has not joined, or that allows no thread, works", async (scene) => {
    const where = scene.driver.addChannel(scene.driver.name === "slack" ? "unjoined" : "threadless");
    await scene.driver.research({ user: scene.user, channel: where }, scene.question, QUICK);
    expect((await scene.delivered({ where })).fileNames).toContain("brief.pdf");
  });

  stage.each("a closed channel continues in a DM, and says so", async ({ driver, user, question, delivered }) => {
    const closed = driver.addChannel("closed");
    await driver.research({ user, channel: closed }, question, QUICK);
    const { root, fileNames } = await delivered({ where: driver.directChannel(user) });
    expect(root.text).toContain("I could not post in");
    expect(fileNames).toContain("brief.pdf");
    expect(driver.messages(closed)).toEqual([]);
    const act = await driver.click(user, root.id, "Markdown");
    expect((await delivered({ where: root.channel })).fileNames, act.told()[0]?.text).toContain("brief.md");
  });

  for (const mishap of ["its thread is deleted", "the bot is removed"]) {
    stage.each(`a run ends in a DM when ${mishap}`, async (scene) => {
      const { driver, channel } = scene;
      const judge = scene.hold("judge");
      await driver.research(scene.here, scene.question, QUICK);
      const { thread } = await scene.shown("Round 1");
      if (mishap === "the bot is removed") driver.removeBot(channel);
      else driver.deleteMessage(thread);
      judge.release();
      const { root, fileNames } = await scene.delivered({ where: driver.directChannel(scene.user) });
      expect(root.text).toContain("€412 million");
      expect(fileNames.filter((name) => name === "brief.pdf")).toHaveLength(1);
      expect(driver.messages(channel).flatMap(({ files }) => files)).toEqual([]);
    });
  }

  stage.each("nobody is pinged, and an address with brackets stays a link", async (scene) => {
    const text = "The Varnholm barrage cost a fortune, <!channel> and @everyone were told.";
    scene.publish([{ path: "/Mercury_(planet)", title: "Tell @everyone\n<!channel>", text }]);
    await scene.driver.research(scene.here, `@everyone <!channel> ${scene.question}`, QUICK);
    const { root, messages } = await scene.delivered();
    expect(root.text).toContain("@everyone <!channel> How much");
    expect(messages.flatMap(({ pings }) => pings)).toEqual([]);
    expect(root.links.map((link) => decodeURI(link))).toContain(
      scene.world.web.urlOf(`/${scene.tag}/Mercury_(planet)`),
    );
  });

  stage.each("an answer too long for one message is split between sentences, with every link", async (scene) => {
    const gates = ["north", "south", "east", "west", "inner", "outer"];
    const said = (gate: string) => `The ${gate} gate of the Varnholm barrage cost more than planned.`;
    scene.publish(
      gates.slice(0, 4).map((gate) => ({ path: `/${gate}-${"archive-".repeat(150)}`, title: gate, text: said(gate) })),
    );
    scene.script((prompt) => {
      if (!prompt.sections.includes("summary")) return undefined;
      const all = faithfulSentences(prompt);
      return { summary: all.slice(0, 2), findings: all.slice(2), notes: [] };
    });
    await scene.driver.research(scene.here, scene.question, QUICK);
    const { messages } = await scene.delivered();
    const parts = messages.filter(({ text }) => text.includes("gate of the"));
    expect(parts.length).toBeGreaterThan(1);
    for (const gate of gates.slice(0, 4)) {
      const part = parts.find(({ text }) => text.includes(said(gate)));
      expect(part?.links).toContain(scene.world.web.urlOf(`/${scene.tag}/${gate}-${"archive-".repeat(150)}`));
    }
  });

  stage.each("with nothing found, the run says so and attaches its trace", async (scene) => {
    scene.publish([]);
    await scene.driver.research(scene.here, scene.question, QUICK);
    const { root, fileNames } = await scene.delivered();
    expect(root.text).toMatch(/nothing/i);
    expect(root.buttons).toEqual([]);
    expect(fileNames).toEqual(["trace.html"]);
  });

  stage.each(
    "a wrong request gets one private sentence, and no run",
    async ({ driver, here, question, told, runs }) => {
      await told(await driver.research(here, `${question} --quik`), "There is no --quik");
      await told(await driver.research(here, question, { since: "lately" }), "--since takes");
      await told(await driver.research(here, question, { every: "* * * * *" }), "at most once an hour");
      await told(await driver.research(here, question.repeat(80)), "too long");
      const files = Array.from({ length: 6 }, (_, index) => ({ name: `${index}.txt`, bytes: Buffer.from("Text.") }));
      await told(await driver.say(here, question, { mention: true, files }), "attach at most 5");
      expect(await runs()).toEqual([]);
    },
  );
});
