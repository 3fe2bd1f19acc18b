import type { OpenAI } from "openai";
import type { z } from "zod";
import { lazy } from "../support/async.ts";
import { unreadable, type Service } from "../support/service-errors.ts";

export type CallOpenAi = <T>(
  schema: z.ZodType<T>,
  request: (client: OpenAI) => Promise<unknown>,
  signal?: AbortSignal,
) => Promise<T>;

/** One request a call, through the plain client: unlike the Agents SDK, it exports no traces. */
export function openAiCaller(
  service: Service & { model?: string },
  config: { apiKey: string; baseUrl?: string | undefined; timeoutMs: number },
): CallOpenAi {
  const load = lazy(async () => {
    const [{ OpenAI }, { explainApiError }] = await Promise.all([import("openai"), import("../models/api-errors.ts")]);
    const { apiKey, baseUrl: baseURL = "https://api.openai.com/v1", timeoutMs: timeout } = config;
    return { client: new OpenAI({ apiKey, baseURL, timeout, maxRetries: 0 }), explainApiError };
  });

  return async (schema, request, signal) => {
    const { client, explainApiError } = await load();
    const reply = await request(client).catch((error: unknown) => {
      signal?.throwIfAborted();
      throw explainApiError({ ...service, apiKey: config.apiKey }, error);
    });
    const parsed = schema.safeParse(reply);
    if (!parsed.success) throw unreadable(service, parsed.error);
    return parsed.data;
  };
}
