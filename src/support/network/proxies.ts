import ipaddr from "ipaddr.js";

export interface Proxies {
  /** HTTP_PROXY, for `http` and `ws` addresses. */
  http?: string | undefined;
  /** HTTPS_PROXY, for `https` and `wss` addresses. */
  https?: string | undefined;
  /** NO_PROXY: `*`, domains, IP addresses and CIDR ranges. A domain or an address may have a port. */
  except: readonly string[];
}

/** Where a connection goes. An IPv6 `hostname` has no brackets. */
export interface Target {
  secure: boolean;
  hostname: string;
  port: number;
}

export const NO_PROXIES: Proxies = { except: [] };

const LOOPBACK = ["localhost", "127.0.0.0/8", "::1"];

export function hasProxy({ http, https }: Proxies): boolean {
  return Boolean(http ?? https);
}

/**
 * Null for a direct connection. Loopback and names without a dot, such as a container's, are always direct, because
 * they would mean another machine to the proxy.
 */
export function proxyFor(proxies: Proxies, target: Target): URL | null {
  const proxy = target.secure ? proxies.https : proxies.http;
  if (!proxy || !/[.:]/.test(target.hostname)) return null;
  return [...LOOPBACK, ...proxies.except].some((entry) => covers(entry.toLowerCase(), target)) ? null : new URL(proxy);
}

function covers(entry: string, { hostname, port }: Target): boolean {
  if (entry === "*") return true;
  if (ipaddr.isValidCIDR(entry)) {
    return (
      ipaddr.isValid(hostname) && ipaddr.subnetMatch(ipaddr.parse(hostname), { in: ipaddr.parseCIDR(entry) }) === "in"
    );
  }
  const [, host = entry, onlyPort] = /^\[(.+)\](?::(\d+))?$/.exec(entry) ?? /^([^:]+):(\d+)$/.exec(entry) ?? [];
  if (onlyPort && Number(onlyPort) !== port) return false;
  const domain = host.replace(/^\*?\./, "");
  return hostname === domain || hostname.endsWith(`.${domain}`);
}
