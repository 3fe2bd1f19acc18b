import { z } from "zod";
import { openAiCaller } from "../openai-client.ts";
import type { Service } from "../../support/service-errors.ts";
import { failed, finished, INSTRUCTIONS, RAISE_CAP, TIMEOUT_MS, unlessOver } from "./job.ts";
import type { HostedAgent, HostedConfig } from "./types.ts";

const SERVICE: Service = { label: "OpenAI's Agents API", urlSetting: "OPENAI_BASE_URL", keySetting: "OPENAI_API_KEY" };
const RUN_KEY = "footnote_run";

const Session = z.object({
  id: z.string(),
  status: z.string(),
  error: z.string().nullish(),
  metadata: z.record(z.string(), z.string()).nullish(),
  spend_control: z.object({ consumed: z.number().nullish() }).nullish(),
});
const Turn = z.object({ status: z.string(), error: z.object({ message: z.string() }).nullish() });
const Message = z.object({
  role: z.literal("assistant"),
  phase: z.string().nullish(),
  content: z.array(z.object({ text: z.string().default("") })),
});
const listOf = <T>(item: z.ZodType<T>): z.ZodType<{ data: T[] }> => z.object({ data: z.array(item) });

export function createOpenAiAgent(config: HostedConfig): HostedAgent {
  const client = { ...config, timeoutMs: TIMEOUT_MS };
  const call = openAiCaller(SERVICE, client);
  const start = openAiCaller({ ...SERVICE, startsJob: true }, client);

  /** The newest thing that the agent said, preferring its final answer to its commentary. */
  async function reportOf(jobId: string, signal: AbortSignal): Promise<string> {
    const { data } = await call(
      listOf(z.unknown()),
      ({ beta }) => beta.agents.sessions.items.list(jobId, { order: "desc", limit: 100 }, { signal }),
      signal,
    );
    const messages = data.flatMap((item) => Message.safeParse(item).data ?? []);
    const message = messages.find(({ phase }) => phase === "final_answer") ?? messages[0];
    return message?.content.map(({ text }) => text).join("\n") ?? "";
  }

  return {
    name: "openai",

    async create({ runId, question, maxUsd }, signal) {
      const session = {
        agent: { model: config.model, instructions: INSTRUCTIONS, tools: [{ type: "web_search" as const }] },
        environment: { type: "none" as const },
        input: question,
        metadata: { [RUN_KEY]: runId },
        spend_control: { limit: Math.max(1, Math.round(maxUsd * 100)) },
      };
      return (await start(Session, ({ beta }) => beta.agents.sessions.create(session, { signal }), signal)).id;
    },

    async find(runId, signal) {
      const filter = { metadata: { [RUN_KEY]: runId } };
      const { data } = await call(listOf(Session), ({ beta }) => beta.agents.sessions.list(filter, { signal }), signal);
      return data.find((session) => session.metadata?.[RUN_KEY] === runId)?.id ?? null;
    },

    async poll(jobId, signal) {
      const session = await call(Session, ({ beta }) => beta.agents.sessions.retrieve(jobId, { signal }), signal);
      const cents = session.spend_control?.consumed;
      const costUsd = typeof cents === "number" ? cents / 100 : null;
      if (session.status === "failed") return failed(session.error ?? "OpenAI's agent failed.", costUsd);
      if (session.status === "requires_action")
        return failed("OpenAI's agent stopped to ask for an approval.", costUsd);
      if (session.status === "idle") {
        // A session is idle before its turn starts, and after it whichever way it ended.
        const { data } = await call(
          listOf(Turn),
          ({ beta }) => beta.agents.sessions.turns.list(jobId, { order: "desc", limit: 1 }, { signal }),
          signal,
        );
        const { status, error } = data[0] ?? {};
        if (status === "cancelled") return failed("OpenAI's agent was cancelled.", costUsd);
        if (status === "failed") return failed(error?.message ?? "OpenAI's agent failed.", costUsd);
        if (status !== "completed") return { state: "running" };
      } else if (session.status !== "budget_reached") return { state: "running" };

      const report = await reportOf(jobId, signal);
      if (report) return finished(report, [], costUsd);
      return session.status === "idle"
        ? failed("OpenAI's agent ended without a report.", costUsd)
        : failed(`OpenAI's agent reached its spending limit before it reported: ${RAISE_CAP}.`, costUsd);
    },

    async cancel(jobId) {
      const events = [{ type: "agent.session.input.cancel" as const }];
      await call(z.unknown(), ({ beta }) => beta.agents.sessions.events.create(jobId, { events })).catch(unlessOver);
    },
  };
}
