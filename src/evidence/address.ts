import { isWebAddress } from "./document.ts";

const TRACKING =
  /^(utm_\w+|fbclid|gclid|dclid|gbraid|wbraid|msclkid|yclid|igshid|srsltid|mc_[ce]id|mkt_tok|_ga|_gl|_hsenc|_hsmi|ref_src)$/i;

/** One spelling for the many addresses of a page. It is for telling pages apart: fetch and cite the address as given. */
export function canonical(url: string): string {
  if (!isWebAddress(url)) return url;
  const { host, pathname, searchParams } = new URL(url);
  const query = new URLSearchParams([...searchParams].filter(([name]) => !TRACKING.test(name)));
  query.sort();
  const path = pathname.replace(/\/$/, "").replace(/%[\da-f]{2}/gi, plainEscape);
  return `https://${bareHost(host)}${path}${query.size > 0 ? `?${query.toString()}` : ""}`;
}

/** Whether the address is on `host` or below it. A top-level domain such as "gov" is a host too. */
export function onSite(url: string, host: string): boolean {
  return isWebAddress(url) && `.${bareHost(new URL(url).hostname)}`.endsWith(`.${bareHost(host)}`);
}

function bareHost(host: string): string {
  return host.toLowerCase().replace(/^(www)?\.|\.$/g, "");
}

function plainEscape(escape: string): string {
  const character = String.fromCodePoint(Number.parseInt(escape.slice(1), 16));
  return /[\w.~(),'-]/.test(character) ? character : escape.toUpperCase();
}
