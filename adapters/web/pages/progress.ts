import { joined, link, markup, type Content, type Markup } from "../../../src/report/markup.ts";
import { describe } from "../../../src/research/present/describe.ts";
import type { EventOf, RunEvent } from "../../../src/research/schema/events.ts";
import { MAX_ANSWER_CHARS } from "../../../src/research/schema/request.ts";
import type { Summary } from "../../../src/research/present/summary.ts";
import type { RunStatus } from "../../../src/runs/types.ts";
import type { Answered } from "../../../src/research/schema/brief.ts";
import { ENGLISH_LABELS } from "../../../src/research/schema/labels.ts";

const STATUS_NAMES: Record<RunStatus, string> = {
  held: "Starting",
  queued: "Starting",
  running: "Researching",
  waiting: "Waiting for an answer",
  complete: "Complete",
  needs_review: "Needs review",
  partial: "Partial",
  no_evidence: "No evidence found",
  failed: "Failed",
  stopped: "Stopped",
};

export function statusHtml(status: RunStatus, answered: Answered = "yes"): Markup {
  if (status === "complete" && answered !== "yes")
    return markup`<span class="tag is-partial">${answered === "no" ? ENGLISH_LABELS.unanswered : ENGLISH_LABELS.partly}</span>`;
  return markup`<span class="tag is-${status}">${STATUS_NAMES[status]}</span>`;
}

/** Where an unfinished run stands. */
export function statusTextOf(status: RunStatus, place: number | null): string {
  return place === null ? STATUS_NAMES[status] : `Number ${place} in line`;
}

export function stepHtml(event: RunEvent): Content {
  const text = describe(event);
  const failed = "error" in event && event.error !== null;
  const content = event.type === "read" && !failed ? link(event.url, text) : text;
  return text !== null && markup`<li class="is-${failed ? "fault" : event.type}">${content}</li>`;
}

export function promptHtml({ id, text, items, options, freeText }: EventOf<"prompt">, canSteer: boolean): Markup {
  const form = (fields: Content): Markup =>
    markup`<form class="line" method="post"><input type="hidden" name="action" value="reply"><input type="hidden" name="prompt" value="${id}">${fields}</form>`;
  const answers = [
    form(options.map((option) => markup`<button class="primary" name="answer" value="${option}">${option}</button>`)),
    freeText &&
      form(
        markup`<input name="answer" dir="auto" maxlength="${MAX_ANSWER_CHARS}" aria-label="${freeText} in your own words" placeholder="In your own words" required><button>${freeText}</button>`,
      ),
  ];
  return markup`<div class="prompt"><p dir="auto"><strong>${text}</strong></p>
${items.length > 0 && markup`<ol>${items.map((item) => markup`<li dir="auto">${item}</li>`)}</ol>`}
${canSteer && answers}</div>`;
}

/** The checked answer, shown while the rest of the brief is written. */
export function answerHtml({ answered = "yes", notices, answer }: Summary): Content {
  const lines = answer.map(({ text, label, quoted, sources }) => {
    const names = sources.map(({ name, url }) => link(url, name));
    return markup`<p dir="auto">${label && markup`<span class="tag">${label}</span> `}${quoted ? markup`<q>${text}</q>` : text} <small>${joined(names, ", ")}</small></p>`;
  });
  return (
    lines.length > 0 &&
    markup`<div class="early"><h2>The answer so far</h2>${answered !== "yes" && markup`<p class="notice" dir="auto">${notices[0]}</p>`}${lines}</div>`
  );
}
