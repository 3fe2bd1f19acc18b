/** A service's limit of so many requests in any minute, kept by booking each request's time in advance. */
export interface RequestWindow {
  /** Books the next free time and gives the wait until it. Null, with nothing booked, when that is over `maxWaitMs`. */
  book(maxWaitMs: number): number | null;
  /** Books nothing for this long, as the service has asked. */
  pause(ms: number): void;
}

/** A minute and a second, because the service counts a request when it arrives and not when it is sent. */
export const WINDOW_MS = 61_000;

export function createRequestWindow(requests: number): RequestWindow {
  const latest: number[] = [];
  let pausedUntil = 0;
  return {
    book(maxWaitMs) {
      const now = Date.now();
      const freeAt = Math.max(now, pausedUntil, (latest.at(-requests) ?? -Infinity) + WINDOW_MS);
      if (freeAt - now > maxWaitMs) return null;
      if (latest.push(freeAt) > requests) latest.shift();
      return freeAt - now;
    },
    pause(ms) {
      pausedUntil = Math.max(pausedUntil, Date.now() + ms);
    },
  };
}
