import { randomUUID } from "node:crypto";
import { OpenWorkflow } from "openworkflow";
import type { Backend } from "openworkflow/internal";
import type { WorkflowStore } from "../store/workflow-backend.ts";
import { loop, sleep, type Loop } from "../support/async.ts";
import type { Logger } from "../support/log.ts";
import type { AckPriority } from "../support/ack-priority.ts";

/** One worker's turn at a run. */
export interface Execution {
  /** Aborts when the run has to leave this process: its lease was lost, or the process is shutting down. */
  signal: AbortSignal;
  step<T>(name: string, work: () => Promise<T>): Promise<T>;
  /** Frees the worker until `wake` or the deadline. It does so by throwing: see `isSuspension`. */
  suspend(name: string, until: number): Promise<void>;
}

export interface Work {
  /** How many runs this process executes at once. */
  slots: number;
  /** Starts queued runs, through `enqueue`, for this many free slots. */
  fill(free: number): Promise<number>;
  execute(runId: string, execution: Execution): Promise<void>;
}

/** All that Footnote uses of openworkflow, which is before 1.0 and so is kept behind this one module. */
export interface Engine {
  /** Safe to repeat. */
  enqueue(runId: string): Promise<void>;
  /** Ends a suspension early. Does nothing when the run is not suspended. */
  wake(runId: string): Promise<void>;
  work(work: Work): void;
  /** Looks for work now rather than at the next poll. */
  nudge(): void;
  /** Hands the runs under way over to other processes, or to the next one. */
  close(): Promise<void>;
}

interface Lease {
  /** The id that openworkflow's worker gave the slot which holds it. */
  slot: string;
  /** How often the workflow had been claimed, by any process, when this one last claimed it. */
  attempts: number;
  controller: AbortController;
}

/** How long a dead process keeps its runs. It also has to outlast the longest stall of a live one. */
const LEASE_MS = 5000;
const RENEW_MS = 1000;
const POLL_MS = 500;
/** At shutdown, calls in flight get this long to finish, since those that do need not be paid for again. */
const HANDOVER_GRACE_MS = 3000;
const WORKFLOW = {
  name: "run",
  retryPolicy: { initialInterval: "100ms", maximumInterval: "2s", maximumAttempts: 0 },
} as const;

/** Thrown through a run's code to make it let go. The run itself is unharmed. */
export class Interruption extends Error {
  override readonly name = "Interruption";
}

export class Shutdown extends Interruption {}

/** openworkflow never takes such a run up again. */
export function isOutOfSteps(error: unknown): boolean {
  return error instanceof Error && error.name === "StepLimitExceededError";
}

export function isSuspension(error: unknown): boolean {
  return error instanceof Error && error.name === "SleepSignalError";
}

