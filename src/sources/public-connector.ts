import type { LookupAddress } from "node:dns";
import { isIP, type LookupFunction } from "node:net";
import { parse } from "tldts";
import { buildConnector } from "undici";
import { FootnoteError } from "../support/errors.ts";
import { viaProxy, type Connector } from "../support/network/dispatcher.ts";
import type { Proxies, Target } from "../support/network/proxies.ts";

export interface AddressRules {
  proxies: Proxies;
  isPublic(address: string): boolean;
  /** All the addresses of a name, and at least one. */
  resolve(hostname: string): Promise<LookupAddress[]>;
}

const FIX = "to read it, add its host to FOOTNOTE_ALLOW_HOSTS";

/** Connects only to public addresses, directly or through the proxy. Refuses any other with a `FootnoteError`. */
export function publicConnector(rules: AddressRules): Connector {
  const refusal = (): Error => new FootnoteError("refused", `a private address: ${FIX}`);

  async function publicAddresses(hostname: string): Promise<LookupAddress[]> {
    const found = await rules.resolve(hostname);
    if (!found.every(({ address }) => rules.isPublic(address))) throw refusal();
    return found;
  }

  /** The socket uses the addresses that were checked, so a name cannot resolve to a private one a moment later. */
  const lookup: LookupFunction = (hostname, _, done) =>
    void publicAddresses(hostname).then(
      (found) => done(null, found),
      (error: Error) => done(error, []),
    );

  /**
   * A proxy resolves a name again, and may get another answer. For `http` it is therefore given the checked address.
   * For `https` it is given the name, as its own rules need, because only that name's server has the certificate.
   */
  async function destinationOf({ secure, hostname }: Target): Promise<string> {
    if (isIP(hostname)) return hostname;
    const found = await publicAddresses(hostname).catch((error: unknown) => {
      if (error instanceof FootnoteError) throw error;
      return [];
    });
    const checked = found.find(({ family }) => family === 4) ?? found[0];
    if (checked) return secure ? hostname : checked.address;
    // Behind a proxy, public names often do not resolve. A name such as wiki.corp is not one of those.
    if (secure && parse(hostname).isIcann) return hostname;
    throw new FootnoteError("refused", `a name that does not resolve here, so it may be private: ${FIX}`);
  }

  const connect = viaProxy(rules.proxies, buildConnector({ lookup, autoSelectFamily: true }), destinationOf);
  // An IP address is never looked up, so it is checked here.
  return (target, done) =>
    isIP(target.hostname) && !rules.isPublic(target.hostname) ? done(refusal(), null) : connect(target, done);
}
