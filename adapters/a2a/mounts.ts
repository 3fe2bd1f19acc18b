import type { Runs } from "../../src/runs/types.ts";
import type { Logger } from "../../src/support/log.ts";

interface A2aConfig {
  runs: Runs;
  log: Logger;
  /** Whether the card tells callers to bring a bearer token. The web server is what checks it. */
  needsToken: boolean;
}

interface Mount {
  path: string;
  open: boolean;
  handle: (request: Request, baseUrl: string) => Promise<Response>;
}

const RPC_PATH = "/a2a";

/** The agent's two addresses. The SDK is loaded by the first request, which most bots never get. */
export function a2aMounts({ runs, log, needsToken }: A2aConfig): Mount[] {
  return [
    {
      path: "/.well-known/agent-card.json",
      open: true,
      handle: async (_, baseUrl) => (await import("./card.ts")).serveCard({ url: baseUrl + RPC_PATH, needsToken }),
    },
    {
      path: RPC_PATH,
      open: false,
      handle: async (request, baseUrl) =>
        (await import("./rpc.ts")).serveRpc(request, { runs, log, endpoint: { url: baseUrl + RPC_PATH, needsToken } }),
    },
  ];
}
