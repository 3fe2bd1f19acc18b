import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { openApp } from "../../src/app/app.ts";
import { serveMcp } from "../mcp/server.ts";
import { localSettings } from "./local.ts";
import { EXIT, remark, type ExitStatus } from "./terminal.ts";

export async function mcp(): Promise<ExitStatus> {
  // Each client starts a server with settings of its own, so no two share a lane. The tools hand over no PDF.
  const app = await openApp(localSettings({ LOG_LEVEL: "warn" }), { lane: `mcp-${randomUUID()}`, pdf: false });
  const { services } = app;
  services.embeddingModel.downloadInBackground();
  const notices = [await services.priceNotice(), services.searchNotice, services.embeddingModel.notice()];
  for (const notice of notices) if (notice) remark(notice);
  app.work();
  await serveMcp(app, Promise.race([once(process, "SIGTERM"), once(process, "SIGINT")]));
  await app.close();
  return EXIT.done;
}
