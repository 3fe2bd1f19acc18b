import { once } from "node:events";
import http, { type IncomingMessage } from "node:http";
import https from "node:https";
import { isIP, isIPv6, type Socket } from "node:net";
import { urlToHttpOptions } from "node:url";
import { ProxyError, rootCause } from "../errors.ts";
import type { Target } from "./proxies.ts";

/** As long as undici gives a direct connection. */
const CONNECT_TIMEOUT_MS = 10_000;

/** Asks the proxy for a plain socket to the target, with CONNECT. Rejects with a `ProxyError`. */
export async function openTunnel(proxy: URL, { secure, hostname, port }: Target): Promise<Socket> {
  const authority = `${isIPv6(hostname) ? `[${hostname}]` : hostname}:${port}`;
  const setting = secure ? "HTTPS_PROXY" : "HTTP_PROXY";
  const { auth, ...server } = urlToHttpOptions(proxy);
  const login = auth && { "proxy-authorization": `Basic ${Buffer.from(auth).toString("base64")}` };
  const request = (proxy.protocol === "https:" ? https : http).request({
    ...server,
    method: "CONNECT",
    path: authority,
    headers: { host: authority, ...login },
    // Node would otherwise check the proxy's certificate against the name in the Host header.
    servername: isIP(server.hostname ?? "") ? "" : proxy.hostname,
    agent: false,
  });
  const timer = setTimeout(() => request.destroy(new Error("no answer in time")), CONNECT_TIMEOUT_MS);
  const connected = once(request.end(), "connect") as Promise<[IncomingMessage, Socket]>;
  const [{ statusCode = 0 }, socket] = await connected
    .catch((error: unknown) => {
      throw new ProxyError(`the proxy in ${setting} cannot be reached: ${rootCause(error)}`);
    })
    .finally(() => clearTimeout(timer));
  if (statusCode >= 200 && statusCode < 300) return socket;
  socket.destroy();
  throw new ProxyError(
    statusCode === 407
      ? `the proxy wants a user name and a password that it knows, in ${setting}`
      : `the proxy in ${setting} answered ${statusCode} for ${authority}`,
  );
}
