import { causeOf } from "../store/database.ts";
import { StorageOutage, waitOut } from "../store/outage.ts";
import type { Logger } from "../support/log.ts";

/** A failure that is over sooner than this is another process's turn at a lock, and cannot have cost a lease. */
const BLIP_MS = 1000;
/** Leases run out during an outage, so nothing is claimed for this long after one: their holders renew them first. */
const RECOVERY_MS = 3000;

/** Sees a worker's calls to the database, and so knows when an outage begins and ends. It logs each outage once. */
export class OutageWatch {
  private readonly tryWrite: () => Promise<void>;
  private readonly log: Logger;
  /** The calls that are waiting to be tried again, each with its last failure. */
  private readonly waiting = new Map<unknown, StorageOutage>();
  /** From the first call that failed, until none waits and a write succeeds. */
  private outage: { since: number; lasting: boolean } | null = null;
  private recoveredAt = 0;

  constructor(tryWrite: () => Promise<void>, log: Logger) {
    this.tryWrite = tryWrite;
    this.log = log;
  }

  /** Makes the call one time. */
  async once<T>(call: () => Promise<T>): Promise<T> {
    const startedAt = Date.now();
    try {
      return await call();
    } catch (error) {
      if (!(error instanceof StorageOutage)) throw error;
      const outage = (this.outage ??= { since: startedAt, lasting: false });
      if (!outage.lasting && Date.now() - outage.since > BLIP_MS) {
        outage.lasting = true;
        this.log.error(`The database cannot be written (${causeOf(error)}). Runs wait for it and keep their results.`);
      }
      throw error;
    }
  }

  /** Makes the call until the database takes it, or `signal` aborts. */
  patiently<T>(call: () => Promise<T>, signal: AbortSignal): Promise<T> {
    const attempt = (): Promise<T> =>
      this.once(call).catch((error: unknown) => {
        if (error instanceof StorageOutage) this.waiting.set(attempt, error);
        throw error;
      });
    return waitOut(attempt, signal).finally(() => this.waiting.delete(attempt));
  }

  /** Why a run is waiting, if one is. A disk that is nearly full takes a small write and refuses a run's result. */
  obstacle(): StorageOutage | undefined {
    return this.outage?.lasting ? [...this.waiting.values()][0] : undefined;
  }

  /** Whether there is no outage, and the other workers have had time to recover from the last. */
  async isCalm(): Promise<boolean> {
    if (this.outage) {
      await this.once(this.tryWrite);
      if (this.waiting.size > 0) return false;
      if (this.outage.lasting) {
        this.recoveredAt = Date.now();
        this.log.info("The database can be written again");
      }
      this.outage = null;
    }
    return Date.now() - this.recoveredAt >= RECOVERY_MS;
  }
}
