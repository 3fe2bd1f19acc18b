import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";

export type Handler = (request: IncomingMessage, response: ServerResponse) => unknown;

export interface Listening {
  /** `http://127.0.0.1:PORT`, without a closing slash. */
  url: string;
  /** Also ends the connections still open, so a hanging page cannot hold up a test. */
  close(): Promise<void>;
}

/** Serves `handler` on a free loopback port. A handler that throws answers 500 with the error's text. */
export async function listen(handler: Handler): Promise<Listening> {
  // A long keep-alive: a socket that the server closes just as a client reuses it would look like a lost reply.
  const server = createServer({ keepAliveTimeout: 120_000 }, (request, response) => {
    void (async () => handler(request, response))().catch((error) => {
      if (!response.headersSent) response.writeHead(500);
      response.end(String(error));
    });
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}

/** The request's JSON body; `{}` when it has none. */
export async function readJson(request: IncomingMessage): Promise<any> {
  const chunks: Buffer[] = [];
  for await (const chunk of request) chunks.push(chunk);
  return JSON.parse(Buffer.concat(chunks).toString() || "{}");
}

export function sendJson(response: ServerResponse, status: number, body: unknown, headers = {}): void {
  response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));
}

/** Stands in front of a JSON stand-in, and answers in its place when `reply` gives a status and a body. */
export function overruling(target: string, reply: (path: string) => [number, unknown] | undefined): Promise<Listening> {
  return listen(async (request, response) => {
    const own = reply(request.url!);
    if (own) return sendJson(response, ...own);
    const passed = await fetch(target + request.url, {
      method: request.method,
      headers: { authorization: request.headers.authorization ?? "", "content-type": "application/json" },
      ...(request.method === "POST" && { body: JSON.stringify(await readJson(request)) }),
    });
    sendJson(response, passed.status, await passed.json());
  });
}
