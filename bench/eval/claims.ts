import { join } from "node:path";
import { z } from "zod";
import { checkClaim } from "../../src/verify/check.ts";
import { seeded } from "../random.ts";
import { readJsonLines } from "./data.ts";
import { halfOf, HALVES } from "./halves.ts";
import { evaluateMisplacedFigures } from "./misplaced-figures.ts";
import { rate, type Row } from "./rows.ts";
import { SEEDED_ERRORS } from "./seeded-errors.ts";

const LabelledClaim = z.object({
  claim: z.string(),
  sources: z.array(z.string()),
  question: z.string().optional(),
  formulas: z.array(z.string()).optional(),
  /** A `borderline` claim goes a little beyond its sources: code should leave it to the checker. */
  label: z.enum(["supported", "unsupported", "borderline"]),
  origin: z.string().default(""),
  /** Claims that share a source have the same one. */
  doc: z.string().optional(),
});
type LabelledClaim = z.infer<typeof LabelledClaim>;
type Checked = LabelledClaim & { flagged: boolean; doubted: boolean };

const SEED = 1;
/** With one error of each kind for a sentence, the rate moves by a point from seed to seed. */
const DRAWS = 4;

/** The checks in code against labelled claims, and against errors planted in the supported ones and in tables. */
export async function evaluateClaims(dataDir: string): Promise<Row[]> {
  const claims = await readJsonLines(join(dataDir, "claims.jsonl"), LabelledClaim);
  // ExpertQA's judges accepted figures that the stored passages lack, so it is not part of the core set.
  const core = claims.filter(({ origin }) => origin !== "expertqa").map(check);
  return [
    ...labelRows("Core claims with a digit", core.filter(hasDigit)),
    ...labelRows("All core claims", core),
    ...HALVES.flatMap((half) =>
      halfRows(
        half,
        core.filter(({ doc }) => doc !== undefined && halfOf(doc) === half),
      ),
    ),
    // A sentence that is flagged as it stands would count as caught whatever was planted in it.
    ...seededRows(core.filter(({ label, flagged }) => label === "supported" && !flagged)),
    ...(await evaluateMisplacedFigures(dataDir)),
  ];
}

function check(labelled: LabelledClaim): Checked {
  const { claim, formulas, sources, question } = labelled;
  const { problems, doubts } = checkClaim({ text: claim, formulas }, { sources, question });
  return { ...labelled, flagged: problems.length > 0, doubted: doubts.length > 0 };
}

function hasDigit({ claim }: Checked): boolean {
  return /\d/.test(claim);
}

function withLabel(wanted: Checked["label"], claims: Checked[]): Checked[] {
  return claims.filter(({ label }) => label === wanted);
}

function isFlagged({ flagged }: Checked): boolean {
  return flagged;
}

function isFlaggedOrDoubted({ flagged, doubted }: Checked): boolean {
  return flagged || doubted;
}

function labelRows(name: string, claims: Checked[]): Row[] {
  return [
    ...rate(`${name}: recall`, withLabel("unsupported", claims), isFlagged),
    ...rate(`${name}: false alarms`, withLabel("supported", claims), isFlagged),
    ...rate(`${name}: borderline ones rejected`, withLabel("borderline", claims), isFlagged),
  ];
}

function halfRows(half: string, claims: Checked[]): Row[] {
  const name = `With a digit, ${half}`;
  const digits = claims.filter(hasDigit);
  // RAGTruth's sentences were written by models, and WiCE's by Wikipedia's editors.
  const byModels = claims.filter(({ origin }) => origin.startsWith("ragtruth"));
  return [
    ...labelRows(name, digits),
    ...rate(`${name}: unsupported, flagged or doubted`, withLabel("unsupported", digits), isFlaggedOrDoubted),
    ...rate(`${name}: supported, flagged or doubted`, withLabel("supported", digits), isFlaggedOrDoubted),
    ...rate(`Sound sentences of models rejected, ${half}`, withLabel("supported", byModels), isFlagged),
  ];
}

function seededRows(claims: Checked[]): Row[] {
  const random = seeded(SEED);
  const kinds = Object.entries(SEEDED_ERRORS).map(([kind, plant]) => ({
    kind,
    planted: claims.flatMap((sound) =>
      Array.from({ length: DRAWS }, () => plant(sound.claim, random)).flatMap((claim) =>
        claim === undefined ? [] : [check({ ...sound, claim })],
      ),
    ),
  }));
  const all = kinds.flatMap(({ planted }) => planted);
  return [
    ...rate("Seeded errors caught", all, isFlagged),
    ...kinds.flatMap(({ kind, planted }) => rate(`Seeded errors caught: ${kind}`, planted, isFlagged)),
    ...rate("Seeded errors caught or doubted", all, isFlaggedOrDoubted),
  ];
}
