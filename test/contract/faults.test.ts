import { expect, test } from "vitest";
import { serve } from "../../adapters/cli/serve.ts";
import { parseSettings } from "../../src/app/settings.ts";
import { startBot } from "../support/command.ts";
import { plan } from "../stand-ins/model-script.ts";
import type { Driver } from "./driver.ts";
import { onStage, replyKinds, until, type Scene } from "./harness.ts";

const QUICK = { depth: "quick" };

async function expectWholeThreadOnce({ delivered }: Scene) {
  const { root, texts, fileNames } = await delivered();
  expect(root.text).toContain("€412 million");
  expect(root.buttons).toContain("Share");
  expect(replyKinds(texts).toSorted()).toEqual(["Checked", "Judge", "Round", "Trace"]);
  expect(texts[1].match(/Read /g)).toHaveLength(2);
  expect(fileNames.toSorted()).toEqual(["brief.pdf", "trace.html"]);
}

onStage("when things go wrong", {}, (stage) => {
  stage.alone("each message and file arrives once although replies are lost and rate limits hit", async (scene) => {
    const counts = { post: 0, edit: 0, upload: 0, other: 0 };
    const faults = ["lost_reply", null, "rate_limit", "lost_reply", null, "server_error", null, null] as const;
    scene.driver.injectFaults((call) => (call === "other" ? null : faults[counts[call]++ % faults.length]));
    await scene.driver.research(scene.here, scene.question, QUICK);
    await expectWholeThreadOnce(scene);
    scene.driver.injectFaults(null);
  });

  stage.alone("a brief waits out an outage that outlasts Discord's nonces and its interaction token", async (scene) => {
    const { driver } = scene;
    const judge = scene.hold("judge");
    await driver.research(scene.here, scene.question, QUICK);
    await scene.shown("Round 1");
    let down = false;
    driver.injectFaults((call) => (down ? "server_error" : call === "post" ? ((down = true), "lost_reply") : null));
    judge.release();
    await until(async () => expect(down && (await scene.runs())[0].status).toBe("complete"));
    driver.passTime(20 * 60_000);
    driver.injectFaults(null);
    await expectWholeThreadOnce(scene);
  });

  test("after kill -9 the run goes on in the same thread", { timeout: 180_000 }, async () => {
    await stage.bot.stop();
    const doomed = await startBot(stage.env, stage.world.folder);
    let arrived = 0;
    let restarted: () => void;
    const back = new Promise<void>((resolve) => (restarted = resolve));
    try {
      await stage.connected(doomed.url);
      await stage.playOnAll(async (scene) => {
        const judge = scene.hold("judge");
        await scene.driver.research(scene.here, scene.question, QUICK);
        await Promise.all([judge.reached(), scene.shown("Round 1")]);
        if ((arrived += 1) === stage.platforms.length)
          await doomed
            .kill()
            .then(() => stage.start())
            .finally(restarted);
        await back;
        judge.release();
        await expectWholeThreadOnce(scene);
      });
    } finally {
      await doomed.kill();
    }
  });

  test("two processes share the work, and nothing is done or said twice", { timeout: 180_000 }, async () => {
    const second = await serve(parseSettings(stage.env), { pacing: false });
    try {
      await stage.playOnAll(async (scene) => {
        await (await scene.driver.research(scene.here, scene.question, QUICK)).redeliver();
        await expectWholeThreadOnce(scene);
        const press = await scene.driver.click(scene.user, (await scene.withButton("JSON")).id, "JSON");
        await press.redeliver();
        expect((await scene.delivered()).fileNames.filter((name) => name === "brief.json")).toHaveLength(1);
        await scene.told(press, "on its way");
        expect(press.told()).toHaveLength(1);
      });
    } finally {
      await second.stop();
    }
  });

  const allowed = new Map<Driver, { user: string; channel: string }>();
  stage.alone(
    "allow-lists turn away other people and other channels",
    async ({ driver, here, question, told, runs, delivered }) => {
      const { user, channel } = allowed.get(driver);
      await told(await driver.research({ user: here.user, channel }, question), "not among the people");
      await told(await driver.research({ user, channel: here.channel }, question), "limited to certain channels");
      await told(await driver.research({ user, channel }, question, { to: { channel: here.channel } }), "limited to");
      expect(await runs()).toEqual([]);
      await driver.research({ user, channel }, question, QUICK);
      const { messages, fileNames } = await delivered({ where: channel });
      // With PUBLIC_URL, the trace is a link.
      expect(fileNames).toEqual(["brief.pdf"]);
      expect(messages.at(-1).links).toEqual([`https://footnote.example/r/${(await runs())[0].token}/trace`]);
    },
    () => {
      for (const driver of stage.drivers.values()) {
        allowed.set(driver, { user: driver.addUser({ roles: ["4242"] }), channel: driver.addChannel() });
      }
      return stage.restart({
        FOOTNOTE_ALLOW_USERS: allowed.get(stage.drivers.get("slack")).user,
        FOOTNOTE_ALLOW_ROLES: "4242",
        FOOTNOTE_ALLOW_CHANNELS: [...allowed.values()].map(({ channel }) => channel).join(),
        PUBLIC_URL: "https://footnote.example",
      });
    },
  );

  stage.alone(
    "an unanswered question lapses, and the assumption is stated",
    async (scene) => {
      const ambiguity = { question: "Which cost?", meanings: ["To build", "To run"] };
      scene.script((prompt) => (prompt.agent === "planner" ? plan(prompt, { ambiguity }) : undefined));
      await scene.driver.research(scene.here, scene.question, QUICK);
      expect((await scene.delivered()).root.text).toContain("To build");
      expect((await scene.shown("Not answered")).buttons).toEqual([]);
    },
    () => stage.restart({ FOOTNOTE_REPLY_SECONDS: "1" }),
  );

  stage.alone(
    "a queued run shows its place in line, and can be stopped there",
    async (scene) => {
      const { driver, here, user, question } = scene;
      scene.hold("judge");
      await driver.research(here, `First: ${question}`);
      await scene.withButton("Stop");
      await driver.research(here, `Second: ${question}`);
      const second = await scene.shown(({ text }) => /Second[^]*number \d in line/.test(text));
      await driver.click(user, second.id, "Stop");
      await scene.shown(({ text }) => /Second[^]*Stopped by asker/.test(text));
      await driver.click(user, (await scene.withButton("Stop")).id, "Stop");
      await scene.delivered({ count: 2 });
    },
    () => stage.restart({ FOOTNOTE_MAX_RUNS: "1" }),
  );
});
