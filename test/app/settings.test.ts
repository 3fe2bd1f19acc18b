import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { slackConfigOf } from "../../src/app/configs.ts";
import { parseSettings, readEnvironment, secretsOf } from "../../src/app/settings.ts";
import { createLogger, redactor } from "../../src/support/log.ts";
import { checkSettings } from "../../adapters/cli/setup/check-settings.ts";

test.each(["utf8", "utf16le"] as const)(
  "a .env as Windows saves it (%s) reads like a clean one, under the real environment",
  (encoding) => {
    const folder = mkdtempSync(join(tmpdir(), "footnote-env-"));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    writeFileSync(
      join(folder, ".env"),
      '\uFEFFOPENAI_MODEL="local model"\r\n# A comment\r\nexport PORT=4000\r\nTAVILY_API_KEY=\r\nHOST=0.0.0.0\r\n',
      encoding,
    );
    const settings = parseSettings(readEnvironment(folder, { HOST: "::1" }));
    expect(settings).toMatchObject({ OPENAI_MODEL: "local model", PORT: 4000, HOST: "::1" });
    expect(settings.TAVILY_API_KEY).toBeUndefined();
  },
);

test.each(["   ", "\t", "  # An indented comment", "a line of prose"])(
  "the setting after %j in .env is read",
  (line) => {
    const folder = mkdtempSync(join(tmpdir(), "footnote-env-"));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    writeFileSync(join(folder, ".env"), `PORT=4000\n${line}\nFOOTNOTE_SEARCH=none\n`);
    expect(readEnvironment(folder, {})).toEqual({ PORT: "4000", FOOTNOTE_SEARCH: "none" });
  },
);

test("a proxy may be named in lower case and without a scheme, and its password is a secret", () => {
  const settings = parseSettings(readEnvironment(tmpdir(), { https_proxy: "me:a-long-password@proxy.test:3128" }));
  expect(settings.HTTPS_PROXY).toBe("http://me:a-long-password@proxy.test:3128");
  expect(secretsOf(settings)).toEqual([":a-long-password@"]);
});

test("a proxy that Footnote cannot use stops no command, and doctor names it", () => {
  const environment = { HTTPS_PROXY: "socks5://proxy.test" };
  const settings = parseSettings(environment);
  expect(settings.HTTPS_PROXY).toBeUndefined();
  expect(JSON.stringify(checkSettings(settings, "", environment))).toContain("HTTPS_PROXY is not an HTTP proxy");
});

test.each([
  [{ FOOTNOTE_CONTACT: "the IT desk" }, "FOOTNOTE_CONTACT must be an email address"],
  [{ FOOTNOTE_CONTACT: "a@b.org\r\nCookie: x" }, "FOOTNOTE_CONTACT must be an email address"],
  [{ PORT: "eighty" }, "PORT must be a whole number"],
  [{ SEARXNG_BASE_URL: "localhost:8080" }, "SEARXNG_BASE_URL must be an address that begins with http://"],
  [{ FOOTNOTE_SEARCH: "tavily, bing" }, "FOOTNOTE_SEARCH takes olostep, searxng"],
  [{ FOOTNOTE_RUN_MAX_USD: "$1" }, "FOOTNOTE_RUN_MAX_USD must be an amount"],
  [{ SLACK_APP_TOKEN: "xapp-1" }, "add SLACK_BOT_TOKEN"],
  [{ SLACK_BOT_TOKEN: "xoxb-1" }, "add SLACK_APP_TOKEN"],
])("%j is one sentence that names the fix", (environment, message) => {
  expect(() => slackConfigOf(parseSettings(environment))).toThrow(message);
});

test("no key, token or database password reaches the log", () => {
  const settings = parseSettings({
    OPENAI_API_KEY: "sk-secret-one",
    DISCORD_TOKEN: "secret.two.token",
    DATABASE_URL: "postgres://user:secret-three@db/footnote",
  });
  let written = "";
  const log = createLogger("info", redactor(secretsOf(settings)), { write: (line) => void (written += line) });
  log.error({ err: new Error("Bad key sk-secret-one"), settings }, "It failed");
  expect(written).toContain("Bad key [secret]");
  expect(written).not.toMatch(/secret[-.]/);
});

test("a folder may start at the home folder", () => {
  expect(parseSettings({ FOOTNOTE_DOCS_DIR: "~/docs" })).toMatchObject({
    FOOTNOTE_DOCS_DIR: join(homedir(), "docs"),
    FOOTNOTE_DATA_DIR: join(homedir(), ".footnote"),
  });
});
