import type { CompiledQuery, DatabaseConnection, Driver, QueryResult } from "kysely";

/** `connect` and `query` reject with a `StorageOutage` for a failure that will pass. */
export interface Pool {
  /** The SQL that starts a transaction. */
  begin: string;
  connect(): Promise<Connection>;
  end(): Promise<void>;
}

export interface Connection {
  query(sql: string, parameters?: readonly unknown[]): Promise<QueryResult<unknown>>;
  release(): void;
}

export type Retry = <T>(work: () => Promise<T>) => Promise<T>;

/**
 * Kysely's driver for either database. A statement outside a transaction is retried, each time on a connection taken
 * anew. It can therefore run twice, when only its reply was lost, and must be written so that this does no harm.
 */
export function retryingDriver(pool: Pool, retry: Retry): Driver {
  return {
    init: async () => undefined,
    acquireConnection: async () => new Session(pool, retry),
    beginTransaction: (session: Session) => session.begin(),
    commitTransaction: (session: Session) => session.commit(),
    rollbackTransaction: (session: Session) => session.rollBack(),
    releaseConnection: async (session: Session) => session.release(),
    destroy: () => pool.end(),
  };
}

/** Holds a connection only during a statement or a transaction, so that one caller's wait keeps nobody else out. */
class Session implements DatabaseConnection {
  private readonly pool: Pool;
  private readonly retry: Retry;
  private transaction: Connection | undefined;

  constructor(pool: Pool, retry: Retry) {
    this.pool = pool;
    this.retry = retry;
  }

  async executeQuery<Row>({ sql, parameters }: CompiledQuery): Promise<QueryResult<Row>> {
    const alone = async (): Promise<QueryResult<unknown>> => {
      const connection = await this.pool.connect();
      return connection.query(sql, parameters).finally(() => connection.release());
    };
    return (await (this.transaction?.query(sql, parameters) ?? this.retry(alone))) as QueryResult<Row>;
  }

  streamQuery(): never {
    throw new Error("Queries cannot be streamed.");
  }

  begin(): Promise<void> {
    return this.retry(async () => {
      this.transaction = await this.pool.connect();
      try {
        await this.transaction.query(this.pool.begin);
      } catch (error) {
        this.release();
        throw error;
      }
    });
  }

  async commit(): Promise<void> {
    await this.transaction?.query("commit");
  }

  /** Fails only on a broken connection, whose transaction the server ends. The caller needs the first error. */
  async rollBack(): Promise<void> {
    await this.transaction?.query("rollback").catch(() => undefined);
  }

  release(): void {
    this.transaction?.release();
    this.transaction = undefined;
  }
}
