import {
  lstatSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, it, onTestFinished } from "vitest";
import { updateEnvFile } from "../../../../adapters/cli/setup/env-file.ts";
import { readEnvironment } from "../../../../src/app/settings.ts";

function setUp(content?: string | Buffer) {
  const folder = mkdtempSync(join(tmpdir(), "footnote-env-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const path = join(folder, ".env");
  if (content !== undefined) writeFileSync(path, content, { mode: 0o644 });
  return { folder, path };
}

describe("updateEnvFile", () => {
  it.each([
    ["no file", undefined, "KEY=new\n"],
    ["comments, order and unknown keys", "# mine\nZ=1\n\nKEY=old # why\nA=2\n", "# mine\nZ=1\n\nKEY=new # why\nA=2\n"],
    ["UTF-16, as UTF-8", Buffer.from("\uFEFFA=1\r\nKEY=old\r\n", "utf16le"), "A=1\r\nKEY=new\r\n"],
    ["CRLF", "KEY=old\r\nA=1\r\n", "KEY=new\r\nA=1\r\n"],
    ["CRLF with no last line break", "A=1\r\nB=2", "A=1\r\nB=2\r\nKEY=new\r\n"],
    ["an export prefix and quotes", 'export KEY = "o#ld"\n', 'export KEY = "new"\n'],
    ["a byte-order mark", "\uFEFFKEY='old'\n", "\uFEFFKEY='new'\n"],
    ["an empty value", "KEY=\nA=1\n", "KEY=new\nA=1\n"],
    ["a repeated key", "KEY=a\nKEY=b\n", "KEY=new\nKEY=new\n"],
    ["look-alikes", '# KEY=a\nMY_KEY=b\nPEM="x\nKEY=c\n"\n', '# KEY=a\nMY_KEY=b\nPEM="x\nKEY=c\n"\nKEY=new\n'],
  ])("copes with %s", async (_, before, after) => {
    const { folder, path } = setUp(before);
    await updateEnvFile(path, { KEY: "new" });
    expect(readFileSync(path, "utf8")).toBe(after);
    expect(readEnvironment(folder, {}).KEY).toBe("new");
    expect(statSync(path).mode & 0o777).toBe(0o600);
    expect(readdirSync(folder)).toEqual([".env"]);
  });

  it("turns a setting off without losing its value", async () => {
    const { folder, path } = setUp("export KEY=old\r\nA=1\r\n");
    await updateEnvFile(path, { KEY: "", ABSENT: "" });
    expect(readFileSync(path, "utf8")).toBe("# export KEY=old\r\nA=1\r\n");
    expect(readEnvironment(folder, {})).toEqual({ A: "1" });
  });

  it("keeps a link, and a comment that is not UTF-8", async () => {
    const { folder, path } = setUp();
    writeFileSync(join(folder, "real"), "# clé\n", "latin1");
    symlinkSync("real", path);
    await updateEnvFile(path, { KEY: "new" });
    expect(lstatSync(path).isSymbolicLink()).toBe(true);
    expect(readFileSync(join(folder, "real"), "latin1")).toBe("# clé\nKEY=new\n");
  });

  it("writes any value so that it reads back the same", async () => {
    const { folder, path } = setUp('KEY="old"\nA=1\n');
    const value = fc
      .string({ unit: fc.constantFrom(..."an#$& ='\"\\é东".split("")), minLength: 1 })
      .filter((text) => text === text.trim());
    await fc.assert(
      fc.asyncProperty(value, async (KEY) => {
        await updateEnvFile(path, { KEY });
        expect(readEnvironment(folder, {})).toEqual({ KEY, A: "1" });
      }),
      { seed: 1, numRuns: 60 },
    );
  });

  it("leaves the file alone when a value cannot be written", async () => {
    const { path } = setUp("KEY=old\n");
    await expect(updateEnvFile(path, { KEY: "'\"`" })).rejects.toThrow("every kind of quote");
    expect(readFileSync(path, "utf8")).toBe("KEY=old\n");
  });
});
