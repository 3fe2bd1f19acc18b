import { once } from "node:events";
import type { AddressInfo } from "node:net";
import { WebSocketServer, type WebSocket } from "ws";
import type { World } from "./world.ts";

/** Members, presences and message content. */
const PRIVILEGED_INTENTS = (1 << 1) | (1 << 8) | (1 << 15);
const GUILDS = 1;
const GUILD_MESSAGES = 1 << 9;
const DIRECT_MESSAGES = 1 << 12;

export type Gateway = Awaited<ReturnType<typeof startGateway>>;

/** Every session gets every event, as when several processes share a token. Nothing is replayed to a new one. */
export async function startGateway(world: World) {
  const server = new WebSocketServer({ host: "127.0.0.1", port: 0 });
  await once(server, "listening");
  world.gatewayUrl = `ws://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const sessions = new Map<WebSocket, { sequence: number; intents: number }>();
  let lastLoginAt = 0;

  function send(socket: WebSocket, event: string, json: string) {
    socket.send(`{"op":0,"t":"${event}","s":${++sessions.get(socket)!.sequence},"d":${json}}`);
  }

  function identify(socket: WebSocket, { token, intents }: { token: string; intents: number }) {
    if (token !== world.token) return socket.close(4004, "Authentication failed.");
    if (intents & PRIVILEGED_INTENTS) {
      world.violations.push("gateway: asked for a privileged intent");
      return socket.close(4014, "Disallowed intent(s).");
    }
    lastLoginAt = Date.now();
    sessions.set(socket, { sequence: 0, intents });
    const ready = {
      v: 10,
      user: world.userJson(world.bot),
      application: { id: world.applicationId, flags: 0 },
      guilds: world.bot.member ? [{ id: world.guildId, unavailable: true }] : [],
      session_id: world.newId(),
      resume_gateway_url: world.gatewayUrl,
    };
    send(socket, "READY", JSON.stringify(ready));
    // In a later turn, as over a network: the SDK handles READY asynchronously.
    setImmediate(() => {
      if (world.bot.member && sessions.has(socket)) send(socket, "GUILD_CREATE", JSON.stringify(world.guildJson()));
    });
  }

  server.on("connection", (socket) => {
    socket.on("error", () => socket.terminate());
    socket.on("close", () => sessions.delete(socket));
    socket.on("message", (raw: Buffer) => {
      const { op, d } = JSON.parse(raw.toString());
      if (op === 1) socket.send('{"op":11}');
      else if (op === 2) identify(socket, d);
      else if (op === 6) socket.send('{"op":9,"d":false}');
    });
    socket.send('{"op":10,"d":{"heartbeat_interval":41250}}');
  });

  world.dispatch = (event, data) => {
    const messageIntent = "guild_id" in data ? GUILD_MESSAGES : DIRECT_MESSAGES;
    const intent = event === "MESSAGE_CREATE" ? messageIntent : GUILDS;
    const json = JSON.stringify(data);
    for (const [socket, { intents }] of sessions) {
      if (event === "INTERACTION_CREATE" || intents & intent) send(socket, event, json);
    }
  };

  /** Whether the session's process has read all that was sent to it. A killed one has not, even while its socket lingers. */
  function answers(socket: WebSocket): Promise<boolean> {
    return new Promise((resolve) => {
      const finish = (alive: boolean) => {
        clearTimeout(timer);
        socket.off("pong", onPong).off("close", onClose);
        resolve(alive);
      };
      const onPong = () => finish(true);
      const onClose = () => finish(false);
      const timer = setTimeout(onClose, 3000);
      socket.on("pong", onPong).on("close", onClose).ping();
    });
  }

  return {
    sessionCount: () => sessions.size,
    lastLoginAt: () => lastLoginAt,
    anyAlive: async () => (await Promise.all([...sessions.keys()].map(answers))).includes(true),
    drop() {
      for (const socket of server.clients) socket.terminate();
    },
    async close() {
      this.drop();
      await new Promise((resolve) => server.close(resolve));
    },
  };
}
