import {
  Role,
  TaskState,
  type Artifact,
  type Part,
  type StreamResponse,
  type Task,
  type TaskStatus,
} from "@a2a-js/sdk";
import { describe, describeTotals } from "../../src/research/present/describe.ts";
import type { LoggedEvent, EventOf } from "../../src/research/schema/events.ts";
import type { Run, Runs, RunStatus } from "../../src/runs/types.ts";
import { contextIdOf } from "./submission.ts";

/** A brief that is partial or found nothing still completes its task: the artifact says so, as `status`. */
export const STATES: Record<RunStatus, TaskState> = {
  held: TaskState.TASK_STATE_SUBMITTED,
  queued: TaskState.TASK_STATE_SUBMITTED,
  running: TaskState.TASK_STATE_WORKING,
  waiting: TaskState.TASK_STATE_WORKING,
  complete: TaskState.TASK_STATE_COMPLETED,
  needs_review: TaskState.TASK_STATE_COMPLETED,
  partial: TaskState.TASK_STATE_COMPLETED,
  no_evidence: TaskState.TASK_STATE_COMPLETED,
  failed: TaskState.TASK_STATE_FAILED,
  stopped: TaskState.TASK_STATE_CANCELED,
};

/** A task is a view of a run and its log. Nothing else is kept, so any process can answer for it. */
export async function taskOf(runs: Runs, run: Run, { withArtifacts = true } = {}): Promise<Task> {
  return snapshot(runs, run, await runs.events(run.id), withArtifacts);
}

/** The task as it stands, then each step, the brief and the final state. Leaving the stream does not stop the run. */
export async function* streamOf(runs: Runs, run: Run, signal: AbortSignal): AsyncGenerator<StreamResponse, void> {
  const events = await runs.events(run.id);
  yield { payload: { $case: "task", value: await snapshot(runs, run, events, true) } };

  const about = { taskId: run.id, contextId: contextIdOf(run), metadata: undefined };
  for await (const event of runs.follow(run.id, { afterSeq: events.at(-1)?.seq, signal })) {
    for (const artifact of event.type === "finished" ? await artifactsOf(runs, run) : [])
      yield { payload: { $case: "artifactUpdate", value: { ...about, artifact, append: false, lastChunk: true } } };
    const status = statusAfter(run, event);
    if (status) yield { payload: { $case: "statusUpdate", value: { ...about, status } } };
  }
}

async function snapshot(runs: Runs, run: Run, events: LoggedEvent[], withArtifacts: boolean): Promise<Task> {
  const latest = events.map((event) => statusAfter(run, event)).findLast((status) => status !== null);
  const hasEnded = events.at(-1)?.type === "finished";
  return {
    id: run.id,
    contextId: contextIdOf(run),
    status: latest ?? { state: STATES[run.status], message: undefined, timestamp: timestamp(run.createdAt) },
    artifacts: hasEnded && withArtifacts ? await artifactsOf(runs, run) : [],
    history: [],
    metadata: runs.links(run) ?? undefined,
  };
}

/** Null for an event that only the trace shows. */
function statusAfter(run: Run, event: LoggedEvent): TaskStatus | null {
  const text = event.type === "finished" ? endingOf(event) : describe(event);
  if (text === null) return null;
  return {
    state: STATES[event.type === "finished" ? event.status : "running"],
    timestamp: timestamp(event.at),
    message: {
      messageId: `${run.id}-${event.seq}`,
      taskId: run.id,
      contextId: contextIdOf(run),
      role: Role.ROLE_AGENT,
      parts: [part({ $case: "text", value: text }, "text/plain")],
      metadata: undefined,
      extensions: [],
      referenceTaskIds: [],
    },
  };
}

function endingOf(end: EventOf<"finished">): string {
  const { answered = "yes", notices = [] } = end.summary ?? {};
  return end.reason ?? [...(answered === "yes" ? [] : notices.slice(0, 1)), describeTotals(end)].join(" ");
}

async function artifactsOf(runs: Runs, { id }: Run): Promise<Artifact[]> {
  const [brief, markdown, pdf] = await Promise.all([runs.brief(id), runs.download(id, "md"), runs.download(id, "pdf")]);
  if (!brief || !markdown) return [];
  const parts = [
    part({ $case: "text", value: new TextDecoder().decode(markdown.bytes) }, "text/markdown", markdown.name),
    part({ $case: "data", value: brief }, "application/json", "brief.json"),
    ...(pdf ? [part({ $case: "raw", value: Buffer.from(pdf.bytes) }, pdf.contentType, pdf.name)] : []),
  ];
  const metadata = { status: brief.status, answered: brief.answered };
  return [{ artifactId: "brief", name: "Brief", description: brief.question, parts, metadata, extensions: [] }];
}

function part(content: Part["content"], mediaType: string, filename = ""): Part {
  return { content, mediaType, filename, metadata: undefined };
}

function timestamp(at: number): string {
  return new Date(at).toISOString();
}
