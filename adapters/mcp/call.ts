import type { ServerContext } from "@modelcontextprotocol/server";

export interface ToolCall {
  /** Aborts when the client cancels the call or goes away. */
  signal: AbortSignal;
  /** Tells of one more step, if the client asked to be told. */
  report: (message: string) => Promise<void>;
}

export function callOf({ mcpReq }: ServerContext): ToolCall {
  const progressToken = mcpReq._meta?.progressToken;
  let progress = 0;
  return {
    signal: mcpReq.signal,
    async report(message) {
      if (progressToken === undefined) return;
      progress += 1;
      const params = { progressToken, progress, message };
      // A failure is ignored: it means that the client has gone, which the signal reports too.
      await mcpReq.notify({ method: "notifications/progress", params }).catch(() => undefined);
    },
  };
}
