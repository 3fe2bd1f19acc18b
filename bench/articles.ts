import type { WebPage } from "../test/stand-ins/web.ts";
import { seeded } from "./random.ts";

/** About the median of the evaluation's saved pages, scripts and menus included. */
export const PAGE_BYTES = 120_000;

const words = (text: string): string[] => text.split(", ");
const WHO = words(
  "auditors, engineers, lenders, regulators, planners, insurers, biologists, contractors, councillors, surveyors",
);
const DID = words("reported, confirmed, concluded, recorded, warned, calculated, found, noted");
const WHAT = words(
  "turbine upkeep, gate repairs, silt removal, grid connection, road surfacing, fish passes, loan interest, staff training, flood walls, cable laying",
);
const WHY = words(
  "after a wet winter, once the survey was complete, despite earlier objections, under the revised contract, before the spring tides, as steel prices rose",
);

/** Made-up articles of about 1,300 words on one subject, no two alike. Each sentence has a figure to check. */
export function articles(count: number, paragraphs = 14): WebPage[] {
  const random = seeded(1);
  const pick = (choices: string[]): string => choices[Math.floor(random() * choices.length)];
  const sentence = (): string =>
    `The ${pick(WHO)} ${pick(DID)} that ${pick(WHAT)} at the barrage cost €${Math.ceil(random() * 900) / 10} million in ${2019 + Math.floor(random() * 7)} ${pick(WHY)}, according to the ${pick(WHO)}.`;
  const paragraph = (): string => Array.from({ length: 4 }, sentence).join(" ");
  return Array.from({ length: count }, (_, index) => ({
    path: `/article-${index}`,
    title: `Varnholm tidal barrage: ${pick(WHAT)}`,
    published: "2026-05-02",
    text: Array.from({ length: paragraphs }, paragraph).join("\n"),
  }));
}

/** Gives each search the next eight pages, round and round. */
export function rotatingHits(pages: readonly WebPage[]): () => string[] {
  let next = 0;
  return () => Array.from({ length: 8 }, () => pages[(next += 1) % pages.length].path);
}
