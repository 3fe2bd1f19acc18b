import { join } from "node:path";
import { parseArgs } from "node:util";
import { printTable } from "../table.ts";
import { findPostgres, startCluster } from "./cluster.ts";
import { createDisk, type Disk } from "./disk.ts";
import { postgresOutages, sqliteOutages } from "./outages.ts";
import { trial } from "./trial.ts";

type Column = Record<string, number>;

const { values } = parseArgs({
  options: {
    short: { type: "boolean", default: false },
    runs: { type: "string" },
    seed: { type: "string", default: "1" },
    only: { type: "string" },
  },
});
// An interrupted trial winds down, so that its server is stopped and its file system unmounted.
const interrupted = new AbortController();
for (const name of ["SIGINT", "SIGTERM"]) process.on(name, () => interrupted.abort());
const options = {
  runs: Number(values.runs ?? (values.short ? 12 : 500)),
  seed: Number(values.seed),
  short: values.short,
  signal: interrupted.signal,
};

async function onDisk(work: (disk: Disk) => Promise<Column>): Promise<Column> {
  const disk = createDisk();
  if (!disk.space) console.log("No disk is filled: mounting a small one takes root on Linux.\n");
  return work(disk).finally(() => disk.remove());
}

function onSqlite(disk: Disk): Promise<Column> {
  const dataDir = join(disk.folder, "data");
  return trial({ dataDir, databaseUrl: null }, sqliteOutages(dataDir, disk), options);
}

async function onPostgres(programs: string, disk: Disk): Promise<Column> {
  const cluster = await startCluster(programs, disk.folder);
  const store = { dataDir: disk.folder, databaseUrl: cluster.url };
  return trial(store, postgresOutages(cluster, disk), options).finally(() => cluster.stop("immediate"));
}

const results = new Map<string, Column>();
if (values.only !== "postgres") results.set("SQLite", await onDisk(onSqlite));
if (values.only !== "sqlite") {
  const programs = findPostgres();
  if (programs) results.set("PostgreSQL, three workers", await onDisk((disk) => onPostgres(programs, disk)));
  else console.log("Install PostgreSQL's server, or put its initdb on PATH, to try three workers as well.\n");
}

const columns = [...results.values()];
const isCheck = (measure: string): boolean => measure.startsWith("Must be 0");
const measures = [...new Set(columns.flatMap((column) => Object.keys(column)))];
printTable([
  ["", ...results.keys()],
  ...measures
    .toSorted((a, b) => Number(isCheck(a)) - Number(isCheck(b)))
    .map((measure) => [measure, ...columns.map((column) => column[measure] ?? "")]),
]);
const broken = columns.some(
  (column) => column["Runs accepted"] < options.runs || measures.some((each) => isCheck(each) && column[each] > 0),
);
process.exitCode = broken || columns.length === 0 ? 1 : 0;
