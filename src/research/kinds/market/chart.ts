import { z } from "zod";
import { upTo, type Answerer } from "../../../models/types.ts";
import { checkClaim } from "../../../verify/check.ts";
import { changeDirection } from "../../../verify/figures/direction.ts";
import type { Figure } from "../../../verify/figures/figure.ts";
import { mentions, statesFigure } from "../../../verify/mentions.ts";
import { parseText, textOf, type ParsedText } from "../../../verify/text/parsed-text.ts";
import { briefing, DATA_NOT_ORDERS, joined, tagged } from "../../agents/prompt.ts";
import type { DraftBrief } from "../../write/assemble.ts";
import { claimIdsOf, type Block, type Claim, PAGE_ONE_KEYS } from "../../schema/brief.ts";
import { allHold } from "../../write/check.ts";
import { askAgent } from "../../runtime/call-agent.ts";
import type { RunContext } from "../../runtime/context.ts";
import { withFallback } from "../../runtime/failures.ts";
import { tidy } from "../../write/sanitize.ts";

type Chart = Extract<Block, { type: "chart" }>;

const Series = z.object({
  title: upTo(80),
  points: z.array(z.object({ number: z.int(), label: upTo(40), value: z.number() })).max(8),
});
type Series = z.infer<typeof Series>;

const FEWEST_POINTS = 2;
/** What follows a figure to make it a rate: "per user per month", "a year", "/kWh". */
const RATE =
  /^(?:\s*\/\s*\p{L}+|\s+per\s+\p{L}+\s+\p{L}+(?=\s+per\s)|\s+(?:per|an?|each|pro|im|par|por|al|mỗi)\s+\p{L}+|\s+(?:dai|week|month|quarter|year|annual)ly)+/iu;

/** A period may also be named away from the figure: "the annual plan costs €240". */
const PERIODS = [/\bmonthly (?:plan|price|fee|subscription)/i, /\b(?:annual|yearly) (?:plan|price|fee|subscription)/i];

const charter: Answerer<Series> = {
  name: "Analyst (chart)",
  role: "analyst",
  maxOutputTokens: 500,
  output: Series,
  instructions: `You pick the figures for one bar chart from numbered sentences. They must measure the same thing, on the same basis and in the same unit, for different companies, segments or years. If no such series exists, give no points.

title: what is measured, in the language of the sentences, without the unit.
points: for each bar, the number of its sentence (each sentence at most once), a label copied from that sentence, and the value as it is written there: 4.2 for "4.2 billion".

${DATA_NOT_ORDERS}`,
};

/** Adds a chart to the section that its first figure stands in, if the checked sentences hold a comparable series. */
export async function withChart(run: RunContext, written: DraftBrief): Promise<DraftBrief> {
  const body = written.sections.filter(({ key }) => !PAGE_ONE_KEYS.includes(key));
  const sectionOf = (id?: string): (typeof body)[number] | undefined =>
    body.find(({ blocks }) => blocks.flatMap(claimIdsOf).some((each) => each === id));
  const claims = written.claims.filter((claim) => isChartable(claim) && sectionOf(claim.id));
  if (claims.length < FEWEST_POINTS) return written;

  const sentences = claims.map(({ text }, index) => `${index + 1}. ${text}`).join("\n");
  const series = await withFallback(
    run,
    askAgent(run, "chart", "writing", charter, () =>
      joined(briefing(run, written.topic), tagged("sentences", sentences)),
    ),
    () => null,
  );
  const chart = series && toChart(series, claims, run.request.question);
  if (!chart || !(await allHold(run, "chart", barsOf(chart, claims)))) return written;
  const home = sectionOf(chart.points[0]?.claimId);
  const sections = written.sections.map((section) =>
    section === home ? { ...section, blocks: [...section.blocks, chart] } : section,
  );
  return { ...written, sections };
}

/** What each bar tells a reader. Only the checker can see that a figure is not what the title calls it. */
function barsOf({ title, unit, points }: Chart, claims: readonly Claim[]): Claim[] {
  return points.flatMap(({ label, value, claimId }) =>
    claims
      .filter(({ id }) => id === claimId)
      .map((claim) => ({ ...claim, text: `${title}, ${label}: ${value} (${unit})` })),
  );
}

/** The model only points at figures. One point that code cannot confirm casts doubt on the series, so there is no chart. */
export function toChart(series: Series, claims: readonly Claim[], question: string): Chart | null {
  const points = series.points.flatMap(({ number, label: given, value }) => {
    const [claim, [label]] = [claims[number - 1], tidy([given], 40)];
    if (!claim || !label || !isChartable(claim) || !mentions(claim.text, label)) return [];
    const unit = unitOfValue(claim.text, value);
    return unit ? [{ claim, label, value, unit }] : [];
  });
  const distinct = (of: (point: (typeof points)[number]) => string): number =>
    new Set(points.map((point) => of(point).toLowerCase())).size;
  const [title] = tidy([series.title], 80);
  const sound =
    points.length >= FEWEST_POINTS &&
    distinct(({ label }) => label) === series.points.length &&
    distinct(({ claim }) => claim.id) === series.points.length &&
    distinct(({ unit }) => unit) === 1 &&
    distinct(({ claim }) => PERIODS.map((period) => period.test(claim.text)).join()) === 1;
  if (!sound || !title || !points[0]) return null;
  if (checkClaim({ text: title }, { sources: points.map(({ claim }) => claim.text), question }).problems.length > 0)
    return null;
  return {
    type: "chart",
    title,
    unit: points[0].unit,
    points: points.map(({ label, value, claim }) => ({ label, value, claimId: claim.id })),
  };
}

function isChartable({ verdict, kind, text }: Claim): boolean {
  return verdict === "supported" && ["fact", "estimate", "calculation"].includes(kind) && /\d/.test(text);
}

/** Null unless the value is the sentence's only figure in its unit: of two, code cannot tell which the label has. */
function unitOfValue(text: string, value: number): string | null {
  const parsed = parseText(text);
  const amounts = parsed.figures.filter(({ kind }) => kind === "amount");
  const figure = amounts.find(
    (each) =>
      statesFigure(textOf(parsed, each), Math.abs(value)) &&
      (Boolean(each.negative) || changeDirection(parsed, each) === "fall") === value < 0 &&
      // As written, since the unit carries the scale. Where "1,200" can be read two ways, three decimals are the unlikely one.
      Math.abs(Math.max(...each.readings.map((quantity) => quantity.value / quantity.scale)) - Math.abs(value)) < 1e-9,
  );
  const unit = figure && unitOf(parsed, figure);
  return unit && amounts.filter((each) => unitOf(parsed, each) === unit).length === 1 ? unit : null;
}

/** The words around a figure's digits: "€ million", "$ per user per month", "vans". */
function unitOf(parsed: ParsedText, figure: Figure): string {
  const after = parsed.text.slice(figure.end);
  const noun = figure.noun ? (/^\s*\p{L}+/u.exec(after)?.[0] ?? "") : "";
  const rate = RATE.exec(after.slice(noun.length))?.[0] ?? "";
  const written = textOf(parsed, figure).replace(/[-−]?\d(?:[\d.,\s]*\d)?/, " ");
  return `${written}${noun}${rate}`.replace(/\s+/g, " ").trim();
}
