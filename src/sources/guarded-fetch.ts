import { CookieJar } from "tough-cookie";
import { Agent, fetch, type Response } from "undici";
import { FootnoteError, retryAfterMs, rootCause } from "../support/errors.ts";
import { createDispatcher } from "../support/network/dispatcher.ts";
import { formatDuration } from "../support/text.ts";
import { readBody, tooLarge, userAgent } from "./http.ts";
import { isAllowedHost } from "./public-address.ts";
import { publicConnector, type AddressRules } from "./public-connector.ts";

/** Enough for a link shortener, a move to https, a language choice and a consent page in a row. */
const MAX_REDIRECTS = 8;
const REDIRECTS = new Set([301, 302, 303, 307, 308]);
const ACCEPT = "text/html,application/xhtml+xml,application/pdf,*/*;q=0.8";
/** What Chrome allows. Node allows 16 KB, and some large sites send twice that. */
const MAX_HEADER_BYTES = 256 * 1024;

export interface FetchRules extends AddressRules {
  allowHosts: readonly string[];
  /** FOOTNOTE_CONTACT. */
  contact: string | undefined;
  maxBytes(contentType: string | null): number;
  /** For every hop and the whole body together. */
  deadlineMs: number;
}

interface Download {
  /** After redirects. */
  url: string;
  bytes: Uint8Array;
  contentType: string | null;
  /** Whether any hop went to an allow-listed host. */
  isPrivate: boolean;
}

export interface GuardedFetch {
  get(url: string, signal: AbortSignal): Promise<Download>;
  close(): Promise<void>;
}

/** Downloads addresses that strangers chose, without letting them reach the network that Footnote runs in. */
export function createGuardedFetch(rules: FetchRules): GuardedFetch {
  const guarded = new Agent({ maxHeaderSize: MAX_HEADER_BYTES, connect: publicConnector(rules) });
  const trusting = createDispatcher(rules.proxies, { maxHeaderSize: MAX_HEADER_BYTES });

  async function follow(address: string, signal: AbortSignal): Promise<Download> {
    let url = webAddress(address);
    let isPrivate = false;
    // Some sites redirect until a cookie comes back. The jar lasts for this one download, so no site can track runs.
    const jar = new CookieJar();
    for (let hop = 0; hop <= MAX_REDIRECTS; hop += 1) {
      const allowed = isAllowedHost(url, rules.allowHosts);
      isPrivate ||= allowed;
      const dispatcher = allowed ? trusting : guarded;
      const cookie = await jar.getCookieString(url.href);
      const headers = { "user-agent": userAgent(rules.contact), accept: ACCEPT, ...(cookie && { cookie }) };
      const response = await fetch(url, { dispatcher, signal, headers, redirect: "manual" });
      try {
        const location = response.headers.get("location");
        if (!location || !REDIRECTS.has(response.status)) {
          return { url: url.href, isPrivate, ...(await contentOf(response, rules)) };
        }
        for (const set of response.headers.getSetCookie()) await jar.setCookie(set, url.href, { ignoreError: true });
        // Header values arrive as Latin-1; servers that put raw characters in one mean UTF-8.
        url = webAddress(Buffer.from(location, "latin1").toString(), url);
      } finally {
        // A body left unread would hold its connection.
        if (!response.bodyUsed) await response.body?.cancel().catch(() => undefined);
      }
    }
    throw new FootnoteError("unusable", "redirects too many times");
  }

  return {
    async get(url, signal) {
      const deadline = AbortSignal.timeout(rules.deadlineMs);
      try {
        return await follow(url, AbortSignal.any([signal, deadline]));
      } catch (error) {
        signal.throwIfAborted();
        if (error instanceof FootnoteError) throw error;
        if (error instanceof Error && error.cause instanceof FootnoteError) throw error.cause;
        if (deadline.aborted) throw new FootnoteError("unusable", `took over ${formatDuration(rules.deadlineMs)}`);
        throw new FootnoteError("unavailable", `could not be reached (${rootCause(error)})`, { cause: error });
      }
    },
    async close() {
      await Promise.all([guarded.destroy(), trusting.destroy()]);
    },
  };
}

function webAddress(address: string, base?: URL): URL {
  const url = URL.canParse(address, base) ? new URL(address, base) : null;
  if (!url || !/^https?:$/.test(url.protocol)) throw new FootnoteError("refused", "not an http or https address");
  if (url.username || url.password) throw new FootnoteError("refused", "the address holds a user name or password");
  url.hash = "";
  return url;
}

async function contentOf(response: Response, rules: FetchRules): Promise<Pick<Download, "bytes" | "contentType">> {
  const { status, headers } = response;
  if (status === 429 || status >= 500) {
    const wait = retryAfterMs(headers.get("retry-after"));
    throw new FootnoteError("unavailable", `unavailable (${status})`, { retryAfterMs: wait });
  }
  if (status === 404 || status === 410) throw new FootnoteError("unusable", `not found (${status})`);
  if (!response.ok) throw new FootnoteError("unusable", `refused (${status})`);
  const contentType = headers.get("content-type");
  const maxBytes = rules.maxBytes(contentType);
  if (Number(headers.get("content-length")) > maxBytes) throw tooLarge(maxBytes);
  return { contentType, bytes: await readBody(response.body, maxBytes) };
}
