const GLOBAL_PER_SECOND = 50;
/** Discord publishes no figures for its routes. These are the ones commonly seen in its headers, or stricter. */
const WRITES = { limit: 5, windowMs: 5000 };
const OTHERS = { limit: 5, windowMs: 1000 };

export interface Verdict {
  headers: Record<string, string>;
  /** Set when the request is over a limit that has been counting since `since`. */
  over?: { waitMs: number; global: boolean; since: number };
}

export function createRateLimits() {
  const windows = new Map<string, { since: number; used: number }>();
  const recent: number[] = [];

  /** `route` names the bucket, and `major` is the channel or server that it is counted for. */
  return function count(route: string, major: string): Verdict {
    const now = Date.now();
    while (recent.length > 0 && recent[0] <= now - 1000) recent.shift();
    if (recent.length >= GLOBAL_PER_SECOND) {
      return {
        headers: { "x-ratelimit-global": "true", "x-ratelimit-scope": "global" },
        over: { waitMs: recent[0] + 1000 - now, global: true, since: recent[0] },
      };
    }
    recent.push(now);

    const { limit, windowMs } = /^(POST|PATCH) \/channels/.test(route) ? WRITES : OTHERS;
    let window = windows.get(route + major);
    if (!window || now >= window.since + windowMs) windows.set(route + major, (window = { since: now, used: 0 }));
    window.used += 1;
    const waitMs = window.since + windowMs - now;
    return {
      headers: {
        "x-ratelimit-bucket": Buffer.from(route).toString("hex"),
        "x-ratelimit-limit": String(limit),
        "x-ratelimit-remaining": String(Math.max(0, limit - window.used)),
        "x-ratelimit-reset": String((now + waitMs) / 1000),
        "x-ratelimit-reset-after": String(waitMs / 1000),
      },
      over: window.used > limit ? { waitMs, global: false, since: window.since } : undefined,
    };
  };
}
