import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { connect, type AddressInfo, type Socket } from "node:net";
import { join } from "node:path";
import { createServer } from "node:tls";

/** A new self-signed certificate for these names. A process trusts it with `path` in NODE_EXTRA_CA_CERTS. */
export function makeCertificate(folder: string, names: string[]) {
  const [path, keyPath] = [join(folder, "certificate.pem"), join(folder, "key.pem")];
  const options = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -subj /CN=stand-in".split(" ");
  const altNames = `subjectAltName=${names.map((name) => `DNS:${name}`).join()}`;
  execFileSync("openssl", [...options, "-addext", altNames, "-out", path, "-keyout", keyPath], { stdio: "pipe" });
  return { path, cert: readFileSync(path), key: readFileSync(keyPath) };
}

/** Ends TLS in front of a plain server on loopback. `url` is that server's address, under `name` and over TLS. */
export async function behindTls(plainUrl: string, name: string, { cert, key }: { cert: Buffer; key: Buffer }) {
  const { protocol, port, pathname } = new URL(plainUrl);
  const sockets = new Set<Socket>();
  const server = createServer({ cert, key }, (client) => {
    const target = connect(Number(port), "127.0.0.1");
    for (const socket of [client, target]) sockets.add(socket.on("error", () => socket.destroy()));
    client.pipe(target).pipe(client);
  });
  // Closing must also end a connection whose handshake is unfinished.
  server.on("connection", (socket: Socket) => sockets.add(socket));
  await once(server.listen(0, "127.0.0.1"), "listening");
  const origin = `${protocol.replace(":", "s:")}//${name}:${(server.address() as AddressInfo).port}`;
  return {
    url: origin + pathname.replace(/\/$/, ""),
    async close() {
      for (const socket of sockets) socket.destroy();
      await new Promise((resolve) => server.close(resolve));
    },
  };
}
