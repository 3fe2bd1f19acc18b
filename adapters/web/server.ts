import { once, setMaxListeners } from "node:events";
import { createServer, type Server } from "node:http";
import { isIPv6 } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { FootnoteError, messageOf } from "../../src/support/errors.ts";
import { createRoutes, type WebOptions } from "./routes.ts";

export interface WebServer {
  url: string;
  /** Ends the open streams, whose pages reconnect by themselves, and gives other requests a moment to finish. */
  close(): Promise<void>;
}

/**
 * How long closing waits for requests: enough for an acknowledgement, without letting an open stream delay a restart.
 */
const CLOSE_GRACE_MS = 500;

export async function startWeb(options: WebOptions): Promise<WebServer> {
  const closing = new AbortController();
  // No limit on listeners, because every open page adds one.
  setMaxListeners(0, closing.signal);
  const routes = createRoutes(options, closing.signal);
  // Hono must not replace the global Request and Response, because the SDKs need the real ones.
  const listener = getRequestListener(routes.fetch, { overrideGlobalObjects: false });
  const server = createServer((request, response) => void listener(request, response));
  return {
    url: await listen(server, options),
    async close() {
      closing.abort();
      const cut = setTimeout(() => server.closeAllConnections(), CLOSE_GRACE_MS);
      await new Promise((resolve) => server.close(resolve));
      clearTimeout(cut);
    },
  };
}

async function listen(server: Server, { host, port }: WebOptions): Promise<string> {
  try {
    await once(server.listen(port, host), "listening");
  } catch (error) {
    const message =
      error instanceof Error && "code" in error && error.code === "EADDRINUSE"
        ? `Port ${port} is already in use: stop what is using it, or set PORT to another.`
        : `The web server cannot listen on ${host}, port ${port} (${messageOf(error)}): check HOST and PORT.`;
    throw new FootnoteError("invalid", message, { cause: error });
  }
  const address = server.address();
  const name = host === "0.0.0.0" || host === "::" ? "127.0.0.1" : host;
  return `http://${isIPv6(name) ? `[${name}]` : name}:${typeof address === "object" && address ? address.port : port}`;
}
