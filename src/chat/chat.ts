import { loop } from "../support/async.ts";
import { createDeliveryWorker } from "./delivery/worker.ts";
import type { ChatDeps, ChatContext } from "./context.ts";
import { fireWatches } from "./watches/fire.ts";
import { createInbox } from "./inbound/inbox.ts";

/** How often due watches are looked for. Schedules are exact only to the minute. */
const WATCH_POLL_MS = 1000;

/** Runs the bot on one platform: takes requests, keeps their threads up to date and fires watches. */
export async function startChat(
  given: Omit<ChatDeps, "now"> & Partial<Pick<ChatDeps, "now">>,
): Promise<{ stop(): Promise<void> }> {
  const deps = { ...given, now: given.now ?? (() => Date.now()) };
  const { platform, log } = deps;
  const deliveryWorker = createDeliveryWorker(deps);
  const context: ChatContext = { ...deps, dispatch: deliveryWorker.dispatch };
  await platform.start(createInbox(context));
  deliveryWorker.start();
  const watches = loop(
    () => fireWatches(context),
    WATCH_POLL_MS,
    (error) => log.error({ err: error }, "Watches could not be fired"),
  );
  return {
    async stop() {
      await watches.stop();
      await deliveryWorker.stop();
      await platform.stop();
    },
  };
}
