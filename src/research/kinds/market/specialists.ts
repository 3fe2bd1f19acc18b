import type { Specialist } from "../../agents/specialist.ts";
import type { SectionKey } from "../../schema/brief.ts";

export interface MarketSpecialist extends Specialist {
  key: SectionKey;
  /** What its section is for. */
  instructions: string;
  /** Whether it needs a searcher at `standard` too, because it can look companies up only once pages have named them. */
  followsNames: boolean;
}

export const SPECIALISTS: readonly MarketSpecialist[] = [
  {
    key: "structure",
    title: "Market structure",
    objective: "The market's size, growth, segments, buyers and concentration.",
    guidance: "Statistics offices, trade bodies and filings before the sellers of market reports.",
    searchWords: "market size growth",
    limits: { searches: 2, pages: 4 },
    followsNames: false,
    instructions: "size, growth, segments, buyers and concentration, each figure with its year and its region.",
  },
  {
    key: "competitors",
    title: "Competitors",
    objective: "The leading companies, what each sells and to whom, and its revenue, share or funding.",
    guidance: "Annual reports, the companies' own pages and the business press before sponsored rankings.",
    searchWords: "leading companies market share",
    limits: { searches: 2, pages: 5 },
    followsNames: true,
    instructions:
      'first a "table" that compares up to 8 companies, with columns for the company, its offer, its customers and its scale; then how they differ.',
  },
  {
    key: "pricing",
    title: "Public pricing",
    objective: "The prices and plans that sellers publish, with currency, unit and billing period.",
    guidance: "The sellers' own price pages and public tenders before review sites.",
    searchWords: "pricing plans",
    limits: { searches: 2, pages: 4 },
    followsNames: true,
    instructions:
      "published prices, one seller to a sentence, with currency, unit and billing period. Never infer a price.",
  },
  {
    key: "regulation",
    title: "Regulation",
    objective: "The laws, licences and regulators that bind sellers, and the changes that are pending.",
    guidance: "Regulators, legislatures and official journals before law firms' commentary.",
    searchWords: "regulation law licence",
    limits: { searches: 2, pages: 3 },
    followsNames: false,
    instructions: "the rules in force and who enforces them; then, apart from those, what is only proposed.",
  },
];
