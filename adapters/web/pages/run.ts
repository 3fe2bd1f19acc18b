import { briefArticle } from "../../../src/report/html.ts";
import { directionOf } from "../../../src/report/locale.ts";
import { markup, type Content, type Markup } from "../../../src/report/markup.ts";
import type { Brief } from "../../../src/research/schema/brief.ts";
import { describeTotals } from "../../../src/research/present/describe.ts";
import type { EventOf, LoggedEvent } from "../../../src/research/schema/events.ts";
import type { Run } from "../../../src/runs/types.ts";
import { clip } from "../../../src/support/text.ts";
import { frame, nonceField, problemHtml, type Viewer } from "./frame.ts";
import { answerHtml, promptHtml, statusTextOf, statusHtml, stepHtml } from "./progress.ts";
import { kindOf } from "../../../src/research/kinds/index.ts";
import { OFFER_LABELS, offersFor } from "../../../src/runs/continue.ts";

export interface RunView {
  run: Run;
  events: LoggedEvent[];
  brief: Brief | null;
  place: number | null;
  /** Null for whoever holds only this run's link. */
  parent: Run | null;
  canSteer: boolean;
  /** Why a button was turned down, and the follow-up question that came with it. */
  refusal?: { problem: string; question?: string };
}

type Finished = EventOf<"finished">;

export function runPage(viewer: Viewer, view: RunView): string {
  const { run, parent, refusal } = view;
  const finished = view.events.find((event) => event.type === "finished");
  const body = [
    parent &&
      markup`<p class="parent">Continues <a href="${parent.token}" dir="auto">${clip(parent.request.question, 120)}</a></p>`,
    problemHtml(refusal?.problem),
    finished ? endedHtml(view, finished) : liveHtml(view),
  ];
  return frame(viewer, {
    title: `${clip(run.request.question, 80)} · Footnote`,
    head: !finished && markup`<noscript><meta http-equiv="refresh" content="10"></noscript>`,
    body,
    offersHome: true,
  });
}

function liveHtml({ run, events, place, canSteer }: RunView): Markup {
  const lastWord = events.findLast((event) => event.type === "prompt" || event.type === "reply");
  const answer = events.findLast((event) => event.type === "answer");
  return markup`<section class="card" data-stream="${run.token}/events" data-after="${events.at(-1)?.seq ?? 0}">
${headingHtml(run)}
<div class="line working"><p id="standing" role="status">${statusTextOf(run.status, place)}</p>
<a class="button" href="${run.token}/trace">Trace</a>${canSteer && actionButton("stop", "Stop")}</div>
<div id="prompt" aria-live="polite">${lastWord?.type === "prompt" && promptHtml(lastWord, canSteer)}</div>
<div id="answer" aria-live="polite">${answer && answerHtml(answer.summary)}</div>
<div role="log" aria-label="Steps">${stepsHtml(events)}</div>
</section>`;
}

function endedHtml(view: RunView, finished: Finished): Content {
  const { run, events, brief, canSteer } = view;
  const formats = Object.entries({
    pdf: finished.document === "pdf" && "PDF",
    html: finished.document === "html" && "HTML",
    md: brief && "Markdown",
    json: brief && "JSON",
    csv: brief && kindOf(brief).extraFiles?.includes("csv") && "CSV",
  }).map(
    ([format, name]) => name && markup`<a class="button" href="${run.token}/brief.${format}" download>${name}</a>`,
  );
  const outcome = markup`<div class="outcome"><p>${statusHtml(finished.status, finished.summary?.answered)} ${describeTotals(finished)}</p>
<nav class="line" aria-label="Downloads and trace">${formats}<a class="button" href="${run.token}/trace">Trace</a></nav></div>`;
  const reason =
    finished.status === "failed"
      ? problemHtml(finished.reason ?? undefined)
      : finished.reason && markup`<p>${finished.reason}</p>`;
  const next = canSteer && nextHtml(view, finished);

  if (!brief)
    return markup`${outcome}<section class="card">${headingHtml(run)}${reason}${next}${stepsHtml(events)}</section>`;
  return markup`${outcome}${reason}
<details class="work"><summary>How this was researched</summary>${stepsHtml(events)}</details>
${next}
<div class="sheet">${briefArticle(brief)}</div>
<dialog id="passage" aria-label="The cited passage"><div class="brief"></div>
<form method="dialog"><button autofocus>Close</button></form></dialog>`;
}

function nextHtml({ run, refusal }: RunView, finished: Finished): Content {
  const offers = offersFor(run, finished);
  if (!offers.includes("followup")) return offers.includes("salvage") && actionButton("salvage", OFFER_LABELS.salvage);
  return markup`<div class="line next"><form class="line" method="post">${nonceField()}<input type="hidden" name="action" value="followup">
<input name="question" value="${refusal?.question}" dir="auto" aria-label="Follow-up question" placeholder="Ask a follow-up question" required>
<button class="primary">${OFFER_LABELS.followup}</button></form>${offers.includes("deeper") && actionButton("deeper", OFFER_LABELS.deeper)}</div>`;
}

function headingHtml({ request }: Run): Markup {
  return markup`<header><p class="masthead"><strong>${kindOf(request).title}</strong> <span>Depth: ${request.depth}</span></p>
<h1 dir="${directionOf(request.question)}">${clip(request.question, 400)}</h1></header>`;
}

function stepsHtml(events: LoggedEvent[]): Markup {
  return markup`<ol id="steps">${events.map(stepHtml)}</ol>`;
}

function actionButton(action: string, label: string): Markup {
  return markup`<form method="post">${nonceField()}<button name="action" value="${action}">${label}</button></form>`;
}
