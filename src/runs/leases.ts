import type { Backend } from "openworkflow/internal";
import { causeOf } from "../store/database.ts";
import { StorageOutage } from "../store/outage.ts";
import type { WorkflowStore } from "../store/workflow-backend.ts";
import type { Logger } from "../support/log.ts";

/** How long a dead process keeps its runs. It also has to outlast the longest stall of a live one. */
const LEASE_MS = 5000;
export const RENEW_MS = 1000;
/** Leases run out during an outage, so nothing is claimed for this long after one: their holders renew them first. */
const RECOVERY_MS = 3000;

/** Thrown through a run's code to make it let go. The run itself is unharmed. */
export class Interruption extends Error {
  override readonly name = "Interruption";
}

export interface Lease {
  /** The id that openworkflow's worker gave the slot which holds it. */
  slot: string;
  /** How often the workflow had been claimed, by any process, when this one last claimed it. */
  attempts: number;
  controller: AbortController;
}

/** The workflows that this process holds. A lease is given up only when the database says that another has it. */
export class Leases {
  /** By workflow id. */
  readonly held = new Map<string, Lease>();
  private readonly store: WorkflowStore;
  private readonly workerId: string;
  private readonly log: Logger;
  /** From the start of the first call that failed to the end of the last, until a write succeeds. */
  private outage: { from: number; to: number; logged: boolean } | null = null;
  private claimFrom = 0;

  constructor(store: WorkflowStore, workerId: string, log: Logger) {
    this.store = store;
    this.workerId = workerId;
    this.log = log;
  }

  /** Makes a call to the store, and notes an outage. One that is over within a second cannot have cost a lease. */
  async watching<T>(call: () => Promise<T>): Promise<T> {
    const startedAt = Date.now();
    try {
      return await call();
    } catch (error) {
      if (!(error instanceof StorageOutage)) throw error;
      const outage = (this.outage ??= { from: startedAt, to: startedAt, logged: false });
      outage.to = Date.now();
      if (!outage.logged && outage.to - outage.from > RENEW_MS) {
        outage.logged = true;
        this.log.error(`The database cannot be written (${causeOf(error)}). Runs wait for it and keep their results.`);
      }
      throw error;
    }
  }

  /** False just after an outage. Rejects during one. */
  async mayClaim(): Promise<boolean> {
    if (this.outage) {
      await this.watching(() => this.store.tryWrite());
      if (this.outage.logged) {
        this.claimFrom = Date.now() + RECOVERY_MS;
        this.log.info("The database can be written again");
      }
      this.outage = null;
    }
    return Date.now() >= this.claimFrom;
  }

  /** A workflow for this free slot, or null when there is none. */
  async claim(slot: string): ReturnType<Backend["claimWorkflowRun"]> {
    // A free slot's old lease is dropped. It has one when its last workflow failed before the run's code began.
    for (const [id, lease] of this.held) if (lease.slot === slot) this.held.delete(id);
    const params = { workerId: this.workerId, leaseDurationMs: LEASE_MS };
    for (;;) {
      const workflow = await this.watching(() => this.store.backend.claimWorkflowRun(params));
      if (!workflow) return null;
      const { id, attempts } = workflow;
      const own = this.held.get(id);
      if (!own) {
        this.held.set(id, { slot, attempts, controller: new AbortController() });
        return workflow;
      }
      // This process is still running the workflow, whose lease ran out during a stall. The claim has renewed the
      // lease, but the run starts over if another process had it meanwhile, since its stored steps may have changed.
      if (attempts > own.attempts + 1) own.controller.abort(new Interruption("The run's lease was lost."));
      own.attempts = attempts;
    }
  }

  async renew(): Promise<void> {
    for (const [workflowRunId, { controller }] of this.held) {
      const params = { workflowRunId, workerId: this.workerId, leaseDurationMs: LEASE_MS };
      await this.watching(() => this.store.backend.extendWorkflowRunLease(params)).catch((cause: unknown) => {
        if (!(cause instanceof StorageOutage))
          controller.abort(new Interruption("The run's lease was lost.", { cause }));
      });
    }
  }
}
