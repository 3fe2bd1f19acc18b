import type { IncomingHttpHeaders } from "node:http";
import { listen, readJson, sendJson } from "./http.ts";

export type HostedService = "openai" | "antigravity";
/** `lost_reply` and `server_error` strike after the job was created, `rate_limit` before. */
export type CreateFault = "lost_reply" | "server_error" | "rate_limit";
export type JobState = "queued" | "running" | "done" | "failed" | "out_of_budget" | "cancelled";

export interface HostedJob {
  id: string;
  service: HostedService;
  /** The body of the request that created it. */
  request: any;
  /** Set it to move the job on. */
  state: JobState;
  polls: number;
}

export interface HostedAgents {
  /** Ready for `createHostedAgent`. */
  config: Record<HostedService, { name: HostedService; apiKey: string; baseUrl: string; model: string }>;
  /** OpenAI's agent shares OPENAI_BASE_URL with the model: a model stand-in can pass `/agents/…` on to this one. */
  env: Record<HostedService, Record<string, string>>;
  jobs: HostedJob[];
  /** Each entry spoils one create, in order. */
  createFaults: CreateFault[];
  /** While true, OpenAI's list leaves out every job, as its lagging index does with new ones. */
  listLags: boolean;
  /** While true, jobs stay running. Otherwise they are done when first polled. */
  hold: boolean;
  close(): Promise<void>;
}

type Reply = [status: number, body: unknown];
interface Asked {
  route: string;
  headers: IncomingHttpHeaders;
  query: URLSearchParams;
  body: any;
  job: HostedJob | undefined;
}

const KEY = "hosted-stand-in-key";
const SESSION_STATUS = { running: "in_progress", out_of_budget: "budget_reached" };
const TURN_STATUS = { running: "in_progress", done: "completed", out_of_budget: "waiting" };
const INTERACTION_STATUS = { running: "in_progress", done: "completed", out_of_budget: "budget_exceeded" };
const named = (names: Partial<Record<JobState, string>>, state: JobState) => names[state] ?? state;
const failure = (status: number, message: string, rest = {}): Reply => [status, { error: { message, ...rest } }];

