import type { Brief, Claim } from "../../src/research/schema/brief.ts";
import { ENGLISH_LABELS } from "../../src/research/schema/labels.ts";

const claim = (id: string, text: string, passageIds: string[], rest: Partial<Claim> = {}): Claim => ({
  id,
  text,
  passageIds,
  kind: "fact",
  cells: null,
  formula: null,
  verdict: "supported",
  problems: [],
  revisedFrom: null,
  ...rest,
});
const row = (id: string, cells: string[], passageIds: string[], rest: Partial<Claim> = {}) =>
  claim(id, cells.join("; "), passageIds, { cells, ...rest });
const source = (id: string, url: string, title: string, published: string | null) =>
  ({ id, url, title, published, retrievedAt: "2026-10-01T09:00:00Z", standing: "ordinary", copyOf: null }) as const;

/** A brief with one of everything that a renderer has to show. */
export function sampleBrief(changes: Partial<Brief> = {}): Brief {
  return {
    formatVersion: 1,
    runId: "0123456789abcdef",
    question: "How much did the Varnholm tidal barrage cost, and why did it overrun?",
    kind: "brief",
    depth: "standard",
    mode: "model",
    status: "needs_review",
    model: "gpt-5.4-mini",
    createdAt: "2026-10-01T09:00:00Z",
    language: "en",
    labels: ENGLISH_LABELS,
    notices: [ENGLISH_LABELS.review],
    sections: [
      { key: "summary", blocks: [{ type: "paragraph", claimIds: ["answer", "overrun"] }] },
      { key: "findings", blocks: [{ type: "list", claimIds: ["ground", "homes", "wrong"] }] },
      { key: "context", blocks: [{ type: "timeline", claimIds: ["began", "opened"] }] },
      {
        key: "analysis",
        blocks: [
          { type: "table", columns: ["Stage", "Cost", "Given by"], claimIds: ["first", "rule", "final"] },
          {
            type: "chart",
            title: "Budget and outcome",
            unit: "€ million",
            points: [
              { label: "First budget", value: 350, claimId: "first" },
              { label: "Final cost", value: 412, claimId: "final" },
            ],
          },
        ],
      },
      { key: "implications", blocks: [{ type: "paragraph", claimIds: ["risk"] }] },
      { key: "notes", blocks: [{ type: "list", claimIds: ["conflict", "gap"] }] },
    ],
    prospects: [],
    claims: [
      claim("answer", "The barrage cost €412 million to build.", ["P1"]),
      claim("overrun", "That is 18% more than its first budget of €350 million.", ["P1", "P3"], {
        kind: "calculation",
        formula: "(412 - 350) / 350 * 100",
      }),
      claim("ground", "The auditors blamed soft ground under the northern gate.", ["P3"]),
      claim("homes", "The operator expects its 14 turbines to supply about 96,000 homes.", ["P2"], {
        kind: "estimate",
      }),
      claim("wrong", "The loan runs for 40 years.", ["P3"], {
        verdict: "unsupported",
        problems: ['The figure "40 years" is not in the cited text.'],
      }),
      row("began", ["2020", "Work began."], ["P1"]),
      row("opened", ["9 March 2026", "The barrage opened."], ["P1"]),
      row("first", ["First budget", "€350 million"], ["P3"]),
      row("rule", ["-".repeat(5000), ":---:"], ["P3"]),
      row("final", ["Final cost", "€412 million", "The operator", "a surplus cell"], ["P1"]),
      claim("risk", "Ground surveys look like the main risk for similar schemes.", ["P3"], { kind: "inference" }),
      claim("conflict", "The operator gives €412 million, and the board's own memo €430 million.", ["P1", "P4"], {
        kind: "conflict",
      }),
      claim("gap", "No source gives the running costs.", [], { kind: "note" }),
    ],
    passages: [
      {
        id: "P1",
        sourceId: "S1",
        locator: null,
        text: "The Varnholm tidal barrage cost €412 million to build. Work began in 2020, and it opened on 9 March 2026.",
      },
      { id: "P2", sourceId: "S1", locator: null, text: "Its 14 turbines should supply about 96,000 homes." },
      {
        id: "P3",
        sourceId: "S2",
        locator: null,
        text: "The first budget was €350 million. The auditors blamed the overrun on soft ground under the northern gate. The loan runs for 30 years.",
      },
      {
        id: "P4",
        sourceId: "S3",
        locator: "page 2",
        text: "With claims still open, the total stands at €430 million.",
      },
    ],
    sources: [
      source("S1", "https://operator.example/wiki/Varnholm_(barrage)", "Varnholm tidal\nbarrage opens", "2026-03-12"),
      source("S2", "https://audit.example/reports/barrage", "Auditors review the barrage budget", "2026-05-02"),
      source("S3", "file:board-memo.pdf", "Board memo", null),
    ],
    judgments: [],
    usage: { modelCalls: 8, inputTokens: 20_000, outputTokens: 2500, costUsd: 0.026 },
    ...changes,
  };
}

/** The sample with its answer in other words. */
export function briefSaying(text: string, changes: Partial<Brief> = {}): Brief {
  const [answer, ...rest] = sampleBrief().claims;
  return sampleBrief({ claims: [{ ...answer, text }, ...rest], ...changes });
}
