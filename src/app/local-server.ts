import { parse } from "tldts";
import { isPublicAddress } from "../sources/public-address.ts";

/** Whether the address is on this machine or a private network: by its IP, or by a name that public DNS cannot have. */
export function isLocalServer(url: string | undefined): boolean {
  if (!url) return false;
  const { hostname, isIp, isIcann } = parse(url);
  return isIp ? !isPublicAddress(hostname ?? "") : !isIcann;
}
