import { once } from "node:events";
import { connect, createServer, type AddressInfo, type Socket } from "node:net";
import { TLSSocket } from "node:tls";

/** What a client sends to ask for TLS, before anything else. */
const SSL_REQUEST = Buffer.from("0000000804d2162f", "hex");

/**
 * Stands between Footnote and the PostgreSQL at `serverUrl`, as a network does. With `tls` it is a hosted service's
 * front: it shows this certificate, and drops a client that does not ask for TLS.
 */
export async function startPostgresProxy(serverUrl: string, tls?: { key: string; cert: string }) {
  const target = new URL(serverUrl);
  const sockets = new Set<Socket>();
  const track = (socket: Socket) => {
    sockets.add(socket);
    return socket.on("error", () => undefined).on("close", () => sockets.delete(socket));
  };

  function relay(client: Socket, first?: Buffer) {
    const server = track(connect(Number(target.port), target.hostname));
    let loseReply = false;
    const send = (bytes: Buffer) => {
      const fault = proxy.chooseFault(bytes.toString("latin1"));
      if (fault === "cut") return void client.destroy();
      loseReply = fault === "lost_reply";
      server.write(bytes);
      if (fault === "freeze") server.pause();
    };
    if (first) send(first);
    client.on("data", send).on("close", () => server.destroy());
    server.on("data", (bytes) => (loseReply ? client.destroy() : client.write(bytes)));
    server.on("close", () => client.end());
  }

  const listener = createServer({ noDelay: true }, (client) => {
    if (proxy.down) return void client.resetAndDestroy();
    track(client).once("data", (first) => {
      if (!tls) return relay(client, first);
      if (!first.equals(SSL_REQUEST)) return void client.destroy();
      client.write("S");
      relay(track(new TLSSocket(client, { isServer: true, ...tls })));
    });
  }).listen(0, "127.0.0.1");
  await once(listener, "listening");

  const proxy = {
    url: Object.assign(new URL(serverUrl), { host: `127.0.0.1:${(listener.address() as AddressInfo).port}` }).href,
    /** Turns new connections away. */
    down: false,
    /** Sees all that a client sends. After `freeze` the client seems to have stopped: no reply is read for it. */
    chooseFault: (_sent: string): "cut" | "lost_reply" | "freeze" | null => null,
    cutAll() {
      for (const socket of sockets) socket.destroy();
    },
    close() {
      listener.close();
      proxy.cutAll();
    },
  };
  return proxy;
}
