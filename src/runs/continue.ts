import { kindOf } from "../research/kinds/index.ts";
import type { Offer } from "../research/kinds/kind.ts";
import type { EventOf } from "../research/schema/events.ts";
import type { RequestInput } from "../research/schema/request.ts";
import type { Run } from "./types.ts";

export const PARENT_GONE = "That brief is no longer kept: ask the question afresh.";

export const OFFER_LABELS: Record<Offer, string> = {
  followup: "Follow up",
  deeper: "Go deeper",
  salvage: "Write up what was found",
  share: "Share",
  export: "Export to CRM",
};

/** What may follow a run that has ended. Each surface shows those that it can carry out. */
export function offersFor({ request }: Run, { status, sources, summary }: EventOf<"finished">): Offer[] {
  const offers = kindOf(request).offers(request);
  if (status === "stopped") return offers.filter((offer) => offer === "salvage" && sources > 0);
  return summary && status !== "no_evidence" ? offers.filter((offer) => offer !== "salvage") : [];
}

export type Continuation = { offer: "followup"; question: string } | { offer: "deeper" | "salvage" | "export" };

/** The request that continues a run, on every surface. */
export function continuation({ id: parentId, request }: Run, next: Continuation): RequestInput {
  const { question, sites, exclude, since, web } = request;
  switch (next.offer) {
    case "followup":
      // A follow-up may search again, so it keeps its parent's bounds on what may be read.
      return { parentId, kind: "followup", question: next.question, sites, exclude, since, web };
    case "deeper":
      return { ...request, parentId, kind: "brief", depth: "deep" };
    case "salvage":
      return { ...request, parentId, kind: "salvage", count: null };
    case "export":
      return { parentId, kind: "export", question };
  }
}
