export type ErrorCode =
  /** The call, a file or a setting is wrong. */
  | "invalid"
  /** A limit or an allow-list says no. */
  | "refused"
  /** A service turned down our key, or has no credit left on it. Trying again cannot help. */
  | "key_rejected"
  /** A service said to come back later (429, 5xx) or could not be reached. It did no work, so a retry costs nothing. */
  | "unavailable"
  /** A request went out and no reply came. The service may have done the work and billed it. */
  | "reply_lost"
  /** A service or a page answered with something that cannot be used, and would do so again. */
  | "unusable";

/** An expected failure. Its message is for a person: one sentence with the cause and the fix, and never a secret. */
export class FootnoteError extends Error {
  override readonly name: string = "FootnoteError";
  readonly code: ErrorCode;
  readonly retryAfterMs: number | undefined;

  constructor(code: ErrorCode, message: string, options: { cause?: unknown; retryAfterMs?: number } = {}) {
    super(message, { cause: options.cause });
    this.code = code;
    this.retryAfterMs = options.retryAfterMs;
  }
}

/** The proxy opened no tunnel, so the request was never sent. The message is a clause that names the setting. */
export class ProxyError extends Error {
  override readonly name: string = "ProxyError";
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Fetch and the SDKs wrap the telling error, such as ECONNREFUSED, in a general one. */
export function rootCause(error: unknown): string {
  if (error instanceof Error && error.cause instanceof Error) return rootCause(error.cause);
  const code = (error as NodeJS.ErrnoException | null)?.code;
  return typeof code === "string" && !code.startsWith("UND_") ? code : messageOf(error);
}

/** The wait that a `Retry-After` header asks for, in either of its forms. */
export function retryAfterMs(header: string | null | undefined): number | undefined {
  if (!header) return undefined;
  const wait = /^[\d.]+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  return Number.isNaN(wait) ? undefined : Math.max(0, wait);
}

const NEVER_CONNECTED = new Set([
  "ECONNREFUSED",
  "ENOTFOUND",
  "EAI_AGAIN",
  "EHOSTUNREACH",
  "ENETUNREACH",
  "UND_ERR_CONNECT_TIMEOUT",
]);

/** Whether a failed request provably never reached its server, which makes it safe to send again. */
export function neverConnected(error: unknown): boolean {
  if (!(error instanceof Error)) return false;
  // Node gives one error for each address that it tried.
  if (error instanceof AggregateError) return error.errors.every(neverConnected);
  // ETIMEDOUT can also end an open connection, so the system call decides.
  if (error instanceof ProxyError || ("syscall" in error && error.syscall === "connect")) return true;
  return ("code" in error && NEVER_CONNECTED.has(String(error.code))) || neverConnected(error.cause);
}
