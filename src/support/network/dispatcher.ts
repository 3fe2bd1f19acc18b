import { Agent, buildConnector } from "undici";
import { proxyFor, type Proxies, type Target } from "./proxies.ts";
import { openTunnel } from "./tunnel.ts";

export type Connector = buildConnector.connector;

/** Connects to any address, through its proxy if it has one. */
export function createDispatcher(proxies: Proxies, options: Agent.Options = {}): Agent {
  const connect = buildConnector({});
  return new Agent({ ...options, connect: viaProxy(proxies, connect) });
}

/**
 * Puts a tunnel under `connect` wherever a proxy applies. `destinationOf` gives the host that the proxy is asked for,
 * and rejects to refuse the connection.
 */
export function viaProxy(
  proxies: Proxies,
  connect: Connector,
  destinationOf: (target: Target) => Promise<string> = async ({ hostname }) => hostname,
): Connector {
  return (options, done) => {
    const secure = options.protocol === "https:";
    const target = { secure, hostname: options.hostname, port: Number(options.port) || (secure ? 443 : 80) };
    const proxy = proxyFor(proxies, target);
    if (!proxy) return connect(options, done);
    destinationOf(target)
      .then((hostname) => openTunnel(proxy, { ...target, hostname }))
      .then((httpSocket) => (secure ? connect({ ...options, httpSocket }, done) : done(null, httpSocket)))
      .catch((error: Error) => done(error, null));
  };
}
