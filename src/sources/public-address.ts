import ipaddr from "ipaddr.js";

/** All of IPv6 that is given out for the internet. ipaddr.js also calls the unassigned rest "unicast". */
const GLOBAL_IPV6 = ipaddr.IPv6.parseCIDR("2000::/3");

/** Whether an IP address is on the public internet. Forms that wrap an IPv4 address in IPv6 never are. */
export function isPublicAddress(address: string): boolean {
  if (!ipaddr.isValid(address)) return false;
  const parsed = ipaddr.parse(address);
  return parsed.range() === "unicast" && (parsed instanceof ipaddr.IPv4 || parsed.match(GLOBAL_IPV6));
}

/** An entry is a host, which allows all its ports, or a host and one port. */
export function isAllowedHost(url: URL, allowHosts: readonly string[]): boolean {
  const port = url.port || (url.protocol === "https:" ? "443" : "80");
  return allowHosts.some((entry) => [url.hostname, `${url.hostname}:${port}`].includes(entry.toLowerCase()));
}
