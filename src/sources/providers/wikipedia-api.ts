import pLimit from "p-limit";
import type { z } from "zod";
import { sleep } from "../../support/async.ts";
import { FootnoteError } from "../../support/errors.ts";
import { userAgent } from "../http.ts";
import { callApi, type Api } from "./api.ts";
import { createRequestWindow, WINDOW_MS } from "./request-window.ts";

export interface WikipediaConfig {
  baseUrl?: string;
  /** FOOTNOTE_CONTACT. */
  contact?: string;
  /** Whether there is no other web search. Only then is a search worth a minute's wait for Wikipedia's limit. */
  alone?: boolean;
}

export type CallWikipedia = <T>(url: string, schema: z.ZodType<T>, signal: AbortSignal) => Promise<T>;

/** Just under Wikimedia's limits, which are 200 requests a minute for a client with a contact address and 10 without. */
const PER_MINUTE = { withContact: 190, without: 9 };
/** Wikimedia's limit for one client. */
const CALLS_AT_ONCE = 3;
/** How long a search may wait for the limit while another provider's results are held up by it. */
const SHORT_WAIT_MS = 3000;
const TIMEOUT_MS = 15_000;

export const CONTACT_FIX = "set FOOTNOTE_CONTACT to your email address or web site";

/** Calls the API within Wikimedia's limits, as far as this process can know them. */
export function createWikipediaCaller({ contact, alone }: WikipediaConfig): CallWikipedia {
  const window = createRequestWindow(contact ? PER_MINUTE.withContact : PER_MINUTE.without);
  const limited = pLimit(CALLS_AT_ONCE);
  const fix = contact ? "try again later" : CONTACT_FIX;
  const api: Api = {
    label: "Wikipedia",
    urlSetting: "WIKIPEDIA_BASE_URL",
    keySetting: null,
    headers: { "user-agent": userAgent(contact) },
    explain(status, _, retryAfterMs) {
      if (status !== 429) return undefined;
      const message = `Wikipedia is limiting requests (429): ${fix}.`;
      if (!alone) return new FootnoteError("unavailable", message, { retryAfterMs });
      // The wait is left to the window, because a run takes a long one for an outage and searches no more.
      window.pause(retryAfterMs ?? 0);
      return new FootnoteError("unavailable", message);
    },
  };

  return async (url, schema, signal) => {
    const waitMs = window.book(alone ? WINDOW_MS : SHORT_WAIT_MS);
    // `unusable` fails this search only, and the run's next one may find room.
    if (waitMs === null) throw new FootnoteError("unusable", `Wikipedia's limit for this minute is used up: ${fix}.`);
    if (waitMs > 0) await sleep(waitMs, signal);
    return limited(() => callApi(api, { url, signal, timeoutMs: TIMEOUT_MS }, schema));
  };
}
