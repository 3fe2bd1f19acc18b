import { isWebAddress } from "../../evidence/document.ts";
import { linksIn } from "../../evidence/links.ts";
import { FootnoteError } from "../../support/errors.ts";
import { clip } from "../../support/text.ts";
import type { HostedState } from "./types.ts";

export const INSTRUCTIONS =
  "Research the user's question on the public web. Prefer primary and recent sources. Reply with a report of at most " +
  "600 words, and after each finding write the full address of the page that states it. Ask no questions, contact " +
  "nobody and sign in nowhere.";

export const RAISE_CAP = "raise FOOTNOTE_HOSTED_AGENT_MAX_USD and FOOTNOTE_RUN_MAX_USD, which both bound it";

/** No call waits for the research itself. */
export const TIMEOUT_MS = 60_000;
const MAX_LEAD_CHARS = 8000;

export function finished(report: string, citedUrls: readonly string[], costUsd: number | null): HostedState {
  const urls = [...new Set([...citedUrls, ...linksIn(report)])].filter(isWebAddress);
  return { state: "done", lead: clip(report, MAX_LEAD_CHARS), urls, costUsd };
}

export function failed(reason: string, costUsd: number | null = null): HostedState {
  return { state: "failed", reason: clip(reason, 300), costUsd };
}

/** For a cancel: a service turns it down when the job is over or gone, which is what the caller wanted. */
export function unlessOver(error: unknown): void {
  if (!(error instanceof FootnoteError && error.code === "unusable")) throw error;
}
