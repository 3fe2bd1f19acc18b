import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";
import { sql } from "kysely";
import type { Backend } from "openworkflow/internal";
import { connectPostgres, type Db, type StoreConfig } from "./database.ts";
import { withMigrationLock } from "./migrations.ts";
import { postgresTag } from "./postgres-tag.ts";
import { compact, openRunsFile } from "./sqlite.ts";

/** Nothing here is retried: each call fails with a `StorageOutage` at once, and the caller decides what may wait. */
export interface WorkflowStore {
  backend: Backend;
  /** Deletes a workflow with its steps, whose results hold whole pages. openworkflow has no call for this. */
  discard: (workflowId: string) => Promise<void>;
  /** The same, in any namespace, for workflows that a killed process left behind: completed ones, and old ones. */
  discardBefore(time: Date): Promise<void>;
  /** Rejects unless a write reaches the disk. */
  tryWrite(): Promise<void>;
  /** Removes what deleted steps have left in a SQLite file. */
  compact(): Promise<void>;
}

/** Apart from Footnote's own, so that a burst of requests cannot keep a lease from being renewed. */
const CONNECTIONS = 6;

/** openworkflow's tables, in which `namespaceId` keeps one group of workers' workflows apart from another's. */
export function openWorkflowStore(config: StoreConfig, db: Db, namespaceId: string): Promise<WorkflowStore> {
  return config.databaseUrl
    ? onPostgres(config.databaseUrl, db, namespaceId)
    : onSqlite(config.dataDir, db, namespaceId);
}

async function onPostgres(url: string, db: Db, namespaceId: string): Promise<WorkflowStore> {
  const [{ BackendPostgres }, migrate] = await Promise.all([import("openworkflow/postgres"), migratorOf("postgres")]);
  const own = await connectPostgres(url, CONNECTIONS, (work) => work());
  // openworkflow's first migration collides with itself when processes start together.
  await withMigrationLock(db, "postgres", async () => migrate(postgresTag(db), "openworkflow"));
  const backend = Object.assign(BackendPostgres.fromPool(postgresTag(own) as never, { namespaceId }) as Backend, {
    withTransaction: (work: (tag: object) => Promise<unknown>) =>
      own.transaction().execute((transaction) => work(postgresTag(transaction))),
  });
  const discardWhere = async (condition: unknown): Promise<void> => {
    await sql`delete from openworkflow.workflow_runs where ${condition}`.execute(own);
  };
  return {
    backend,
    discard: (id) => discardWhere(sql`namespace_id = ${namespaceId} and id = ${id}`),
    discardBefore: (time) => discardWhere(sql`created_at < ${time} or status = 'completed'`),
    async tryWrite() {
      await sql`update openworkflow.openworkflow_migrations set version = 0 where version = 0`.execute(own);
    },
    compact: async () => undefined,
  };
}

/** `BackendSqlite.connect` needs `node:sqlite`, which Node 20 lacks; the class itself works over any such connection. */
async function onSqlite(dataDir: string, db: Db, namespaceId: string): Promise<WorkflowStore> {
  const [{ BackendSqlite }, migrate] = await Promise.all([import("openworkflow/sqlite"), migratorOf("sqlite")]);
  const sqlite = openRunsFile(dataDir, "workflows.db");
  await withMigrationLock(db, "sqlite", async () => {
    // A try that failed has left its transaction open.
    sqlite.exec("rollback");
    await migrate(sqlite);
  });
  const Constructor = BackendSqlite as unknown as new (connection: unknown, namespaceId: string) => Backend;
  const discardWhere = async (condition: string, ...parameters: string[]): Promise<void> => {
    sqlite.prepare(`delete from workflow_runs where ${condition}`).run(parameters);
  };
  return {
    backend: new Constructor(sqlite, namespaceId),
    discard: (id) => discardWhere("namespace_id = ? and id = ?", namespaceId, id),
    discardBefore: (time) => discardWhere("created_at < ? or status = 'completed'", time.toISOString()),
    tryWrite: async () => sqlite.exec("pragma user_version = 0"),
    compact: () => compact(async (text) => sqlite.prepare(text).all()),
  };
}

type Migrate = (connection: unknown, schema?: string) => void | Promise<void>;

/** openworkflow runs its migrations only over a connection of its own making, and does not export them. */
async function migratorOf(dialect: "sqlite" | "postgres"): Promise<Migrate> {
  const entry = pathToFileURL(createRequire(import.meta.url).resolve(`openworkflow/${dialect}`));
  return ((await import(new URL(`${dialect}/${dialect}.js`, entry).href)) as { migrate: Migrate }).migrate;
}
