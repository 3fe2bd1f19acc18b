import { execFileSync } from "node:child_process";
import { gunzipSync, gzipSync } from "node:zlib";
import postgres from "postgres";
import { openSqlite } from "../../src/store/database.ts";

export type Row = Record<string, any>;

/** One database as a release left it: its own statements for the tables, and their rows, parents first. */
export interface Dump {
  schema: string;
  tables: Record<string, Row[]>;
}

/** A bot's databases, reached without Footnote's migrations. The first dump has Footnote's own tables. */
export interface Databases {
  /** On the database with Footnote's own tables. */
  query(statement: string): Promise<Row[]>;
  dump(): Promise<Dump[]>;
  restore(dumps: Dump[]): Promise<void>;
  close(): Promise<void>;
}

const PARENTS = ["runs", "watches", "deliveries", "workflow_runs", "step_attempts"];

export function openDatabases(env: Record<string, string>): Databases {
  return env.DATABASE_URL ? onPostgres(env.DATABASE_URL) : onSqlite(env.FOOTNOTE_DATA_DIR);
}

/** The rows of a table, in whichever database and schema it is. */
export function rowsOf(dumps: Dump[], table: string): Row[] {
  return dumps.flatMap(({ tables }) => Object.entries(tables)).find(([name]) => bare(name) === table)[1];
}

/** A stored file's bytes, from the form that a dump has them in. */
export function bytesOf({ text, gzipped, base64 }: Row): Buffer {
  if (base64 !== undefined) return Buffer.from(base64, "base64");
  return gzipped === undefined ? Buffer.from(text) : gzipSync(gzipped);
}

/** Files are dumped as text where they hold any, so that the addresses in them can be replaced. */
function dumped(row: Row): Row {
  if (!row.bytes) return { ...row };
  const bytes = Buffer.from(row.bytes);
  if (row.name.endsWith(".gz")) return { ...row, bytes: { gzipped: gunzipSync(bytes).toString() } };
  return {
    ...row,
    bytes: row.name.endsWith(".json") ? { text: bytes.toString() } : { base64: bytes.toString("base64") },
  };
}

const bare = (table: string) => table.split(".").at(-1);

function parentsFirst(tables: string[]): string[] {
  const place = (table: string) => (PARENTS.includes(bare(table)) ? PARENTS.indexOf(bare(table)) : PARENTS.length);
  return tables.toSorted((a, b) => place(a) - place(b));
}

function onSqlite(dataDir: string): Databases {
  const files = ["footnote.db", "workflows.db"].map((name) => openSqlite(dataDir, name));
  return {
    query: async (statement) => files[0].prepare(statement).all() as Row[],
    dump: async () =>
      files.map((file) => {
        const objects = file.prepare("select type, name, sql from sqlite_master where sql is not null").all() as Row[];
        const names = parentsFirst(objects.filter(({ type }) => type === "table").map(({ name }) => name));
        const rowsIn = (name: string) => (file.prepare(`select * from "${name}"`).all() as Row[]).map(dumped);
        return {
          schema: objects.map(({ sql }) => `${sql};`).join("\n"),
          tables: Object.fromEntries(names.map((name) => [name, rowsIn(name)])),
        };
      }),
    async restore(dumps) {
      for (const [index, { schema, tables }] of dumps.entries()) {
        files[index].exec(`begin; ${schema}`);
        for (const [name, rows] of Object.entries(tables)) {
          for (const row of rows) {
            const values = Object.values(row.bytes ? { ...row, bytes: bytesOf(row.bytes) } : row);
            files[index].prepare(`insert into "${name}" values (${values.map(() => "?").join()})`).run(values);
          }
        }
        files[index].exec("commit");
      }
    },
    close: async () => files.forEach((file) => file.close()),
  };
}

/** Only recording needs `pg_dump`. */
function onPostgres(url: string): Databases {
  const sql = postgres(url, { max: 1, onnotice: () => undefined });
  return {
    query: (statement) => sql.unsafe(statement),
    async dump() {
      const printed = execFileSync("pg_dump", ["--schema-only", "--no-owner", url], { encoding: "utf8" });
      const found = await sql`select schemaname || '.' || tablename as name from pg_tables
        where schemaname in ('public', 'openworkflow')`;
      const tables: Dump["tables"] = {};
      for (const name of parentsFirst(found.map((table) => table.name))) {
        const rows = (await sql.unsafe(`select to_json(t) as row from ${name} t`)).map(({ row }) => row);
        tables[name] = rows.map((row) =>
          dumped(row.bytes ? { ...row, bytes: Buffer.from(row.bytes.slice(2), "hex") } : row),
        );
      }
      // Comments, psql's commands and the session's settings differ with the version of PostgreSQL.
      return [{ schema: printed.replace(/^(?:--|\\|SET |SELECT pg_catalog).*\n/gm, ""), tables }];
    },
    async restore([{ schema, tables }]) {
      await sql.unsafe(schema).simple();
      for (const [name, rows] of Object.entries(tables)) {
        const plain = rows.map((row) =>
          row.bytes ? { ...row, bytes: `\\x${bytesOf(row.bytes).toString("hex")}` } : row,
        );
        const insert = `insert into ${name} select * from json_populate_recordset(null::${name}, $1::text::json)`;
        await sql.unsafe(insert, [JSON.stringify(plain)]);
      }
    },
    close: () => sql.end(),
  };
}
