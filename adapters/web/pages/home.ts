import { directionOf } from "../../../src/report/locale.ts";
import { markup, type Content, type Markup } from "../../../src/report/markup.ts";
import { MAX_FILES } from "../../../src/research/schema/request.ts";
import type { Run } from "../../../src/runs/types.ts";
import { MAX_FILE_BYTES } from "../../../src/sources/readers/limits.ts";
import { clip } from "../../../src/support/text.ts";
import { frame, nonceField, problemHtml, type Viewer } from "./frame.ts";
import { statusHtml } from "./progress.ts";
import { KIND_FLAGS, kindOf, MAX_COUNT } from "../../../src/research/kinds/index.ts";

/** What was typed into the form, and why it was turned down. */
export interface Draft {
  question: string;
  depth: string;
  kind: string;
  count: string;
  problem?: string;
  hadFiles?: boolean;
}

interface HomeView {
  hasModel: boolean;
  earlier: Run[];
  search: string;
  draft?: Draft;
}

const BLANK: Draft = { question: "", depth: "standard", kind: "brief", count: "10" };
const DEPTH_CHOICES = {
  quick: ["Quick", "A one-page answer"],
  standard: ["Standard", "Searches until it has enough"],
  deep: ["Deep", "Also looks for the case against"],
} as const;
const KIND_CHOICES = {
  brief: ["Brief", "An answer with its evidence"],
  ...Object.fromEntries(KIND_FLAGS.map(({ kind, label, hint }) => [kind, [label, hint]])),
};

export function homePage(viewer: Viewer, { hasModel, earlier, search, draft = BLANK }: HomeView): string {
  const body = markup`<div class="lead"><h1><label for="question">What do you need to know?</label></h1>
<p>Footnote searches, reads, and ties every sentence of its brief to the passage it came from.</p></div>
${askForm(draft, hasModel)}
${(earlier.length > 0 || search) && earlierHtml(earlier, search)}`;
  return frame(viewer, { title: "Footnote", body });
}

export function signInPage(viewer: Viewer, problem?: string): string {
  const body = markup`<form class="card narrow" method="post" action="sign-in">
<h1>Sign in</h1>
<p>Asking needs this server's token, which its host set as <code>FOOTNOTE_WEB_TOKEN</code>.</p>
${problemHtml(problem)}
<div class="line"><input type="password" name="token" aria-label="Token" placeholder="Token" autocomplete="current-password" required autofocus>
<button class="primary">Sign in</button></div>
</form>`;
  return frame(viewer, { title: "Sign in · Footnote", body });
}

function askForm(draft: Draft, hasModel: boolean): Markup {
  const kinds = markup`${choices("Report", "kind", KIND_CHOICES, draft.kind)}
<label class="count"><span>How many companies <small>1 to ${MAX_COUNT}</small></span> <input type="number" name="count" value="${draft.count}"></label>`;
  return markup`<form class="card ask" method="post" action="./" enctype="multipart/form-data">
${nonceField()}
${problemHtml(draft.problem)}
<textarea id="question" name="question" rows="3" dir="auto" placeholder="How do heat pumps perform below freezing?" required autofocus>
${draft.question}</textarea>
${choices("Depth", "depth", DEPTH_CHOICES, draft.depth)}
${hasModel ? kinds : markup`<p class="notice">No model is set, so a brief quotes its sources. <code>footnote init</code> adds one.</p>`}
<div class="send"><label class="files"><span>${draft.hadFiles ? "Choose your files again" : "Your own files"} <small>up to ${MAX_FILES}: PDF, Word, Excel, PowerPoint, email, CSV or text</small></span>
<input type="file" name="files" multiple data-max-files="${MAX_FILES}" data-max-bytes="${MAX_FILE_BYTES}"></label>
<button class="primary">Research</button></div>
</form>`;
}

function choices(legend: string, name: string, options: Record<string, readonly string[]>, chosen: string): Markup {
  const radios = Object.entries(options).map(
    ([value, [label, hint]]) =>
      markup`<label><input type="radio" name="${name}" value="${value}"${value === chosen && " checked"}><strong>${label}</strong> <small>${hint}</small></label>`,
  );
  return markup`<fieldset><legend>${legend}</legend><div class="choices">${radios}</div></fieldset>`;
}

function earlierHtml(earlier: Run[], search: string): Content {
  const rows = earlier.map(({ token, request, status, createdAt }) => {
    const at = new Date(createdAt).toISOString();
    return markup`<li><a href="r/${token}" dir="${directionOf(request.question)}">${clip(request.question, 200)}</a>
<p>${statusHtml(status)} ${kindOf(request).title} · ${request.depth} · <time class="local" datetime="${at}">${at.slice(0, 10)}</time></p></li>`;
  });
  return markup`<section class="earlier" id="earlier"><div class="heading"><h2>Earlier runs</h2>
<form action="./#earlier" role="search"><input type="search" name="search" value="${search}" aria-label="Search earlier runs" placeholder="Search"></form></div>
${rows.length > 0 ? markup`<ol>${rows}</ol>` : markup`<p>No earlier question has those words.</p>`}</section>`;
}
