import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { Kysely, SqliteDialect } from "kysely";
import Libsql from "libsql";
import { FootnoteError, messageOf } from "../support/errors.ts";
import { migrate } from "./migrations.ts";
import type { Tables } from "./tables.ts";

export type Db = Kysely<Tables>;

export interface StoreConfig {
  dataDir: string;
  /** PostgreSQL. Without it, SQLite files in `dataDir`. */
  databaseUrl: string | null;
}

/** Opens a SQLite file that other processes may have open too. */
export function openSqlite(dataDir: string, name: string): Libsql.Database {
  mkdirSync(dataDir, { recursive: true, mode: 0o700 });
  const connection = new Libsql(join(dataDir, name));
  connection.exec("PRAGMA busy_timeout = 10000");
  // Two processes that switch a new file to WAL at the same moment do not wait for each other: one is told "busy".
  for (let tries = 1; ; tries += 1) {
    try {
      connection.exec("PRAGMA journal_mode = WAL");
      break;
    } catch (error) {
      if (tries === 100) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);
    }
  }
  connection.exec("PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON");
  return connection;
}

/** Connects and brings the tables up to date. */
export async function openDatabase(config: StoreConfig): Promise<Db> {
  let db: Db | undefined;
  try {
    db = config.databaseUrl ? await connectPostgres(config.databaseUrl) : connectSqlite(config.dataDir);
    await migrate(db, config.databaseUrl ? "postgres" : "sqlite");
    return db;
  } catch (error) {
    await db?.destroy();
    if (error instanceof FootnoteError) throw error;
    const setting = config.databaseUrl ? "DATABASE_URL" : `FOOTNOTE_DATA_DIR (${config.dataDir})`;
    throw new FootnoteError("invalid", `The database cannot be opened (${messageOf(error)}): check ${setting}.`, {
      cause: error,
    });
  }
}

/**
 * A transaction that no other `exclusively` overlaps, in any process: for counting and then writing. Its first
 * statement is a write, which takes SQLite's file lock and PostgreSQL's row lock alike.
 */
export function exclusively<T>(db: Db, work: (db: Db) => Promise<T>): Promise<T> {
  return db.transaction().execute(async (transaction) => {
    await transaction
      .updateTable("format")
      .set((row) => ({ version: row.ref("version") }))
      .execute();
    return work(transaction);
  });
}

function connectSqlite(dataDir: string): Db {
  const connection = openSqlite(dataDir, "footnote.db");
  return new Kysely({ dialect: new SqliteDialect({ database: connection }) });
}

async function connectPostgres(url: string): Promise<Db> {
  const [{ default: postgres }, { PostgresJSDialect }] = await Promise.all([
    import("postgres"),
    import("kysely-postgres-js"),
  ]);
  const pool = postgres(url, {
    max: 8,
    onnotice: () => undefined,
    // Times and counts are stored as bigint and stay far below 2^53.
    types: { bigint: { to: 20, from: [20], parse: Number, serialize: String } },
  });
  return new Kysely({ dialect: new PostgresJSDialect({ postgres: pool }) });
}
