import { DefaultRestOptions, type RESTOptions, type ResponseLike } from "discord.js";
import pLimit, { type LimitFunction } from "p-limit";
import { sleep } from "../../src/support/async.ts";
import { FootnoteError, retryAfterMs } from "../../src/support/errors.ts";
import { TOKEN_REJECTED } from "./errors.ts";

/** Discord's limit for a bot as a whole. */
const REQUESTS_PER_SECOND = 50;
/** Past this many requests in the last second or in the queue, what is left goes to requests that matter. */
const BUSY_REQUESTS = 35;
/** What a channel's bucket holds, until Discord says. */
const USUAL_BUCKET_SIZE = 5;
/** Added to every wait, because timers may fire a little early and Discord rounds its times. */
const MARGIN_MS = 25;
/** Long enough to upload a brief on a slow line. */
const TIMEOUT_MS = 30_000;

type Init = Parameters<RESTOptions["makeRequest"]>[1];

interface Bucket {
  limited: LimitFunction;
  users: number;
  remaining: number;
  resetAt: number;
}

export interface Transport {
  readonly options: Partial<RESTOptions>;
  /** How many such requests could be sent now without a wait. */
  spare(method: string, route: string): number;
}

/**
 * What the SDK sends its requests through. Left alone it resends after a lost reply, which posts twice; forgets a
 * bucket's count when it first learns the bucket's name; and can send two seconds' requests within one second.
 */
export function createTransport(apiUrl: string): Transport {
  const buckets = new Map<string, Bucket>();
  const slots = pLimit(REQUESTS_PER_SECOND);
  let load = 0;
  let pausedUntil = 0;
  /** False behind a proxy that keeps the limits itself, and so announces none. */
  let limited = false;

  /** A slot is held until a second after the reply, so no delay on the way can bunch requests past the limit. */
  function inSlot(request: () => Promise<ResponseLike>): Promise<ResponseLike> {
    load += 1;
    return new Promise((resolve) => {
      void slots(async () => {
        await until(pausedUntil);
        const reply = request();
        resolve(reply);
        const response = await reply.catch(() => null);
        if (response?.headers.has("x-ratelimit-remaining")) limited = true;
        if (limited) await sleep(1000 + MARGIN_MS);
        load -= 1;
      });
    });
  }

  async function paced(bucket: Bucket, url: string, init: Init): Promise<ResponseLike> {
    if (bucket.remaining <= 0) await until(bucket.resetAt);
    // Counted beforehand, since a lost reply brings no headers.
    bucket.remaining -= 1;
    const response = await inSlot(() => send(url, init));
    const { headers } = response;
    if (headers.has("x-ratelimit-remaining")) {
      bucket.remaining = Number(headers.get("x-ratelimit-remaining"));
      bucket.resetAt = Date.now() + Number(headers.get("x-ratelimit-reset-after")) * 1000 + MARGIN_MS;
    }
    if (response.status === 429) {
      const freeAt = Date.now() + waitOf(response) + MARGIN_MS;
      if (headers.has("x-ratelimit-global")) pausedUntil = freeAt;
      else Object.assign(bucket, { remaining: 0, resetAt: Math.max(freeAt, bucket.resetAt) });
    }
    return response;
  }

  async function inBucket(url: string, init: Init): Promise<ResponseLike> {
    const key = bucketKey(init.method ?? "GET", url);
    const bucket = buckets.get(key) ?? { limited: pLimit(1), users: 0, remaining: 0, resetAt: 0 };
    buckets.set(key, bucket);
    bucket.users += 1;
    try {
      return await bucket.limited(() => paced(bucket, url, init));
    } finally {
      const release = (): void => {
        bucket.users -= 1;
        if (bucket.users === 0) buckets.delete(key);
      };
      setTimeout(release, Math.max(0, bucket.resetAt - Date.now())).unref();
    }
  }

  async function makeRequest(url: string, init: Init): Promise<ResponseLike> {
    // Answers to interactions carry no bot token and count against none of its limits, so they never wait.
    const asBot = "Authorization" in (init.headers ?? {});
    const response = await (asBot ? inBucket(url, init) : send(url, init));
    // Thrown here because the SDK would resend after the one and erase its token after the other.
    if (response.status !== 429 && !(asBot && response.status === 401)) return response;
    await response.text();
    if (response.status === 401) throw new FootnoteError("key_rejected", TOKEN_REJECTED, { retryAfterMs: 60_000 });
    throw new FootnoteError("unavailable", "Discord asked Footnote to slow down: try again shortly.", {
      retryAfterMs: waitOf(response),
    });
  }

  return {
    options: {
      api: apiUrl,
      retries: 0,
      globalRequestsPerSecond: Infinity,
      // The SDK keeps a queue for each channel and interaction, by default for an hour.
      handlerSweepInterval: 30_000,
      makeRequest,
    },
    spare(method, route) {
      if (!limited) return Infinity;
      if (load > BUSY_REQUESTS || Date.now() < pausedUntil) return 0;
      const bucket = buckets.get(bucketKey(method, route));
      return bucket && Date.now() < bucket.resetAt ? bucket.remaining : USUAL_BUCKET_SIZE;
    },
  };
}

/** Replaces the SDK's deadline, which would also count the time spent waiting for a turn. */
async function send(url: string, init: Init): Promise<ResponseLike> {
  const deadline = new AbortController();
  const timer = setTimeout(() => deadline.abort(), TIMEOUT_MS);
  try {
    return await DefaultRestOptions.makeRequest(url, {
      ...init,
      signal: deadline.signal,
      bodyTimeout: TIMEOUT_MS,
    } as Init);
  } finally {
    clearTimeout(timer);
  }
}

/** Discord counts each route apart for each channel or server, which is the first id in it. */
function bucketKey(method: string, address: string): string {
  const route = address.replace(/^.*?\/v\d+(?=\/)|\?.*$/g, "");
  return `${method} ${route.replace(/(?<=\d{17}\/.*)\d{17,}/g, ":id")}`;
}

function waitOf(response: ResponseLike): number {
  return retryAfterMs(response.headers.get("retry-after")) ?? 1000;
}

async function until(time: number): Promise<void> {
  if (time > Date.now()) await sleep(time - Date.now());
}
