import type { z } from "zod";
import { FootnoteError, retryAfterMs } from "../../support/errors.ts";
import { readBody, userAgent } from "../http.ts";
import { keyRejected, rejected, unanswered, unreadable, type Service } from "../../support/service-errors.ts";

/** A search that brings the text of its pages comes to a few megabytes; Olostep's own ceiling is 9 MB. */
const MAX_REPLY_BYTES = 16 * 2 ** 20;

export interface Api extends Service {
  headers: Record<string, string>;
  /** Reads a failure that the service reports in its own way. `body` is undefined unless it is JSON. */
  explain?(status: number, body: unknown, retryAfterMs: number | undefined): FootnoteError | undefined;
}

export interface ApiRequest {
  url: string;
  /** Makes it a POST. */
  body?: object;
  timeoutMs: number;
  signal: AbortSignal;
}

/** One attempt at a JSON API. Redirects are not followed: they would carry the query to a host nobody chose. */
export async function callApi<T>(api: Api, request: ApiRequest, schema: z.ZodType<T>): Promise<T> {
  // A key pasted with a stray character cannot be sent at all, and fetch would quote it in its error.
  if (Object.values(api.headers).some((value) => /[^ -~]/.test(value))) throw keyRejected(api);
  const { response, json } = await exchange(api, request);
  if (!response.ok) {
    const { status } = response;
    const wait = retryAfterMs(response.headers.get("retry-after"));
    throw api.explain?.(status, json, wait) ?? rejected(api, { status, retryAfterMs: wait });
  }
  const parsed = schema.safeParse(json);
  if (!parsed.success) throw unreadable(api, parsed.error);
  return parsed.data;
}

async function exchange(api: Api, request: ApiRequest): Promise<{ response: Response; json: unknown }> {
  const { url, body, timeoutMs, signal } = request;
  const deadline = AbortSignal.timeout(timeoutMs);
  try {
    const response = await fetch(url, {
      method: body ? "POST" : "GET",
      headers: {
        accept: "application/json",
        "user-agent": userAgent(),
        ...(body && { "content-type": "application/json" }),
        ...api.headers,
      },
      body: body && JSON.stringify(body),
      redirect: "manual",
      signal: AbortSignal.any([signal, deadline]),
    });
    return { response, json: parseJson(new TextDecoder().decode(await readBody(response.body, MAX_REPLY_BYTES))) };
  } catch (error) {
    signal.throwIfAborted();
    if (error instanceof FootnoteError) throw unreadable(api, error);
    throw unanswered(api, deadline.aborted ? new Error(`waited ${timeoutMs / 1000} s`) : error);
  }
}

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
