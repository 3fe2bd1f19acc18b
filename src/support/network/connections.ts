import { setDefaultAutoSelectFamilyAttemptTimeout } from "node:net";
import { hasProxy, type Proxies } from "./proxies.ts";

/**
 * How long a handshake may take before the host's next address is tried. Node's 250 ms is less than a round trip to a
 * far server, and the abandoned address may be the only one with a route.
 */
const HANDSHAKE_MS = 2500;

/** Sets the defaults for every connection of the process: `fetch`, and so the SDKs, and WebSockets. Call it once. */
export async function setUpConnections(proxies: Proxies): Promise<void> {
  setDefaultAutoSelectFamilyAttemptTimeout(HANDSHAKE_MS);
  if (!hasProxy(proxies)) return;
  const [{ setGlobalDispatcher }, { createDispatcher }, { proxyWebSockets }] = await Promise.all([
    import("undici"),
    import("./dispatcher.ts"),
    import("./websockets.ts"),
  ]);
  setGlobalDispatcher(createDispatcher(proxies));
  proxyWebSockets(proxies);
}
