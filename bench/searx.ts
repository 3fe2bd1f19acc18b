import { execFile, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { createServer, type AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { parse, stringify } from "yaml";
import { z } from "zod";
import { Brief } from "../src/research/schema/brief.ts";
import { sleep } from "../src/support/async.ts";
import { FootnoteError, messageOf } from "../src/support/errors.ts";
import { serveCorpus, type CorpusServer } from "./eval/corpus-server.ts";
import { readCorpus, readCorpusQuestions, spread, type CorpusQuestion } from "./eval/corpus.ts";
import { mentionsAny } from "./eval/score-brief.ts";

const SEARX = "/usr/bin/searx-run";
const EXAMPLE_SETTINGS = "/usr/share/doc/searx/examples/settings.yml";
const FOOTNOTE = fileURLToPath(new URL("../bin/footnote.js", import.meta.url));
const QUESTIONS = 5;
/** Quotes mode misses about one answer in ten, so one miss is no sign of a broken connection. */
const MISSES_ALLOWED = 1;
const START_SECONDS = 30;

const SearxSettings = z.looseObject({ server: z.looseObject({}) });

/** Debian's example settings with one engine, the corpus, and no plugin: nothing in them names another host to call. */
async function settingsFor(corpusUrl: string, port: number): Promise<string> {
  const example = SearxSettings.parse(parse(await readFile(EXAMPLE_SETTINGS, "utf8"), { uniqueKeys: false }));
  const corpus = {
    name: "corpus",
    shortcut: "co",
    engine: "json_engine",
    categories: "general",
    search_url: `${corpusUrl}/search?q={query}`,
    enable_http: true,
    results_query: "results",
    url_query: "url",
    title_query: "title",
    content_query: "content",
    timeout: 10,
  };
  const server = { ...example.server, port, bind_address: "127.0.0.1", secret_key: randomUUID() };
  // searx reads YAML 1.1, in which some bare words are not strings.
  return stringify({ ...example, server, engines: [corpus], enabled_plugins: [], checker: {} }, { version: "1.1" });
}

async function freePort(): Promise<number> {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}

async function startSearx(corpusUrl: string, folder: string): Promise<{ baseUrl: string; stop(): void }> {
  const port = await freePort();
  const settingsPath = join(folder, "searx.yml");
  await writeFile(settingsPath, await settingsFor(corpusUrl, port));
  const child = spawn(SEARX, { env: { SEARX_SETTINGS_PATH: settingsPath }, stdio: ["ignore", "ignore", "pipe"] });
  let log = "";
  child.stderr.on("data", (chunk: Buffer) => (log += chunk.toString()));

  const baseUrl = `http://127.0.0.1:${port}`;
  for (let second = 0; second < START_SECONDS && child.exitCode === null; second += 1) {
    await sleep(1000);
    const reply = await fetch(`${baseUrl}/config`).catch(() => null);
    if (reply?.ok) return { baseUrl, stop: () => void child.kill() };
  }
  child.kill();
  throw new FootnoteError("unavailable", `searx did not start:\n${log}`);
}

/** What is wrong with the command's answer, or null. It runs in `folder`, where there is no .env to name a model. */
async function faultIn(
  asked: CorpusQuestion,
  searxUrl: string,
  web: CorpusServer,
  folder: string,
): Promise<string | null> {
  const env = {
    PATH: process.env.PATH,
    PUPPETEER_EXECUTABLE_PATH: process.env.PUPPETEER_EXECUTABLE_PATH,
    FOOTNOTE_DATA_DIR: join(folder, "data"),
    SEARXNG_BASE_URL: searxUrl,
    FOOTNOTE_ALLOW_HOSTS: "127.0.0.1",
  };
  const command = [FOOTNOTE, "ask", "--json", "--out", join(folder, "out"), "--", asked.question];
  try {
    const { stdout } = await promisify(execFile)(process.execPath, command, { cwd: folder, env });
    const brief = Brief.parse(JSON.parse(stdout));
    const gold = brief.sources.find(({ url }) => asked.gold_urls.some((each) => web.addressOf(each) === url));
    const fromGold = brief.passages.filter(({ sourceId }) => sourceId === gold?.id).map(({ id }) => id);
    const claims = brief.claims.filter(({ passageIds }) => passageIds.some((id) => fromGold.includes(id)));
    return mentionsAny({ claims }, asked.answers) ? null : "no sentence gives the answer from the right page";
  } catch (error) {
    return messageOf(error);
  }
}

async function main(dataDir: string | undefined): Promise<boolean> {
  if (!dataDir) throw new FootnoteError("invalid", "Name the data folder: npm run eval:searx -- <folder>");
  if (!existsSync(SEARX) || !existsSync(EXAMPLE_SETTINGS)) {
    throw new FootnoteError("invalid", "This needs Debian's searx: install it with `sudo apt-get install searx`.");
  }
  const questions = spread(
    (await readCorpusQuestions(dataDir)).filter(({ type }) => type === "single"),
    QUESTIONS,
  );
  const web = await serveCorpus(await readCorpus(dataDir));
  const folder = await mkdtemp(join(tmpdir(), "footnote-searx-"));
  let searx: Awaited<ReturnType<typeof startSearx>> | undefined;
  try {
    searx = await startSearx(web.baseUrl, folder);
    let misses = 0;
    for (const asked of questions) {
      const fault = await faultIn(asked, searx.baseUrl, web, folder);
      console.log(`${fault ? "wrong" : "right"}  ${asked.question}  (${fault ?? asked.answers[0]})`);
      if (fault) misses += 1;
    }
    console.log(`${questions.length - misses} of ${questions.length} came back with the right answer and source.`);
    return misses <= MISSES_ALLOWED && misses < questions.length;
  } finally {
    searx?.stop();
    await web.close();
    await rm(folder, { recursive: true, force: true });
  }
}

try {
  process.exitCode = (await main(process.argv[2])) ? 0 : 1;
} catch (error) {
  if (!(error instanceof FootnoteError)) throw error;
  console.error(error.message);
  process.exitCode = 2;
}
