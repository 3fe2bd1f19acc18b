import type { EventOf } from "../../research/schema/events.ts";
import { button } from "../inbound/actions.ts";
import type { Delivery } from "../delivery/store.ts";
import type { RunSnapshot } from "./run-snapshot.ts";
import type { Button } from "../platform.ts";

/** The buttons under a run that has ended. */
export function nextSteps({ id }: Delivery, snapshot: RunSnapshot, finished: EventOf<"finished">): Button[] {
  const { kind, depth } = snapshot.run.request;
  if (kind === "export") return [];
  if (finished.status === "stopped") {
    return finished.sources > 0 && kind !== "followup" ? [button("Write up what was found", "salvage", id)] : [];
  }
  if (!finished.summary || finished.status === "no_evidence") return [];
  const followUp: Button = { ...button("Follow up", "followup", id), style: "primary" };
  if (!finished.document) return [followUp];
  return [
    followUp,
    ...(depth === "deep" || kind === "prospects" || kind === "market" ? [] : [button("Go deeper", "deeper", id)]),
    button("Share", "share", id),
    ...formatButtons(id, snapshot),
    ...(kind === "prospects" && snapshot.crm ? [button("Export to CRM", "export", id)] : []),
  ];
}

export function formatButtons(id: string, { run }: RunSnapshot): Button[] {
  const markdown = button("Markdown", "file", id, "md");
  return run.request.kind === "prospects" ? [markdown] : [markdown, button("JSON", "file", id, "json")];
}
