import { spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";

const BIN = fileURLToPath(new URL("../../bin/footnote.js", import.meta.url));
/** The bot would otherwise download the default model. */
const NO_MODEL = { FOOTNOTE_EMBEDDING_MODEL: "none" };

/** Starts the real command with these settings and no others: not the machine's, and no `.env` but that of `cwd`. */
export function startCommand(args: string[], env: Record<string, string>, cwd: string, bin = BIN) {
  const { PATH, HOME, TMPDIR } = process.env;
  const child = spawn(process.execPath, [bin, ...args], { cwd, env: { PATH, HOME, TMPDIR, ...NO_MODEL, ...env } });
  const output = { stdout: "", stderr: "" };
  child.stdout.setEncoding("utf8").on("data", (text) => (output.stdout += text));
  child.stderr.setEncoding("utf8").on("data", (text) => (output.stderr += text));
  const ended = once(child, "close").then(([status]) => ({ status: status as number | null, ...output }));
  return { child, output, ended };
}

export function runCommand(args: string[], env: Record<string, string>, cwd: string) {
  return startCommand(args, env, cwd).ended;
}

/** The bot as a process of its own, once it is listening. */
export async function startBot(env: Record<string, string>, cwd: string, bin = BIN) {
  const bot = startCommand([], env, cwd, bin);
  const url = await new Promise<string>((resolve, reject) => {
    bot.child.stdout.on("data", () => {
      const address = /listening on (\S+)\n/.exec(bot.output.stdout)?.[1];
      if (address) resolve(address);
    });
    void bot.ended.then(({ stderr }) => reject(new Error(`The bot ended before it listened: ${stderr}`)));
  });
  return { ...bot, url, kill: (signal: NodeJS.Signals = "SIGKILL") => (bot.child.kill(signal), bot.ended) };
}
