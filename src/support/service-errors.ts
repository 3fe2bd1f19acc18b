import { FootnoteError, neverConnected, rootCause } from "./errors.ts";
import { clip } from "./text.ts";

/** An outside service, with the settings that an error about it should name. */
export interface Service {
  label: string;
  urlSetting: string;
  /** Null when it is used without a key. */
  keySetting: string | null;
  /** The call starts a paid job, which a server error or a garbled reply does not rule out. */
  startsJob?: boolean;
  /** The setting that makes Footnote send it fewer requests at once. */
  rateSetting?: string;
}

export interface Rejection {
  status: number;
  /** The service's own words. */
  detail?: string | undefined;
  retryAfterMs?: number | undefined;
}

export function rejected(service: Service, { status, detail, retryAfterMs }: Rejection): FootnoteError {
  const { label, keySetting, urlSetting, rateSetting } = service;
  if (keySetting && (status === 401 || status === 403)) return keyRejected(service);
  if (service.startsJob && (status === 408 || status >= 500)) return mayHaveStarted(service, String(status));
  if (status === 429 || status === 408 || status >= 500) {
    const state = status === 429 ? "is limiting requests" : "is not working";
    const fix = status === 429 && rateSetting ? `try again later, or lower ${rateSetting}` : "try again later";
    return new FootnoteError("unavailable", `${label} ${state} (${status}): ${fix}.`, { retryAfterMs });
  }
  const said = detail ? `${status}, ${clip(detail, 160)}` : status;
  return new FootnoteError("unusable", `${label} turned the request down (${said}): check ${urlSetting}.`);
}

export function keyRejected({ label, keySetting }: Service): FootnoteError {
  return new FootnoteError("key_rejected", `${label} rejected the key: check ${keySetting}.`);
}

export function outOfCredit({ label, keySetting }: Service): FootnoteError {
  return new FootnoteError("key_rejected", `${label} has no credit left for ${keySetting}: add some, or use another.`);
}

/** For a request that got no complete reply. */
export function unanswered({ label, urlSetting }: Service, cause: unknown): FootnoteError {
  const [code, what] = neverConnected(cause)
    ? (["unavailable", "cannot be reached"] as const)
    : (["reply_lost", "did not reply"] as const);
  const message = `${label} ${what} (${rootCause(cause)}): check the network and ${urlSetting}.`;
  return new FootnoteError(code, message, { cause });
}

export function unreadable(service: Service, cause: unknown): FootnoteError {
  if (service.startsJob) return mayHaveStarted(service, "an unreadable reply");
  const { label, urlSetting } = service;
  return new FootnoteError("unusable", `${label} sent a reply that is not its API's: check ${urlSetting}.`, { cause });
}

function mayHaveStarted({ label }: Service, cause: string): FootnoteError {
  return new FootnoteError("reply_lost", `${label} did not confirm the job (${cause}), but may have started it.`);
}
