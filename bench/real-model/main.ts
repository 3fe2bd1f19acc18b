import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { createWriteStream, existsSync, mkdirSync, renameSync } from "node:fs";
import { availableParallelism, homedir } from "node:os";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { listen } from "../../test/stand-ins/http.ts";
import { convertToGguf } from "./gguf.ts";

/**
 * Runs the evaluation's own twenty questions, or `--limit` of them, against a real, small model on this machine: a scripted one agrees with us
 * by construction. It needs llama.cpp on the PATH or micromamba, and downloads the model from Hugging Face once.
 */
const { values } = parseArgs({
  options: {
    model: { type: "string", default: "HuggingFaceTB/SmolLM2-135M-Instruct" },
    depth: { type: "string", default: "quick" },
    limit: { type: "string", default: "20" },
    context: { type: "string", default: "4096" },
    threads: { type: "string", default: String(availableParallelism()) },
  },
});
const home = join(homedir(), ".cache", "footnote-real-model");
const env = { ...process.env, PATH: `${process.env.PATH}:${join(home, "llama", "bin")}` };

function installLlama(): void {
  try {
    execFileSync("llama-server", ["--version"], { env, stdio: "ignore" });
  } catch {
    console.error("llama-server is not on the PATH: installing llama.cpp from conda-forge with micromamba.");
    execFileSync("micromamba", ["create", "-y", "-q", "-p", join(home, "llama"), "-c", "conda-forge", "llama.cpp"], {
      stdio: "inherit",
    });
  }
}

async function fetchModel(name: string): Promise<string> {
  const folder = join(home, name);
  const path = join(folder, "q8_0.gguf");
  if (existsSync(path)) return path;
  mkdirSync(folder, { recursive: true });
  for (const file of ["config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors"]) {
    const response = await fetch(`https://huggingface.co/${name}/resolve/main/${file}`);
    if (!response.ok || !response.body)
      throw new Error(`${name}/${file} cannot be downloaded (${response.status}): check --model.`);
    await pipeline(response.body, createWriteStream(join(folder, file)));
  }
  convertToGguf(folder, join(folder, "bf16.gguf"));
  execFileSync("llama-quantize", [join(folder, "bf16.gguf"), `${path}.part`, "Q8_0"], { env, stdio: "ignore" });
  renameSync(`${path}.part`, path);
  return path;
}

installLlama();
const modelPath = await fetchModel(values.model);
const probe = await listen(() => undefined);
await probe.close();
const options = {
  model: modelPath,
  host: "127.0.0.1",
  port: new URL(probe.url).port,
  threads: values.threads,
  "ctx-size": values.context,
  // conda-forge's build has no fast half-precision arithmetic, and runs three times faster with an 8-bit cache.
  "flash-attn": "on",
  "cache-type-k": "q8_0",
  "cache-type-v": "q8_0",
  parallel: 1,
  seed: 1,
};
const server = spawn(
  "llama-server",
  Object.entries(options).flatMap(([name, value]) => [`--${name}`, String(value)]),
  { env, stdio: "ignore" },
);
try {
  while (!(await fetch(`${probe.url}/health`).catch(() => null))?.ok) {
    if (server.exitCode !== null) throw new Error(`llama-server could not load ${modelPath}.`);
    await sleep(250);
  }
  const settings = {
    OPENAI_BASE_URL: `${probe.url}/v1`,
    OPENAI_API_KEY: "none",
    OPENAI_MODEL: values.model,
    // Footnote is told neither the context's size nor the number of slots: it must cope with both.
    FOOTNOTE_MODEL_TIMEOUT_SECONDS: "900",
    FOOTNOTE_RUN_MAX_SECONDS: "3600",
  };
  const evaluation = spawn("npm", ["run", "--silent", "eval", "--", "--depth", values.depth, "--limit", values.limit], {
    env: { ...process.env, ...settings },
    stdio: "inherit",
  });
  [process.exitCode] = await once(evaluation, "close");
} finally {
  server.kill();
}
