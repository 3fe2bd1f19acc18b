import { mkdtempSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { startModel, type ModelOptions } from "../stand-ins/model.ts";
import { startSearch } from "../stand-ins/search.ts";
import { startWeb, type WebOptions, type WebPage } from "../stand-ins/web.ts";

export const QUESTION = "How much did the Varnholm tidal barrage cost?";

/** A small fictional web. `QUESTION` finds the first two pages; the others take more searching. */
export const PAGES: WebPage[] = [
  {
    path: "/barrage",
    title: "Varnholm tidal barrage opens",
    published: "2026-03-12",
    text: [
      "The Varnholm tidal barrage cost €412 million to build. It opened on 9 March 2026 after six years of work.",
      "Its 14 turbines supply about 96,000 homes. The barrage is 2.3 km long and carries a road across the estuary.",
    ].join("\n"),
  },
  {
    path: "/budget",
    title: "Auditors review the barrage budget",
    published: "2026-05-02",
    text: [
      "The first budget for the Varnholm barrage was €350 million. The auditors blamed the overrun on soft ground under the northern gate.",
      "A regional bank lent 60% of the money. The loan runs for 30 years and is repaid from sales of power.",
    ].join("\n"),
  },
  {
    path: "/eels",
    title: "Eel counts in the Sorrel estuary",
    published: "2026-08-20",
    text: "Eel numbers in the Sorrel estuary fell by 8% over the summer. Biologists have asked for a second fish pass near the sluices.",
  },
  {
    path: "/dredging",
    title: "Dredging contract awarded",
    published: "2026-09-14",
    text: "Dredging at Kestrel harbour is priced at €3.1 million a year. Silt has built up faster than engineers had forecast.",
  },
];

export interface WorldOptions {
  pages?: WebPage[];
  model?: ModelOptions;
  web?: WebOptions;
}

/**
 * All that Footnote talks to apart from chat, on loopback. `env` points Footnote at it, with a fresh data folder and no
 * daily limits; `quotesEnv` is the same without a model.
 */
export async function startWorld(options: WorldOptions = {}) {
  const web = await startWeb(options.pages ?? PAGES, options.web);
  const [search, model] = await Promise.all([startSearch(web), startModel(options.model)]);
  const folder = mkdtempSync(join(tmpdir(), "footnote-test-"));
  const quotesEnv: Record<string, string> = {
    ...search.env.searxng,
    FOOTNOTE_DATA_DIR: join(folder, "data"),
    FOOTNOTE_CACHE_HOURS: "0",
    FOOTNOTE_EMBEDDING_MODEL: "none",
    FOOTNOTE_DAILY_RUNS_PER_USER: "0",
    FOOTNOTE_DAILY_RUNS_PER_WORKSPACE: "0",
    FOOTNOTE_DAILY_USD_PER_WORKSPACE: "0",
    PORT: "0",
    LOG_LEVEL: process.env.LOG_LEVEL ?? "silent",
  };
  return {
    web,
    search,
    model,
    folder,
    quotesEnv,
    env: { ...quotesEnv, ...model.env } as Record<string, string>,
    async close() {
      await Promise.all([web.close(), search.close()]);
      // A killed bot's browser writes to its profile as it exits. Unlike `rmSync`, this lists the folder again on a retry.
      await rm(folder, { recursive: true, force: true, maxRetries: 10 });
      // Last, because it rejects when the model's calls and its scripts did not match.
      await model.close();
    },
  };
}

export type World = Awaited<ReturnType<typeof startWorld>>;
