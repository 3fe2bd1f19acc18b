import type { GoogleGenAI, GoogleGenAIRequestOptions } from "@google/genai";
import { z } from "zod";
import { lazy } from "../../support/async.ts";
import { retryAfterMs, type FootnoteError } from "../../support/errors.ts";
import { keyRejected, rejected, unanswered, unreadable, type Service } from "../../support/service-errors.ts";
import { failed, finished, INSTRUCTIONS, RAISE_CAP, TIMEOUT_MS, unlessOver } from "./job.ts";
import type { HostedAgent, HostedConfig } from "./types.ts";

const SERVICE: Service = { label: "Antigravity", urlSetting: "GEMINI_BASE_URL", keySetting: "GEMINI_API_KEY" };
const AGENT = "antigravity-preview-09-2026";
/** The API caps tokens and not money. This assumes $2 a million, for a mix that is mostly input. */
const TOKENS_PER_USD = 500_000;
const RUNNING = new Set(["queued", "in_progress"]);
/** The last two stopped at a limit, and what they had written by then is still a lead. */
const MAY_HAVE_REPORT = new Set(["completed", "incomplete", "budget_exceeded"]);

const Interaction = z.object({ id: z.string(), status: z.string(), steps: z.array(z.unknown()).nullish() });
const Output = z.object({
  type: z.literal("model_output"),
  content: z.array(
    z.object({ text: z.string().default(""), annotations: z.array(z.object({ url: z.string().nullish() })).nullish() }),
  ),
});
/** The SDK does not export its error classes. */
const HttpError = z.object({ status: z.number(), message: z.string(), body: z.unknown(), headers: z.unknown() });

type Request = (interactions: GoogleGenAI["interactions"], options: GoogleGenAIRequestOptions) => Promise<unknown>;

export function createAntigravity({ apiKey, baseUrl }: HostedConfig): HostedAgent {
  const load = lazy(async () => {
    const { GoogleGenAI } = await import("@google/genai");
    return new GoogleGenAI({ apiKey, vertexai: false, httpOptions: { baseUrl } }).interactions;
  });

  async function call(service: Service, request: Request, signal?: AbortSignal): Promise<z.infer<typeof Interaction>> {
    const interactions = await load();
    // The SDK drops its own timeout when it is given a signal.
    const deadline = AbortSignal.timeout(TIMEOUT_MS);
    const either = signal ? AbortSignal.any([signal, deadline]) : deadline;
    const options = { retries: { strategy: "none" as const }, signal: either };
    const reply = await request(interactions, options).catch((error: unknown) => {
      signal?.throwIfAborted();
      throw deadline.aborted ? unanswered(service, deadline.reason) : explain(service, error);
    });
    const parsed = Interaction.safeParse(reply);
    if (!parsed.success) throw unreadable(service, parsed.error);
    return parsed.data;
  }

  return {
    name: "antigravity",

    async create({ question, maxUsd }, signal) {
      const job = {
        agent: AGENT,
        agent_config: { type: "antigravity" as const, max_total_tokens: String(Math.round(maxUsd * TOKENS_PER_USD)) },
        system_instruction: INSTRUCTIONS,
        input: question,
        environment: "remote",
        background: true,
      };
      return (await call({ ...SERVICE, startsJob: true }, (api, options) => api.create(job, options), signal)).id;
    },

    // The API has no way to list interactions.
    find: () => Promise.resolve(null),

    async poll(jobId, signal) {
      const { status, steps } = await call(SERVICE, (api, options) => api.get(jobId, null, options), signal);
      if (RUNNING.has(status)) return { state: "running" };
      const parts = (steps ?? []).flatMap((step) => Output.safeParse(step).data ?? []).at(-1)?.content ?? [];
      const report = parts.map(({ text }) => text).join("\n");
      if (!MAY_HAVE_REPORT.has(status) || !report.trim()) {
        const fix = status === "budget_exceeded" ? `: ${RAISE_CAP}` : "";
        return failed(`Antigravity ended without a report (${status})${fix}.`);
      }
      const cited = parts.flatMap(({ annotations }) => annotations ?? []).flatMap(({ url }) => url ?? []);
      return finished(report, cited, null);
    },

    async cancel(jobId) {
      await call(SERVICE, (api, options) => api.cancel(jobId, null, options)).catch(unlessOver);
    },
  };
}

function explain(service: Service, error: unknown): FootnoteError {
  const reply = HttpError.safeParse(error).data;
  if (!reply) return unanswered(service, error);
  if (reply.status < 300) return unreadable(service, error);
  // Google answers a wrong key with 400.
  if (String(reply.body).includes("API_KEY_INVALID")) return keyRejected(service);
  const wait = reply.headers instanceof Headers ? retryAfterMs(reply.headers.get("retry-after")) : undefined;
  return rejected(service, { status: reply.status, detail: reply.message.replace(/^\d+ /, ""), retryAfterMs: wait });
}
