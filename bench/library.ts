// Indexes a generated team library and times searches over it. Usage: npm run bench:library [-- DOCUMENTS]
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { monitorEventLoopDelay } from "node:perf_hooks";
import type { Embedder } from "../src/embeddings/embedder.ts";
import { normalized, toBytes } from "../src/embeddings/vectors.ts";
import { openLibrary } from "../src/sources/library/library.ts";
import { createParser } from "../src/sources/readers/pool/parser.ts";
import { createLogger } from "../src/support/log.ts";

const DOCUMENTS = Number(process.argv[2] ?? 10_000);
const WORDS_PER_DOCUMENT = 500;
const VOCABULARY = 30_000;
const SEARCHES = 200;
const WORDS_PER_SEARCH = 8;
/** Both are for 10,000 documents. */
const TARGET = { ms: 200, megabytes: 700 };
const DIMENSIONS = 384;
/** Three of them spell any word, which keeps words apart after stemming. */
const SYLLABLES = Array.from("bfgklprv").flatMap((consonant) => Array.from("aiou", (vowel) => consonant + vowel));

let seed = 1;
const random = () => (seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647;

/** Made-up words with the frequencies of real ones: a few are in every document, most in hardly any. */
function word(): string {
  const rank = Math.floor(VOCABULARY ** random());
  return Array.from(rank.toString(32), (digit) => SYLLABLES[Number.parseInt(digit, 32)]).join("");
}
const words = (count: number) => Array.from({ length: count }, word);

/** Random vectors of the default model's size, which cost the same to store and search. Real ones would take hours. */
const randomVector = () => normalized(Float32Array.from({ length: DIMENSIONS }, () => random() - 0.5));
const VECTORS = Array.from({ length: 1000 }, () => toBytes(randomVector()));
const embedder: Embedder = {
  id: "random",
  query: async () => ({ values: randomVector(), baseline: 0 }),
  passages: async (texts) => texts.map(() => VECTORS[Math.floor(random() * VECTORS.length)]!),
};

async function timed<T>(work: () => Promise<T>): Promise<{ value: T; ms: number; processorMs: number }> {
  const [started, used] = [performance.now(), process.cpuUsage()];
  const value = await work();
  const { user, system } = process.cpuUsage(used);
  return { value, ms: performance.now() - started, processorMs: (user + system) / 1000 };
}

function percentile(times: readonly number[], share: number): number {
  return Math.round(times.toSorted((a, b) => a - b)[Math.ceil(times.length * share) - 1]!);
}

const scratch = mkdtempSync(join(tmpdir(), "footnote-library-"));
const folder = join(scratch, "documents");
const searches: { query: string; url: string }[] = [];
for (let number = 0; number < DOCUMENTS; number += 1) {
  const name = `team-${number % 50}/note-${number}.md`;
  const paragraphs = Array.from({ length: 10 }, () => words(WORDS_PER_DOCUMENT / 10));
  mkdirSync(join(folder, name, ".."), { recursive: true });
  writeFileSync(
    join(folder, name),
    `# ${words(4).join(" ")}\n\n${paragraphs.map((p) => p.join(" ")).join(".\n\n")}.\n`,
  );
  if (number % Math.ceil(DOCUMENTS / SEARCHES) === 0) {
    searches.push({ query: paragraphs[5]!.slice(0, WORDS_PER_SEARCH).join(" "), url: `file:${name}` });
  }
}

const parser = createParser();
const library = openLibrary({
  folder,
  dataDir: join(scratch, "data"),
  parser,
  log: createLogger("warn", String),
  embeddingModel: { embedder: async () => embedder },
});
try {
  const first = await timed(() => library.refresh());
  const embedding = await timed(() => library.embed());
  const again = await timed(() => library.refresh());
  const { signal } = new AbortController();
  const options = {
    signal,
    limit: 10,
    sites: [],
    exclude: [],
    since: null,
    language: null,
    withText: true,
    fresh: true,
  };
  const loading = await timed(() => library.search(word(), options));
  const [times, processorTimes]: number[][] = [[], []];
  let found = 0;
  for (const { query, url } of searches) {
    const { value, ms, processorMs } = await timed(() => library.search(query, options));
    times.push(ms);
    processorTimes.push(processorMs);
    if (value.hits.some((hit) => hit.url === url)) found += 1;
  }
  const megabytes = Math.round(process.memoryUsage.rss() / 2 ** 20);

  rmSync(folder, { recursive: true });
  mkdirSync(folder);
  const holds = monitorEventLoopDelay();
  holds.enable();
  await library.refresh();
  await library.embed();
  holds.disable();

  console.log(`Node ${process.version}, ${cpus().length} cores, ${cpus()[0]?.model}`);
  console.log(`Indexed ${first.value.documents} documents in ${(first.ms / 1000).toFixed(1)} s`);
  console.log(`Stored ${embedding.value?.embedded} vectors in ${(embedding.ms / 1000).toFixed(1)} s`);
  console.log(`First search, which loads them: ${(loading.ms / 1000).toFixed(1)} s`);
  console.log(`Refresh with nothing changed: ${(again.ms / 1000).toFixed(1)} s`);
  console.log(`Search: median ${percentile(times, 0.5)} ms, p99 ${percentile(times, 0.99)} ms`);
  console.log(
    `In processor time: median ${percentile(processorTimes, 0.5)} ms, p99 ${percentile(processorTimes, 0.99)} ms`,
  );
  console.log(`The process after indexing and searching: ${megabytes} MB`);
  console.log(`Longest hold of the event loop when every file leaves: ${Math.round(holds.max / 1e6)} ms`);
  console.log(`The document that the words came from was in the first ten for ${found} of ${searches.length}`);
  const missed = DOCUMENTS <= 10_000 && (percentile(times, 0.99) >= TARGET.ms || megabytes > TARGET.megabytes);
  if (first.value.documents !== DOCUMENTS || missed) {
    console.error(`Missed the target: every document indexed, p99 under ${TARGET.ms} ms, and ${TARGET.megabytes} MB`);
    process.exitCode = 1;
  }
} finally {
  await library.close();
  await parser.close();
  rmSync(scratch, { recursive: true });
}
