import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { parse } from "csv-parse/sync";
import { CUSTOMER } from "../../support/business.ts";
import { startCommand } from "../../support/command.ts";
import { fieldsIn, jsonLines } from "./facts.ts";
import type { Subject } from "./observe.ts";

/** The commands with their flags, the exit statuses, and what each command prints and writes for programs. */
export async function commandLine({ bin, env, world: { folder, web } }: Subject): Promise<string[]> {
  const facts: string[] = [];
  async function run(when: string, args: string[], settings = {}) {
    const { status, stdout } = await startCommand(args, { ...env, ...settings }, folder, bin).ended;
    facts.push(`exit status ${status}: ${when}`);
    return stdout;
  }

  const help = await run("--help", ["--help"]);
  facts.push(...flagsIn("footnote", help));
  for (const [, command] of help.split("Commands:")[1].matchAll(/^ {2}(\w+)/gm)) {
    const { stdout } = await startCommand([command, "--help"], env, folder, bin).ended;
    facts.push(`command footnote ${command}`, ...flagsIn(`footnote ${command}`, stdout));
  }
  await run("an unknown flag", ["ask", "--no-such-flag", "Why?"]);

  const claim = { id: "1", claim: "It cost €421 million.", sources: ["It cost €412 million."] };
  writeFileSync(join(folder, "claims.jsonl"), JSON.stringify(claim));
  writeFileSync(join(folder, "empty.txt"), "Nothing to see.");
  const [listed, checked, read] = await Promise.all([
    run("ask writes a brief", ["ask", CUSTOMER, "--prospects", "2", "--json"]),
    run("check finds a claim unsupported", ["check", "claims.jsonl", "--json"]),
    run("read cannot read one input", ["read", web.urlOf("/barrage"), "missing.txt", "--json"]),
    run(
      "ask finds no evidence",
      ["ask", "Who built the lighthouse?", "--no-web", "--file", "empty.txt", "--out", "none"],
      { OPENAI_API_KEY: "", OPENAI_BASE_URL: "" },
    ),
    run("a wrong setting", ["check", "claims.jsonl"], { PORT: "none" }),
  ]);
  const written = (name: string) => readFileSync(join(folder, "footnote-out", name));
  const [columns] = parse(written("report.csv"), { bom: true });
  return [
    ...facts,
    ...readdirSync(join(folder, "footnote-out")).map((name) => `ask writes footnote-out/${name}`),
    ...fieldsIn("ask --json", JSON.parse(listed)),
    ...fieldsIn("report.json", JSON.parse(written("report.json").toString())),
    ...columns.map((name, index) => `report.csv column ${index + 1}: ${name}`),
    ...jsonLines(checked).flatMap((line) => fieldsIn("check --json", line)),
    ...jsonLines(read).flatMap((line) => fieldsIn("read --json", line)),
  ];
}

/** Each setting, and each value of those that take one of a few. */
export async function settings({ checkout }: Subject): Promise<string[]> {
  const { SETTING_NAMES, parseSettings } = await import(pathToFileURL(join(checkout, "src/app/settings.ts")).href);
  function choicesOf(name: string): string[] {
    try {
      parseSettings({ [name]: "?" });
      return [];
    } catch (error) {
      return / takes (.*)\.$/.exec(error.message)?.[1].split(", ") ?? [];
    }
  }
  return SETTING_NAMES.flatMap((name: string) => [
    `setting ${name}`,
    ...choicesOf(name).map((value) => `setting ${name} = ${value}`),
  ]);
}

function flagsIn(command: string, help: string): string[] {
  const options = /Options:\n([^]*?)(?:\n\n|$)/.exec(help)[1].split(/\n(?= {2}-)/);
  return options.flatMap((option) => {
    const [usage] = option.trim().split(/ {2,}/);
    const choices = [...(/choices:([^]*?)(?:default|\))/.exec(option)?.[1] ?? "").matchAll(/"(\w+)"/g)];
    return usage
      .match(/-[\w-]+/g)
      .flatMap((flag) => [
        `flag ${command} ${flag}${usage.includes("<") ? " VALUE" : ""}`,
        ...choices.map(([, value]) => `flag ${command} ${flag} ${value}`),
      ]);
  });
}
