import { randomUUID } from "node:crypto";
import type { Context } from "hono";
import { markup, type Content, type Markup } from "../../../src/report/markup.ts";
import type { Access } from "../access.ts";

export interface Viewer {
  /** The way from this page to the home page. Every address is relative, so that a proxy may serve us under a path. */
  root: string;
  isMember: boolean;
  canSignOut: boolean;
}

export function viewerOf(c: Context, access: Access): Viewer {
  const isMember = access.isMember(c);
  const root = "../".repeat(c.req.path.split("/").length - 2) || "./";
  return { root, isMember, canSignOut: isMember && access.hasToken };
}

interface Page {
  title: string;
  body: Content;
  head?: Content;
  /** Whether members get a link to the form. */
  offersHome?: boolean;
}

export function frame({ root, isMember, canSignOut }: Viewer, page: Page): string {
  return markup`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${page.title}</title>
<link rel="icon" href="${root}assets/icon.svg">
<link rel="stylesheet" href="${root}assets/report.css">
<link rel="stylesheet" href="${root}assets/page.css">
<script type="module" src="${root}assets/page.js"></script>
${page.head}
</head>
<body>
<header class="top"><a class="wordmark" href="${root}">Footnote<sup aria-hidden="true">[1]</sup></a>
${page.offersHome && isMember && markup`<a class="button quiet" href="${root}">New question</a>`}
${canSignOut && markup`<form method="post" action="${root}sign-out"><button class="quiet">Sign out</button></form>`}
</header>
<main>${page.body}</main>
</body>
</html>
`.source;
}

export function problemPage(viewer: Viewer, message: string): string {
  const body = markup`<section class="card narrow"><h1>Not available</h1><p>${message}</p>
${viewer.isMember && markup`<p><a href="${viewer.root}">Ask a question</a></p>`}</section>`;
  return frame(viewer, { title: "Not available · Footnote", body });
}

export function problemHtml(message: string | undefined): Content {
  return message && markup`<p class="problem" role="alert">${message}</p>`;
}

export function nonceField(): Markup {
  return markup`<input type="hidden" name="nonce" value="${randomUUID()}">`;
}
