// Adds large sheets to a ledger and selects from them, and reports the longest hold of the event loop.
// Usage: npm run bench:sheets
import type { Document } from "../src/evidence/document.ts";
import { Ledger } from "../src/evidence/ledger.ts";
import { wordRanker } from "../src/evidence/ranker.ts";
import { selectPassages } from "../src/evidence/select.ts";
import { printTable } from "./table.ts";

const COLUMNS = ["Order", "Port", "Crates", "Day"];
const PORTS = ["Tarnwick", "Ossleby", "Varnholm", "Kestrel"];
const QUERIES = ["Which port has order A31337?", "How many crates went to Ossleby?", "orders by port and day"];

function sheet(name: string, rows: number): Document {
  const parts = Array.from({ length: rows }, (_, at) => ({
    text: `Order: A${at}; Port: ${PORTS[at % PORTS.length]}; Crates: ${at % 977}; Day: 2026-03-${10 + (at % 20)}`,
    locator: `row ${at + 2}`,
  }));
  const tables = [{ title: null, units: null, columns: COLUMNS, rows: [{ start: 0, end: rows }] }];
  return { url: `file:${name}.csv`, title: name, published: null, retrievedAt: "", parts, tables, links: [] };
}

function processorMs(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

/** In processor time, which other work on the machine does not lengthen. It includes the collector's threads. */
async function measure(name: string, documents: Document[]): Promise<string[]> {
  const started = processorMs();
  let [last, longest] = [started, 0];
  const note = (): void => {
    longest = Math.max(longest, processorMs() - last);
    last = processorMs();
  };
  const turns = setInterval(note, 0);
  const ledger = new Ledger();
  await ledger.addAll(documents);
  const need = { queries: QUERIES, maxChars: 56_000, today: "2026-10-01", timeSensitive: false };
  const [best] = await selectPassages(ledger, wordRanker, need);
  note();
  clearInterval(turns);
  if (!best?.text.includes("A31337")) throw new Error("The row that was asked for did not come first.");
  return [name, `${Math.round(longest)} ms`, `${((last - started) / 1000).toFixed(1)} s`];
}

printTable([
  ["Sheets", "Longest hold", "In all"],
  await measure(
    "Five of 40,000 rows",
    Array.from({ length: 5 }, (_, at) => sheet(`orders-${at}`, 40_000)),
  ),
  await measure("One of 200,000 rows", [sheet("orders", 200_000)]),
]);
