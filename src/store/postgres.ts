import pg from "pg";
import { messageOf } from "../support/errors.ts";
import type { Connection, Pool } from "./driver.ts";
import { StorageOutage } from "./outage.ts";
import { parsePostgresUrl } from "./postgres-url.ts";

/** The server ends the session of a process that stands still for this long with locks, well within a run's lease. */
const FROZEN_MS = 3000;
/** A transaction lets go of its connection after waiting this long for a lock, so that waiters cannot use up the pool. */
const LOCK_WAIT_MS = 1000;
/** A server that sleeps when idle takes some seconds to wake. */
const CONNECT_MS = 10_000;
/** A connection that the network dropped without a word is given up after this long. */
const SILENCE_MS = 60_000;

/** By SQLSTATE, or by its first two characters, which name a class. */
const OUTAGES: Record<string, StorageOutage["kind"] | undefined> = {
  "08": "unreachable", // connection exception
  "25006": "unreachable", // read only, as after a failover
  "25P03": "unreachable", // idle in a transaction for too long
  "40": "locked", // deadlock
  "53": "unreachable", // out of memory or connections
  "53100": "full",
  "55P03": "locked", // lock timeout
  "57": "unreachable", // shutting down, starting up or cancelled
  "58030": "full", // I/O error
};

/** Times and counts are stored as bigint and stay far below 2^53. */
const types = new pg.TypeOverrides();
types.setTypeParser(pg.types.builtins.INT8, Number);

/** Up to `size` connections, each of which is replaced when it fails. */
export function postgresPool(databaseUrl: string, size: number): Pool {
  const { config, tlsOptional } = parsePostgresUrl(databaseUrl);
  const open = (ssl: typeof config.ssl): pg.Pool =>
    new pg.Pool({
      application_name: "footnote",
      ...config,
      ssl,
      types,
      max: size,
      keepAlive: true,
      connectionTimeoutMillis: CONNECT_MS,
      query_timeout: SILENCE_MS,
      // oxlint-disable-next-line typescript/no-misused-promises -- The pool awaits it, whatever its types say.
      async onConnect(client) {
        // The statement that meets a broken connection reports it. Without a listener, the event would end the process.
        client.on("error", () => undefined);
        // A frozen process would otherwise keep a statement's locks by not reading its rows.
        await client.query(`set tcp_user_timeout = ${FROZEN_MS}`);
      },
    }).on("error", () => undefined);
  const [asGiven, plain] = [open(config.ssl), tlsOptional ? open(false) : null];
  let pool = asGiven;

  async function connect(): Promise<Connection> {
    try {
      return connectionOver(await pool.connect());
    } catch (error) {
      if (!plain || messageOf(error) !== "The server does not support SSL connections") throw outageOr(error);
      pool = plain;
      return connect();
    }
  }

  return {
    // Set for each transaction, since a pooler such as PgBouncer keeps no setting of a session.
    begin: `begin; set local lock_timeout = ${LOCK_WAIT_MS}; set local idle_in_transaction_session_timeout = ${FROZEN_MS}`,
    connect,
    async end() {
      await Promise.all([asGiven.end(), plain?.end()]);
    },
  };
}

function connectionOver(client: pg.PoolClient): Connection {
  let broken = false;
  return {
    async query(sql, parameters = []) {
      try {
        // Several statements in one text give an array of results, which nobody reads.
        const { rows = [], rowCount } = (await client.query(sql, [...parameters])) as Partial<pg.QueryResult>;
        return { rows, numAffectedRows: BigInt(rowCount ?? 0) };
      } catch (cause) {
        const error = outageOr(cause);
        broken ||= error instanceof StorageOutage;
        throw error;
      }
    },
    release: () => client.release(broken),
  };
}

/** An error that is neither the server's nor a fault in the call is the connection's. */
function outageOr(error: unknown): unknown {
  if (error instanceof TypeError) return error;
  if (!(error instanceof pg.DatabaseError)) return new StorageOutage("unreachable", error);
  const { code = "" } = error;
  const kind = OUTAGES[code] ?? OUTAGES[code.slice(0, 2)];
  return kind ? new StorageOutage(kind, error) : error;
}
