// Indexes a generated team library and times searches over it. Usage: npm run bench:library [-- DOCUMENTS]
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { openLibrary } from "../src/sources/library/library.ts";
import { createParser } from "../src/sources/readers/pool/parser.ts";
import { createLogger } from "../src/support/log.ts";

const DOCUMENTS = Number(process.argv[2] ?? 10_000);
const WORDS_PER_DOCUMENT = 500;
const VOCABULARY = 30_000;
const SEARCHES = 200;
const WORDS_PER_SEARCH = 8;
const TARGET_MS = 200;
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

async function timed<T>(work: () => Promise<T>): Promise<{ value: T; ms: number }> {
  const started = performance.now();
  return { value: await work(), ms: performance.now() - started };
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
const library = openLibrary({ folder, dataDir: join(scratch, "data"), parser, log: createLogger("warn", String) });
try {
  const first = await timed(() => library.refresh());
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
  const times: number[] = [];
  let found = 0;
  for (const { query, url } of searches) {
    const { value, ms } = await timed(() => library.search(query, options));
    times.push(ms);
    if (value.hits.some((hit) => hit.url === url)) found += 1;
  }
  times.sort((a, b) => a - b);
  const percentile = (share: number) => times[Math.ceil(times.length * share) - 1]!;

  console.log(`Node ${process.version}, ${cpus().length} cores, ${cpus()[0]?.model}`);
  console.log(`Indexed ${first.value.documents} documents in ${(first.ms / 1000).toFixed(1)} s`);
  console.log(`Refresh with nothing changed: ${(again.ms / 1000).toFixed(1)} s`);
  console.log(`Search: median ${percentile(0.5).toFixed(0)} ms, p99 ${percentile(0.99).toFixed(0)} ms`);
  console.log(`The document that the words came from was in the first ten for ${found} of ${searches.length}`);
  if (first.value.documents !== DOCUMENTS || percentile(0.99) >= TARGET_MS) {
    console.error(`Missed the target: every document indexed, and p99 under ${TARGET_MS} ms`);
    process.exitCode = 1;
  }
} finally {
  await library.close();
  await parser.close();
  rmSync(scratch, { recursive: true });
}
