import type { AgentCard, ListTasksRequest, ListTasksResponse, SendMessageRequest, Task } from "@a2a-js/sdk";
import {
  PushNotificationNotSupportedError,
  RequestMalformedError,
  TaskNotCancelableError,
  TaskNotFoundError,
  UnsupportedOperationError,
} from "@a2a-js/sdk/errors";
import type { A2ARequestHandler } from "@a2a-js/sdk/server";
import { isFinal } from "../../src/runs/records.ts";
import type { Run, Runs } from "../../src/runs/types.ts";
import { FootnoteError } from "../../src/support/errors.ts";
import { AGENTS, channelOf, submissionOf } from "./submission.ts";
import { STATES, streamOf, taskOf } from "./task.ts";

/** A worker ends a run within a second of Stop. This is for when no worker is up. */
const CANCEL_WAIT_MS = 10_000;
/** The protocol's own default and maximum. */
const PAGE_SIZE = { usual: 50, most: 100 };
const MOST_LISTED = 1000;

/**
 * A2A's operations for one HTTP request, whose end aborts `signal`. It stands in for the SDK's default handler, which
 * keeps each live task in the memory of one process.
 */
export function createAgent(runs: Runs, card: AgentCard, signal: AbortSignal): A2ARequestHandler {
  /** Runs that were asked in chat or on the web page are no tasks, and stay out of sight. */
  async function find(id: string): Promise<Run> {
    const run = await runs.get(id);
    if (run?.asker.surface === AGENTS.surface) return run;
    throw new TaskNotFoundError("No task has that id, or it is no longer kept.");
  }

  async function submit({ message, configuration }: SendMessageRequest): Promise<Run> {
    if (!message?.messageId) throw new RequestMalformedError("The call needs a message with a messageId.");
    if (configuration?.taskPushNotificationConfig) noPush();
    if (message.taskId) {
      await find(message.taskId);
      throw new UnsupportedOperationError("A task takes one message: to follow up, name it in referenceTaskIds.");
    }
    const [parentId] = message.referenceTaskIds;
    try {
      return (await runs.submit(submissionOf(message, parentId ? await find(parentId) : null))).run;
    } catch (error) {
      const isCallersFault = error instanceof FootnoteError && error.code === "invalid";
      throw isCallersFault ? new RequestMalformedError(error.message) : error;
    }
  }

  async function ended({ id }: Run, patience: AbortSignal): Promise<Task> {
    for await (const event of runs.follow(id, { signal: patience })) if (event.type === "finished") break;
    return taskOf(runs, await find(id));
  }

  return {
    getAgentCard: async () => card,
    async sendMessage(params) {
      const run = await submit(params);
      return params.configuration?.returnImmediately ? taskOf(runs, run) : ended(run, signal);
    },
    async *sendMessageStream(params) {
      yield* streamOf(runs, await submit(params), signal);
    },
    async *resubscribe({ id }) {
      const run = await find(id);
      if (isFinal(run.status)) throw new UnsupportedOperationError("That task has ended: read it with GetTask.");
      yield* streamOf(runs, run, signal);
    },
    getTask: async ({ id }) => taskOf(runs, await find(id)),
    async cancelTask({ id }) {
      const run = await find(id);
      if (run.status !== "stopped" && !(await runs.stop(id, run.asker.name)))
        throw new TaskNotCancelableError("That task has already ended.");
      return ended(run, AbortSignal.timeout(CANCEL_WAIT_MS));
    },
    listTasks: (params) => listTasks(runs, params),

    getAuthenticatedExtendedAgentCard() {
      throw new UnsupportedOperationError("Footnote has only its public card.");
    },
    createTaskPushNotificationConfig: noPush,
    getTaskPushNotificationConfig: noPush,
    listTaskPushNotificationConfigs: noPush,
    deleteTaskPushNotificationConfig: noPush,
  };
}

function noPush(): never {
  throw new PushNotificationNotSupportedError("Footnote sends no push notifications: stream the task, or poll it.");
}

/** Newest first. A page's token is the id of its first task, so new tasks do not shift the pages. */
async function listTasks(runs: Runs, params: ListTasksRequest): Promise<ListTasksResponse> {
  const { contextId, status, pageToken, pageSize = PAGE_SIZE.usual, includeArtifacts = false } = params;
  if (!(pageSize >= 1 && pageSize <= PAGE_SIZE.most))
    throw new RequestMalformedError(`pageSize must be from 1 to ${PAGE_SIZE.most}.`);
  const after = params.statusTimestampAfter ? Date.parse(params.statusTimestampAfter) : 0;
  if (Number.isNaN(after)) throw new RequestMalformedError("statusTimestampAfter must be an ISO 8601 time.");

  const latest = await runs.list({ ...AGENTS, channel: contextId ? channelOf(contextId) : undefined }, MOST_LISTED);
  const matching = latest.filter(
    (run) => (!status || STATES[run.status] === status) && (run.finishedAt ?? Date.now()) >= after,
  );
  const start = pageToken ? matching.findIndex(({ id }) => id === pageToken) : 0;
  if (start < 0) throw new RequestMalformedError("That pageToken is not of this list: start again without it.");
  const page = matching.slice(start, start + pageSize);
  return {
    tasks: await Promise.all(page.map((run) => taskOf(runs, run, { withArtifacts: includeArtifacts }))),
    nextPageToken: matching[start + pageSize]?.id ?? "",
    pageSize,
    totalSize: matching.length,
  };
}
