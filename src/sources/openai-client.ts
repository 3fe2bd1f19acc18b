import type { OpenAI } from "openai";
import type { z } from "zod";
import { lazy } from "../support/async.ts";
import { retryAfterMs } from "../support/errors.ts";
import { outOfCredit, rejected, unanswered, unreadable, type Service } from "./service-errors.ts";

export type CallOpenAi = <T>(
  schema: z.ZodType<T>,
  request: (client: OpenAI) => Promise<unknown>,
  signal?: AbortSignal,
) => Promise<T>;

/** One request a call, through the plain client: unlike the Agents SDK, it exports no traces. */
export function openAiCaller(
  service: Service,
  config: { apiKey: string; baseUrl?: string | undefined; timeoutMs: number },
): CallOpenAi {
  const load = lazy(async () => {
    const { OpenAI, APIError } = await import("openai");
    const { apiKey, baseUrl: baseURL = "https://api.openai.com/v1", timeoutMs: timeout } = config;
    return { client: new OpenAI({ apiKey, baseURL, timeout, maxRetries: 0 }), APIError };
  });

  return async (schema, request, signal) => {
    const { client, APIError } = await load();
    const reply = await request(client).catch((error: unknown) => {
      signal?.throwIfAborted();
      if (!(error instanceof APIError) || !error.status) throw unanswered(service, error);
      if (error.code === "insufficient_quota") throw outOfCredit(service);
      const wait = retryAfterMs(error.headers?.get("retry-after"));
      throw rejected(service, { status: error.status, detail: error.message.replace(/^\d+ /, ""), retryAfterMs: wait });
    });
    const parsed = schema.safeParse(reply);
    if (!parsed.success) throw unreadable(service, parsed.error);
    return parsed.data;
  };
}
