import { createHash, createHmac, timingSafeEqual } from "node:crypto";
import type { Context } from "hono";
import { getCookie, setCookie } from "hono/cookie";
import ipaddr from "ipaddr.js";

export interface AccessConfig {
  host: string;
  publicUrl: string | null;
  token: string | null;
}

const COOKIE = "footnote_session";
const SESSION_SECONDS = 30 * 86_400;
/** Headers that mark a request as forwarded. Such a request may come from anywhere, even to a loopback server. */
const PROXY_HEADERS = ["forwarded", "via", "x-forwarded-for", "x-forwarded-host", "x-forwarded-proto", "x-real-ip"];

/** Who may enter. A member may ask, list and steer runs; anybody else may only read a run whose link they hold. */
export class Access {
  readonly #host: string;
  readonly #public: URL | null;
  readonly #token: string | null;

  constructor({ host, publicUrl, token }: AccessConfig) {
    this.#host = host.toLowerCase();
    this.#public = publicUrl ? new URL(publicUrl) : null;
    this.#token = token;
  }

  get hasToken(): boolean {
    return this.#token !== null;
  }

  /** Whether the Host is an IP address or one of our names. Any other may be another site's, by DNS rebinding. */
  knowsHost(c: Context): boolean {
    const { hostname } = new URL(c.req.url);
    return isAddress(hostname) || ["localhost", this.#host, this.#public?.hostname].includes(hostname);
  }

  /**
   * Whether the Origin is ours or absent. Browsers send one with every post and cross-site fetch; other programs do
   * not.
   */
  knowsOrigin(c: Context): boolean {
    const origin = c.req.header("origin");
    if (origin === undefined || origin === this.#public?.origin) return true;
    return URL.canParse(origin) && new URL(origin).host === new URL(c.req.url).host;
  }

  isMember(c: Context): boolean {
    if (this.#token === null)
      return isLoopback(this.#host) && !this.#public && !PROXY_HEADERS.some((name) => c.req.header(name));
    const bearer = /^Bearer +(.+)$/i.exec(c.req.header("authorization") ?? "")?.[1];
    if (bearer) return same(bearer, this.#token);
    const session = getCookie(c, COOKIE) ?? "";
    const expiresAt = Number.parseInt(session);
    return expiresAt > Date.now() && same(session, sessionUntil(expiresAt, this.#token));
  }

  /** False when the token is wrong. */
  signIn(c: Context, given: string): boolean {
    if (this.#token === null || !same(given.trim(), this.#token)) return false;
    this.#setSession(c, sessionUntil(Date.now() + SESSION_SECONDS * 1000, this.#token), SESSION_SECONDS);
    return true;
  }

  signOut(c: Context): void {
    this.#setSession(c, "", 0);
  }

  #setSession(c: Context, value: string, maxAge: number): void {
    // Behind a proxy that ends TLS, only the browser's Origin tells which scheme it used.
    const secure = c.req.header("origin")?.startsWith("https:") ?? false;
    setCookie(c, COOKIE, value, { httpOnly: true, sameSite: "Lax", secure, maxAge });
  }
}

/** The cookie does not hold the token, works in every process, and is void once the token changes. */
function sessionUntil(expiresAt: number, token: string): string {
  return `${expiresAt}.${createHmac("sha256", token).update(`session ${expiresAt}`).digest("base64url")}`;
}

/** Digests are compared, so that the time taken does not give the length away either. */
function same(given: string, secret: string): boolean {
  return timingSafeEqual(createHash("sha256").update(given).digest(), createHash("sha256").update(secret).digest());
}

function isAddress(hostname: string): boolean {
  return ipaddr.isValid(hostname.replace(/^\[|\]$/g, ""));
}

function isLoopback(host: string): boolean {
  return host === "localhost" || (ipaddr.isValid(host) && ipaddr.process(host).range() === "loopback");
}
