import { setTimeout as sleep } from "node:timers/promises";
import { openSqlite } from "../../src/store/database.ts";
import { runSql } from "../../test/support/postgres.ts";
import type { Cluster } from "./cluster.ts";
import type { Disk } from "./disk.ts";

/** Longer than a lease, so that every run's has run out by the end. */
const OUTAGE_MS = 6000;

/** Each breaks the database in one way, and resolves when it is whole again. By the names in the table. */
export type Outages = Record<string, () => Promise<void>>;

export function sqliteOutages(dataDir: string, { space }: Disk): Outages {
  const files = ["footnote.db", "workflows.db"];
  const lock = async (name: string): Promise<void> => {
    const other = openSqlite(dataDir, name);
    other.exec("begin immediate");
    await sleep(OUTAGE_MS);
    other.exec("commit");
    other.close();
  };
  const fill = async (): Promise<void> => {
    // The logs are emptied first, since room that they already have would take the next megabytes of writes.
    for (const other of files.map((name) => openSqlite(dataDir, name))) {
      other.exec("pragma wal_checkpoint(truncate)");
      other.close();
    }
    await fullFor(space);
  };
  return {
    ...Object.fromEntries(files.map((name) => [`Locks on ${name}`, () => lock(name)])),
    ...(space && { "Full disks": fill }),
  };
}

export function postgresOutages(cluster: Cluster, { space }: Disk): Outages {
  let restarts = 0;
  return {
    async "Restarts of the server, every other one a crash"() {
      await cluster.stop((restarts += 1) % 2 ? "fast" : "immediate");
      await sleep(OUTAGE_MS);
      await cluster.start();
    },
    async "Cuts of every connection, ten in a row"() {
      for (let cuts = 0; cuts < 10; cuts += 1) {
        await runSql(
          cluster.url,
          "select pg_terminate_backend(pid) from pg_stat_activity where application_name = 'footnote'",
        );
        await sleep(200);
      }
    },
    ...(space && {
      async "Full disks"() {
        await fullFor(space);
        // The server ends when its log cannot grow.
        await cluster.start();
      },
    }),
  };
}

async function fullFor(space: Disk["space"]): Promise<void> {
  space?.fill();
  await sleep(OUTAGE_MS);
  space?.free();
}
