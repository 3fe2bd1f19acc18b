import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { DatabaseSync, type StatementSyncInstance } from "@photostructure/sqlite";
import { messageOf } from "../support/errors.ts";
import type { Pool } from "./driver.ts";
import { StorageOutage } from "./outage.ts";

/** Parameters are given one by one or as one array. */
export interface Statement {
  run(...parameters: unknown[]): { changes: number };
  all(...parameters: unknown[]): unknown[];
  get(...parameters: unknown[]): unknown;
}

/** A synchronous connection, which throws a `StorageOutage` when its file is locked or its disk is full. */
export interface Sqlite {
  prepare(sql: string): Statement;
  exec(sql: string): void;
  /** `immediate` takes the write lock first. A transaction that begins as a read cannot wait for it. */
  transaction<T>(work: () => T): { immediate(): T };
  close(): void;
}

/** By SQLite's own words, because the driver gives a code for only some calls. */
const OUTAGES: Record<string, StorageOutage["kind"] | undefined> = {
  "database is locked": "locked",
  "database or disk is full": "full",
  "disk I/O error": "full",
};
const KEPT_STATEMENTS = 256;
/** A statement keeps its own copy of each parameter until others are bound, so one above this size is unbound. */
const LARGE_PARAMETER = 65_536;
/** How long a statement on a file of runs waits for a lock with the thread blocked. `retry` does the longer waiting. */
const BLOCKING_MS = 10;
const INCREMENTAL_VACUUM = 2;
const PAGES_PER_VACUUM = 1000;

/** Opens a SQLite file that other processes may have open too. A statement waits up to 10 s for their locks. */
export function openSqlite(dataDir: string, name: string): Sqlite {
  mkdirSync(dataDir, { recursive: true, mode: 0o700 });
  const database = new DatabaseSync(join(dataDir, name), { timeout: 10_000 });
  const statements = new Map<string, StatementSyncInstance>();

  function execute(sql: string, given: unknown[], method: "run" | "all"): unknown {
    const parameters = given.flat();
    if (statements.size >= KEPT_STATEMENTS) statements.clear();
    const statement = statements.get(sql) ?? namingOutages(() => database.prepare(sql));
    statements.set(sql, statement);
    try {
      return namingOutages((): unknown => statement[method](...parameters));
    } finally {
      // `iterate` binds without running.
      if (parameters.some(isLarge)) statement.iterate(...parameters.map(() => null));
    }
  }

  const sqlite: Sqlite = {
    prepare: (sql) => ({
      run: (...parameters) => execute(sql, parameters, "run") as { changes: number },
      all: (...parameters) => execute(sql, parameters, "all") as unknown[],
      // The driver's own `get` stops at the first row, and so misses a failure to commit a write that returns rows.
      get: (...parameters) => (execute(sql, parameters, "all") as unknown[])[0],
    }),
    exec(sql) {
      // On a full disk SQLite has rolled back already, and the error of a second rollback would hide the cause.
      if (/^rollback$/i.test(sql) && !database.isTransaction) return;
      namingOutages(() => database.exec(sql));
    },
    transaction: (work) => ({
      immediate() {
        sqlite.exec("begin immediate");
        try {
          const result = work();
          sqlite.exec("commit");
          return result;
        } catch (error) {
          sqlite.exec("rollback");
          throw error;
        }
      },
    }),
    close: () => database.close(),
  };

  // Two processes that switch a new file to WAL at the same moment do not wait for each other: one is told "busy".
  for (let tries = 1; ; tries += 1) {
    try {
      sqlite.exec("pragma journal_mode = wal");
      break;
    } catch (error) {
      if (tries === 100) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);
    }
  }
  sqlite.exec("pragma synchronous = normal; pragma foreign_keys = on; pragma secure_delete = on");
  return sqlite;
}

/** Opens a file that holds runs: it can shrink, and its statements do not hold up the thread to wait for a lock. */
export function openRunsFile(dataDir: string, name: string): Sqlite {
  const sqlite = openSqlite(dataDir, name);
  const { auto_vacuum } = sqlite.prepare("pragma auto_vacuum").get() as { auto_vacuum: number };
  sqlite.exec(`pragma busy_timeout = ${BLOCKING_MS}`);
  try {
    // A file is rewritten once to become one that can shrink, which also drops the text of earlier deletions.
    if (auto_vacuum !== INCREMENTAL_VACUUM)
      sqlite.exec(`pragma auto_vacuum = ${INCREMENTAL_VACUUM}; vacuum; pragma wal_checkpoint(truncate)`);
  } catch (error) {
    // Without the room or the lock the file works as it is, and the next start tries again.
    if (!(error instanceof StorageOutage)) throw error;
  }
  return sqlite;
}

/** Gives free pages back to the disk, and empties the write-ahead log, which still has the text of deleted rows. */
export async function compact(query: (sql: string) => Promise<unknown[]>): Promise<void> {
  const [{ freelist_count }] = (await query("pragma freelist_count")) as [{ freelist_count: number }];
  for (let pages = 0; pages < freelist_count; pages += PAGES_PER_VACUUM) {
    await query(`pragma incremental_vacuum(${PAGES_PER_VACUUM})`);
    await setImmediate();
  }
  const [{ busy }] = (await query("pragma wal_checkpoint(truncate)")) as [{ busy: number }];
  if (busy) throw new StorageOutage("locked", new Error("the write-ahead log is in use"));
}

/** One connection, which callers have in turn. */
export function sqlitePool(sqlite: Sqlite): Pool {
  let free: Promise<void> = Promise.resolve();
  return {
    begin: "begin immediate",
    async connect() {
      const turn = free;
      let release!: () => void;
      free = new Promise((resolve) => (release = resolve));
      await turn;
      return {
        release,
        async query(sql, parameters = []) {
          const rows = sqlite.prepare(sql).all(parameters);
          const { changes } = sqlite.prepare("select changes() as changes").get() as { changes: number };
          return { rows, numAffectedRows: BigInt(changes) };
        },
      };
    },
    end: async () => sqlite.close(),
  };
}

function isLarge(parameter: unknown): boolean {
  return (typeof parameter === "string" || parameter instanceof Uint8Array) && parameter.length > LARGE_PARAMETER;
}

function namingOutages<T>(work: () => T): T {
  try {
    return work();
  } catch (error) {
    const kind = OUTAGES[messageOf(error)];
    throw kind ? new StorageOutage(kind, error) : error;
  }
}
