import { readFileSync } from "node:fs";
import { parse as parseEnv } from "dotenv";
import { describe, expect, it } from "vitest";
import { parseSettings, SETTING_NAMES } from "../../src/app/settings.ts";

const read = (path: string) => readFileSync(new URL(`../../${path}`, import.meta.url), "utf8");

describe("docs/settings.md", () => {
  const rows = [...read("docs/settings.md").matchAll(/^\| `([A-Z_]+)` \|([^|]*)\|/gm)];

  it("has one row for each setting, and no other", () => {
    expect(rows.map(([, name]) => name).toSorted()).toEqual(SETTING_NAMES.toSorted());
  });

  it("gives the defaults that the code has", () => {
    const defaults: Record<string, string | number | string[] | undefined> = {
      ...parseSettings({}),
      FOOTNOTE_DATA_DIR: "~/.footnote",
    };
    const stated = rows.map(([, name, cell]) => [name, /^ `(.*)` $/.exec(cell)?.[1] ?? ""]);
    expect(stated).toEqual(rows.map(([, name]) => [name, [defaults[name] ?? []].flat().join()]));
  });
});

describe(".env.example", () => {
  const example = parseEnv(read(".env.example"));

  it("names only real settings, and changes nothing when copied as it is", () => {
    expect(Object.keys(example)).toContain("OPENAI_API_KEY");
    expect(SETTING_NAMES).toEqual(expect.arrayContaining(Object.keys(example)));
    expect(parseSettings(example)).toEqual(parseSettings({}));
  });
});
