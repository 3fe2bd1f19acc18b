import type { Line, Message } from "../../src/chat/platform.ts";
import type { EventOf, RunEvent } from "../../src/research/schema/events.ts";
import type { Summary } from "../../src/research/present/summary.ts";

const call = { startedAt: 0, ms: 5, costUsd: 0, error: null, cached: false };

export const summary: Summary = {
  notices: [],
  answer: [
    {
      text: "It holds 40 tonnes.",
      label: null,
      quoted: false,
      sources: [{ name: "a.example", url: "https://a.example/" }],
    },
  ],
  findings: [
    {
      text: "It is old.",
      label: "Inference",
      quoted: false,
      sources: [{ name: "plan.pdf, page 2", url: "file:plan.pdf" }],
    },
  ],
  caveat: null,
};

export const started: RunEvent = { type: "started", model: "scripted", providers: [], openaiTraceUrl: null };
export const round = (number: number): RunEvent => ({ type: "round", round: number, purpose: "Answer" });
export const read = (number: number, host: string): RunEvent => ({
  type: "read",
  round: number,
  url: `https://${host}/`,
  title: null,
  published: null,
  ...call,
});
export const verdict: RunEvent = {
  type: "verdict",
  round: 1,
  enough: true,
  judgment: { score: 0.9, goodEnough: true, reason: "Covered.", missing: [], queries: [] },
};
export const finished = (change: Partial<EventOf<"finished">> = {}): RunEvent => ({
  type: "finished",
  status: "complete",
  reason: null,
  summary,
  document: "pdf",
  sources: 2,
  usage: { modelCalls: 3, inputTokens: 1, outputTokens: 1, costUsd: 0.03 },
  ms: 41_000,
  ...change,
});

const lineText = (line: Line) =>
  line
    .map((span) => (typeof span === "string" ? span : "label" in span ? span.label : Object.values(span)[0]))
    .join("");

export const textOf = (message: Message | null | undefined) =>
  [...(message?.lines ?? []), ...(message?.footer ? [message.footer] : [])].map(lineText).join("\n");
