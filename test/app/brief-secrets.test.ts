import { expect, test } from "vitest";
import { briefSecretsOf } from "../../src/app/brief-secrets.ts";
import { parseSettings, secretsOf } from "../../src/app/settings.ts";
import { testApp, testWorld } from "../support/app.ts";
import { PAGES } from "../support/world.ts";

test.each([
  ["http://localhost:1234/v1", "lm-studio", false],
  ["http://[::1]:8080/v1", "sk-no-key-required", false],
  ["http://192.168.1.20:11434/v1", "not-needed", false],
  ["http://ollama:11434/v1", "placeholder", false],
  ["http://host.docker.internal:8000/v1", "tidal-power", false],
  ["http://localhost:4000/v1", "sk-Zq81hTn4Lw0PbXc7Ue", true],
  ["https://models.example.com/v1", "lm-studio", true],
  ["", "anything", true],
])("at %j, whether the key %s is struck from briefs: %s. Logs lose it in any case", (url, key, struck) => {
  const settings = parseSettings({ OPENAI_BASE_URL: url, OPENAI_API_KEY: key, TAVILY_API_KEY: "tvly-secret" });
  expect(briefSecretsOf(settings)).toEqual([...(struck ? [key] : []), "tvly-secret"]);
  expect(secretsOf(settings)).toContain(key);
});

test("a dummy key stays in a brief's addresses and in the run's events", async () => {
  const pages = [{ ...PAGES[0], path: "/lm-studio-review" }];
  const world = await testWorld({ pages, model: { apiKey: "lm-studio" } });
  const { brief, events } = await (await testApp(world.env)).ask({ depth: "quick" });
  expect(brief.sources[0].url).toMatch(/\/lm-studio-review$/);
  expect(JSON.stringify(events)).not.toContain("[secret]");
});