/** OpenAI's Agents API and Google's Interactions API on one loopback port. Every job ends with the same report. */
export async function startHostedAgents(result: { report: string; urls: readonly string[] }): Promise<HostedAgents> {
  function create(service: HostedService, request: unknown): HostedJob {
    const job: HostedJob = { id: `job_${hosted.jobs.length + 1}`, service, request, state: "running", polls: 0 };
    hosted.jobs.push(job);
    return job;
  }

  function poll(job: HostedJob): HostedJob {
    job.polls += 1;
    if (job.state === "running" && !hosted.hold) job.state = "done";
    return job;
  }

  function cancel(job: HostedJob): boolean {
    if (job.state !== "running" && job.state !== "queued") return false;
    job.state = "cancelled";
    return true;
  }

  function openai({ route, headers, query, body, job }: Asked): Reply {
    const list = (data: unknown[]): Reply => [200, { object: "list", data, has_more: false }];
    const session = ({ id, state, request }: HostedJob) => ({
      id,
      status: state in SESSION_STATUS ? named(SESSION_STATUS, state) : "idle",
      error: null,
      metadata: request.metadata ?? {},
      spend_control: { limit: request.spend_control?.limit ?? null, consumed: 12 },
    });
    if (headers.authorization !== `Bearer ${KEY}`) return failure(401, "Incorrect API key provided");
    if (headers["openai-beta"] !== "agents=v1") return failure(400, "Missing the OpenAI-Beta header");
    if (route === "POST /v1/agents/sessions") {
      const limit = body.spend_control?.limit ?? 1;
      if (!Number.isInteger(limit) || limit < 1) return failure(400, "spend_control.limit must be positive cents");
      return body.agent?.model && body.input ? [200, session(create("openai", body))] : failure(400, "Missing input");
    }
    if (route === "GET /v1/agents/sessions") {
      const matches = ({ service, request }: HostedJob) =>
        service === "openai" &&
        [...query].every(([name, value]) => request.metadata?.[/^metadata\[(.+)]$/.exec(name)?.[1] ?? ""] === value);
      return list(hosted.listLags ? [] : hosted.jobs.filter(matches).map(session));
    }
    if (!job) return failure(404, "No such session");
    if (route === "GET /v1/agents/sessions/ID") return [200, session(poll(job))];
    if (route === "GET /v1/agents/sessions/ID/turns") {
      const error = job.state === "failed" ? { code: "server_error", message: "The agent crashed." } : null;
      return list([{ id: "turn_1", status: named(TURN_STATUS, job.state), error }]);
    }
    if (route === "GET /v1/agents/sessions/ID/items") {
      const text = [result.report, ...result.urls.map((url) => `[source](${url})`)].join("\n");
      const answer = { type: "message", role: "assistant", phase: "final_answer" };
      const items = [
        { type: "message", role: "user", content: [{ type: "input_text", text: job.request.input }] },
        { type: "web_search_call", status: "completed" },
        ...(job.state === "done" ? [{ ...answer, content: [{ type: "output_text", text }] }] : []),
      ];
      return list(query.get("order") === "asc" ? items : items.toReversed());
    }
    if (route === "POST /v1/agents/sessions/ID/events" && body.events[0].type === "agent.session.input.cancel") {
      return cancel(job) ? [200, {}] : failure(409, "No turn is in progress");
    }
    return failure(404, "Unknown route");
  }

  function antigravity({ route, headers, body, job }: Asked): Reply {
    const interaction = ({ id, state }: HostedJob): Reply => {
      const annotations = result.urls.map((url) => ({ type: "url_citation", url }));
      const output = { type: "model_output", content: [{ type: "text", text: result.report, annotations }] };
      const steps = state === "done" ? [{ type: "thought" }, output] : [];
      return [200, { id, status: named(INTERACTION_STATUS, state), steps }];
    };
    if (headers["x-goog-api-key"] !== KEY) {
      return failure(400, "API key not valid.", { details: [{ reason: "API_KEY_INVALID" }] });
    }
    if (route === "POST /v1beta/interactions") {
      const valid = body.agent?.startsWith("antigravity-") && body.environment && body.background && body.input;
      return valid ? interaction(create("antigravity", body)) : failure(400, "Invalid argument");
    }
    if (job && route === "GET /v1beta/interactions/ID") return interaction(poll(job));
    if (job && route === "POST /v1beta/interactions/ID/cancel") {
      return cancel(job) ? interaction(job) : failure(400, "The interaction is not running");
    }
    return failure(404, "Not found");
  }

  const server = await listen(async (request, response) => {
    const { pathname, searchParams: query } = new URL(request.url ?? "/", "http://stand-in");
    const route = `${request.method} ${pathname.replace(/job_\d+/, "ID")}`;
    const job = hosted.jobs.find(({ id }) => pathname.split("/").includes(id));
    const asked = { route, query, job, headers: request.headers, body: await readJson(request) };
    const fault = /^POST .*\/(sessions|interactions)$/.test(route) ? hosted.createFaults.shift() : undefined;
    if (fault === "rate_limit") return sendJson(response, ...failure(429, "Slow down"), { "retry-after": "1" });
    const reply = pathname.startsWith("/v1beta/") ? antigravity(asked) : openai(asked);
    if (fault === "lost_reply") return request.socket.destroy();
    return sendJson(response, ...(fault === "server_error" ? failure(500, "Internal error") : reply));
  });

  const hosted: HostedAgents = {
    config: {
      openai: { name: "openai", apiKey: KEY, baseUrl: `${server.url}/v1`, model: "gpt-5.4-mini" },
      antigravity: { name: "antigravity", apiKey: KEY, baseUrl: server.url, model: "gpt-5.4-mini" },
    },
    env: {
      openai: { FOOTNOTE_HOSTED_AGENT: "openai", OPENAI_API_KEY: KEY, OPENAI_BASE_URL: `${server.url}/v1` },
      antigravity: { FOOTNOTE_HOSTED_AGENT: "antigravity", GEMINI_API_KEY: KEY, GEMINI_BASE_URL: server.url },
    },
    jobs: [],
    createFaults: [],
    listLags: false,
    hold: false,
    close: () => server.close(),
  };
  return hosted;
}
