import { parse } from "dotenv";
import { expect, it } from "vitest";
import { checkSettings } from "../../../../adapters/cli/setup/check-settings.ts";
import { parseSettings } from "../../../../src/app/settings.ts";

const check = (file: string, environment = {}) =>
  checkSettings(parseSettings({ ...parse(file), ...environment }), file, environment);

it.each([
  ["FOOTNOTE_DAILY_USD_PER_WORKSPCE=5", "write FOOTNOTE_DAILY_USD_PER_WORKSPACE"],
  ["OPENAI_APIKEY=x", "write OPENAI_API_KEY"],
  ["discord_token=x", "write DISCORD_TOKEN"],
  ["FOOTNOTE_BUDGET=5", "FOOTNOTE_BUDGET is not a setting"],
  ["FOOTNOTE_ALLOW_CHANNELS=#general", "#general, which .env takes for a comment"],
  ["FOOTNOTE_DOCS_SCOPE=C012AB3CD, #legal", "#legal, which .env takes for a comment"],
  ['FOOTNOTE_ALLOW_CHANNELS="C012AB3CD,#general"', "has #general, which will match nothing: use the channel's id"],
  ["FOOTNOTE_ALLOW_USERS=@name", "has @name, which will match nothing: use the person's id"],
  ["FOOTNOTE_ADMINS=C012AB3CD", "use the person's id"],
  ["FOOTNOTE_ALLOW_ROLES=Analysts", "use the role's id"],
])("%s is a fault", (line, words) => {
  expect(check(`PORT=4000\n${line}\n`)).toEqual([{ ok: false, text: expect.stringContaining(words) }]);
});

it("finds a slip in the environment too", () => {
  expect(check("", { FOOTNOTE_SERCH: "none" })).toMatchObject([{ ok: false }]);
});

it("passes real ids, comments and the names of other programs", () => {
  const file = [
    "FOOTNOTE_ALLOW_CHANNELS=C012AB3CD,123456789012345678 #general",
    "FOOTNOTE_ALLOW_USERS= # nobody yet",
    "FOOTNOTE_DOCS_SCOPE=T012AB3CD web mcp",
    "POSTGRES_PASSWORD=x",
    "SEARXNG_SECRET=x",
  ].join("\n");
  const environment = { HOME: "/", FTP_PROXY: "x", https_proxy: "x", FOOTNOTE_SERVICE_HOST: "x" };
  expect(check(file, environment)).toMatchObject([{ ok: true, text: expect.stringContaining("SERVICE_HOST") }]);
});
