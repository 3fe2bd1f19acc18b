import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";
import { sql } from "kysely";
import type { Backend } from "openworkflow/internal";
import { exclusively, openSqlite, type Db, type StoreConfig } from "./database.ts";
import { MIGRATION_LOCK } from "./migrations.ts";

export interface WorkflowStore {
  backend: Backend;
  /** Deletes a workflow with its steps, whose results hold whole pages. openworkflow has no call for this. */
  discard: (workflowId: string) => Promise<void>;
  /** The same for old workflows of any namespace, such as those of a command that was killed and never run again. */
  discardBefore(time: Date): Promise<void>;
}

/** openworkflow's tables, in which `namespaceId` keeps one group of workers' workflows apart from another's. */
export function openWorkflowStore(config: StoreConfig, db: Db, namespaceId: string): Promise<WorkflowStore> {
  return config.databaseUrl
    ? onPostgres(config.databaseUrl, db, namespaceId)
    : onSqlite(config.dataDir, db, namespaceId);
}

async function onPostgres(url: string, db: Db, namespaceId: string): Promise<WorkflowStore> {
  const { BackendPostgres } = await import("openworkflow/postgres");
  const backend = await db.transaction().execute(async (transaction) => {
    // openworkflow's first migration collides with itself when processes start together.
    await sql`select pg_advisory_xact_lock(${MIGRATION_LOCK})`.execute(transaction);
    return BackendPostgres.connect(url, { namespaceId });
  });
  return {
    backend,
    async discard(id) {
      await sql`delete from openworkflow.workflow_runs where namespace_id = ${namespaceId} and id = ${id}`.execute(db);
    },
    async discardBefore(time) {
      await sql`delete from openworkflow.workflow_runs where created_at < ${time}`.execute(db);
    },
  };
}

/** `BackendSqlite.connect` needs `node:sqlite`, which Node 20 lacks; the class itself works over any such connection. */
async function onSqlite(dataDir: string, db: Db, namespaceId: string): Promise<WorkflowStore> {
  const internals = new URL(
    "sqlite/sqlite.js",
    pathToFileURL(createRequire(import.meta.url).resolve("openworkflow/sqlite")),
  );
  const { migrate } = (await import(internals.href)) as { migrate: (connection: unknown) => void };
  const { BackendSqlite } = await import("openworkflow/sqlite");
  const connection = openSqlite(dataDir, "workflows.db");
  await exclusively(db, async () => migrate(connection));
  const Constructor = BackendSqlite as unknown as new (connection: unknown, namespaceId: string) => Backend;
  return {
    backend: new Constructor(connection, namespaceId),
    discard: async (id) =>
      void connection.prepare("delete from workflow_runs where namespace_id = ? and id = ?").run(namespaceId, id),
    discardBefore: async (time) =>
      void connection.prepare("delete from workflow_runs where created_at < ?").run(time.toISOString()),
  };
}
