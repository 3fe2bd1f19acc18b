import { describe, expect, it } from "vitest";
import { parse } from "yaml";
import { createAppLink, diagnoseSlack } from "../../../adapters/slack/diagnose.ts";
import { BOT_TOKEN, MANIFEST } from "../../stand-ins/slack/workspace.ts";
import { attempt, connect, says, standIn } from "./harness.ts";

const SCOPES = MANIFEST.oauth_config.scopes.bot;
const faults = async (config) => (await diagnoseSlack(config)).filter(({ ok }) => !ok).map(({ text }) => text);

describe("manifest.yml", () => {
  it("asks for exactly the scopes that the adapter needs", async () => {
    const { slack, bot, inbox, where, user, place } = await connect();
    await slack.research(where, "Why?");
    await slack.say(where, "Why?", { mention: true });
    const direct = await bot.openDirect(slack.workspace, user);
    await slack.say({ user, channel: direct.channel }, "Why?");
    const channels = [slack.addChannel("unjoined"), slack.addChannel("open", [user])];
    for (const channel of channels) await bot.mayPost(slack.workspace, user, { channel });
    for (const channel of [...channels, direct.channel, slack.state.addChannel("mpim", {}).id]) {
      await bot.post({ ...place, channel }, says("Here"), attempt().again());
    }
    await bot.upload(place, { name: "brief.pdf", bytes: Buffer.from("%PDF") }, says("Brief"), attempt());

    expect([...slack.state.scopesNeeded].toSorted()).toEqual(SCOPES);
    expect(inbox.got).toHaveLength(3);
    expect(slack.violations).toEqual([]);
  });

  it("travels whole in the link that creates the app", () => {
    const link = new URL(createAppLink());
    expect(link.host).toBe("api.slack.com");
    expect(parse(link.searchParams.get("manifest_yaml"))).toEqual(MANIFEST);
  });
});

describe("diagnoseSlack", () => {
  it.each(["socket", "http"] as const)("finds no fault in a working set-up over %s", async (mode) => {
    const { config } = await standIn({ mode });
    expect(await diagnoseSlack(config)).toMatchObject([{ ok: true }, { ok: true }, { ok: true }]);
  });

  it("names each scope of the manifest that is missing", async () => {
    const { slack, config } = await standIn();
    slack.state.scopes.clear();
    expect(await faults(config)).toEqual(SCOPES.map((scope) => expect.stringMatching(`${scope} scope.*reinstall`)));
  });

  it.each([
    [{ botToken: "xoxb-wrong" }, "SLACK_BOT_TOKEN"],
    [{ appToken: BOT_TOKEN }, "connections:write"],
    [{ appToken: undefined }, "SLACK_SIGNING_SECRET for HTTP"],
    [{ appToken: undefined, signingSecret: BOT_TOKEN }, "holds a token"],
  ])("names the fix for %o", async (wrong, fix) => {
    const { config } = await standIn();
    expect(await faults({ ...config, ...wrong })).toEqual([expect.stringContaining(fix)]);
  });

  it("tells an outage from a bad token", async () => {
    const { slack, config } = await standIn({ mode: "http" });
    await slack.close();
    expect(await faults(config)).toEqual([expect.stringContaining("SLACK_API_URL")]);
  });
});
