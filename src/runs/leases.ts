import type { Backend } from "openworkflow/internal";
import { StorageOutage } from "../store/outage.ts";
import type { OutageWatch } from "./outage-watch.ts";

/** How long a dead process keeps its runs. It also has to outlast the longest stall of a live one. */
const LEASE_MS = 5000;
export const RENEW_MS = 1000;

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
  private readonly backend: Backend;
  private readonly workerId: string;
  private readonly watch: OutageWatch;

  constructor(backend: Backend, workerId: string, watch: OutageWatch) {
    this.backend = backend;
    this.workerId = workerId;
    this.watch = watch;
  }

  /** A workflow for this free slot, or null when there is none. */
  async claim(slot: string): ReturnType<Backend["claimWorkflowRun"]> {
    // A free slot's old lease is dropped. It has one when its last workflow failed before the run's code began.
    for (const [id, lease] of this.held) if (lease.slot === slot) this.held.delete(id);
    const params = { workerId: this.workerId, leaseDurationMs: LEASE_MS };
    for (;;) {
      const workflow = await this.watch.once(() => this.backend.claimWorkflowRun(params));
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
      await this.watch
        .once(() => this.backend.extendWorkflowRunLease(params))
        .catch((cause: unknown) => {
          if (!(cause instanceof StorageOutage))
            controller.abort(new Interruption("The run's lease was lost.", { cause }));
        });
    }
  }
}