export function createEngine(store: WorkflowStore, ackPriority: AckPriority, log: Logger): Engine {
  const workerId = randomUUID();
  const backend = actingAs(workerId, store.backend);
  /** By workflow id. */
  const leases = new Map<string, Lease>();
  const loops: Loop[] = [];
  let closing = false;
  let drained = false;
  let worker: ReturnType<OpenWorkflow["newWorker"]> | undefined;
  let claims: Promise<unknown> = Promise.resolve();

  const nudge = (): void => loops[0]?.wake();
  const client = new OpenWorkflow({
    backend: overriding(backend, {
      // A tick claims once for every free slot. In turn, they can stop at the first that finds nothing.
      claimWorkflowRun({ workerId: slot }) {
        const claimed = claims.then(() => claim(slot));
        claims = claimed.catch(() => undefined);
        return claimed;
      },
      extendWorkflowRunLease: (params) => backend.extendWorkflowRunLease({ ...params, leaseDurationMs: LEASE_MS }),
      async completeWorkflowRun(params) {
        const workflow = await backend.completeWorkflowRun(params);
        await store.discard(workflow.id);
        return workflow;
      },
    }),
  });

  async function claim(slot: string): ReturnType<Backend["claimWorkflowRun"]> {
    // Only a free slot asks. It still has a lease if the database failed before its last workflow could begin.
    for (const [id, lease] of leases) if (lease.slot === slot) leases.delete(id);
    while (!drained) {
      const workflow = await backend.claimWorkflowRun({ workerId, leaseDurationMs: LEASE_MS });
      if (!workflow) break;
      const { id, attempts } = workflow;
      const own = leases.get(id);
      if (!own) {
        leases.set(id, { slot, attempts, controller: new AbortController() });
        return workflow;
      }
      // After a stall a process claims what it is still running. That renews the lease, unless another had it between.
      if (attempts > own.attempts + 1) own.controller.abort(new Interruption("The run's lease was lost."));
      own.attempts = attempts;
    }
    drained = true;
    return null;
  }

  async function renew(): Promise<void> {
    for (const [workflowRunId, { controller }] of leases) {
      await backend
        .extendWorkflowRunLease({ workflowRunId, workerId, leaseDurationMs: LEASE_MS })
        .catch((cause: unknown) => controller.abort(new Interruption("The run's lease was lost.", { cause })));
    }
  }

  function implement(work: Work): void {
    client.implementWorkflow<string, void>(WORKFLOW, async ({ input: runId, step, run }) => {
      const lease = leases.get(run.id);
      if (!lease) throw new Interruption("The run has no lease.");
      const { signal } = lease.controller;
      const inFlight = new Set<Promise<unknown>>();
      try {
        await work.execute(runId, {
          signal,
          async step<T>(name: string, doWork: () => Promise<T>): Promise<T> {
            // A replay, like SQLite, never waits for anything else, and a long one would keep the lease from being renewed.
            await ackPriority.next();
            if (closing) throw new Shutdown("The process is shutting down.");
            signal.throwIfAborted();
            // As JSON text, because PostgreSQL's jsonb reorders keys and refuses some strings that pages and models produce.
            const stored = step.run({ name }, async () => JSON.stringify([await doWork()]));
            inFlight.add(stored);
            try {
              return (JSON.parse(await stored) as [T])[0];
            } catch (error) {
              throw error instanceof Error && error.name === "StepError" ? error.cause : error;
            } finally {
              inFlight.delete(stored);
            }
          },
          async suspend(name, until) {
            await step.waitForSignal({ name, signal: runId, timeout: new Date(until) });
          },
        });
      } finally {
        await Promise.allSettled(inFlight);
        if (leases.get(run.id) === lease) leases.delete(run.id);
        // The worker frees its slot once openworkflow has recorded the outcome.
        setTimeout(nudge, 20).unref();
      }
    });
  }

  return {
    async enqueue(runId) {
      await client.runWorkflow(WORKFLOW, runId, { idempotencyKey: runId });
    },
    async wake(runId) {
      await client.sendSignal({ signal: runId, data: true });
      nudge();
    },
    nudge,
    work(work) {
      implement(work);
      const polling = client.newWorker({ concurrency: work.slots });
      worker = polling;
      const tick = (): Promise<number> => ((drained = false), polling.tick());
      const onError = (err: unknown): void => log.error({ err }, "The worker could not reach the database");
      const pass = async (): Promise<void> => {
        // Runs that were interrupted go before those that have not begun.
        await tick();
        if (leases.size < work.slots && (await work.fill(work.slots - leases.size)) > 0) await tick();
      };
      loops.push(loop(pass, POLL_MS, onError), loop(renew, RENEW_MS, onError));
    },
    async close() {
      closing = true;
      await loops[0]?.stop();
      for (let waited = 0; leases.size > 0 && waited < HANDOVER_GRACE_MS; waited += 25) await sleep(25);
      for (const { controller } of leases.values()) controller.abort(new Shutdown("The process is shutting down."));
      await worker?.stop();
      await loops[1]?.stop();
      await backend.stop();
    },
  };
}

/** openworkflow gives each slot an id of its own. With one for the process, no slot can take a run from another. */
function actingAs(workerId: string, backend: Backend): Backend {
  return new Proxy(backend, {
    get(_, name) {
      const member: unknown = Reflect.get(backend, name);
      if (typeof member !== "function") return member;
      return (params?: object): unknown =>
        member.call(backend, params && "workerId" in params ? { ...params, workerId } : params);
    },
  });
}

function overriding(backend: Backend, overrides: Partial<Backend>): Backend {
  return Object.assign(Object.create(backend) as Backend, overrides);
}
