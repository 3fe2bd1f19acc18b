import { once } from "node:events";
import { createServer } from "node:http";
import { connect, type AddressInfo, type Socket } from "node:net";

const LOGIN = `Basic ${Buffer.from("footnote:pass@word").toString("base64")}`;

/** A CONNECT proxy with a password. Every host leads to loopback, so names that resolve nowhere work only through it. */
export async function startProxy() {
  const sockets = new Set<Socket>();
  const server = createServer((_, response) => response.writeHead(405).end());
  server.on("connect", (request, client: Socket) => {
    sockets.add(client.on("error", () => client.destroy()));
    if (request.headers["proxy-authorization"] !== LOGIN) return client.end("HTTP/1.1 407 Log in\r\n\r\n");
    const { hostname, port } = new URL(`tunnel://${request.url}`);
    proxy.asked.push(hostname);
    if (proxy.denied.includes(hostname)) return client.end("HTTP/1.1 403 Forbidden\r\n\r\n");
    const target = connect(Number(port), "127.0.0.1", () => {
      client.write("HTTP/1.1 200 Connection established\r\n\r\n");
      client.pipe(target).pipe(client);
    });
    return sockets.add(target.on("error", () => client.destroy()));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const proxy = {
    url: `http://footnote:pass%40word@127.0.0.1:${(server.address() as AddressInfo).port}`,
    /** The host of each tunnel that was asked for. */
    asked: [] as string[],
    denied: [] as string[],
    async close() {
      for (const socket of sockets) socket.destroy();
      await new Promise((resolve) => server.close(resolve));
    },
  };
  return proxy;
}
