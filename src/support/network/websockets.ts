import http, { type ClientRequestArgs } from "node:http";
import https from "node:https";
import { isIP } from "node:net";
import { connect as connectTls } from "node:tls";
import { proxyFor, type Proxies } from "./proxies.ts";
import { openTunnel } from "./tunnel.ts";

/**
 * Sends the WebSockets of the `ws` package through the proxy, by wrapping Node's `request`. Discord's SDK opens its
 * gateway with `ws`, takes no agent for it, and bypasses the global one.
 */
export function proxyWebSockets(proxies: Proxies): void {
  for (const client of [http, https]) {
    const { request } = client;
    client.request = ((options: ClientRequestArgs, ...rest: []) =>
      request(tunnelled(options, client === https, proxies), ...rest)) as typeof request;
  }
}

/** Any request other than a WebSocket's handshake is left as it is. */
function tunnelled(options: ClientRequestArgs, secure: boolean, proxies: Proxies): ClientRequestArgs {
  const { headers, host, port } = options;
  if (!host || !headers || !("Sec-WebSocket-Key" in headers)) return options;
  const target = { secure, hostname: host, port: Number(port) };
  const proxy = proxyFor(proxies, target);
  if (!proxy) return options;
  return {
    ...options,
    createConnection(_, done) {
      openTunnel(proxy, target).then(
        (socket) => done(null, secure ? connectTls({ socket, host, servername: isIP(host) ? "" : host }) : socket),
        (error: Error) => done(error, undefined as never),
      );
      return undefined;
    },
  };
}
