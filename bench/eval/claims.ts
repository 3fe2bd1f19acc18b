import { join } from "node:path";
import { z } from "zod";
import { checkClaim } from "../../src/verify/check.ts";
import { seeded } from "../random.ts";
import { readJsonLines } from "./data.ts";
import { rate, type Row } from "./rows.ts";
import { SEEDED_ERRORS } from "./seeded-errors.ts";

const LabelledClaim = z.object({
  claim: z.string(),
  sources: z.array(z.string()),
  label: z.enum(["supported", "unsupported"]),
  origin: z.string(),
});
type Checked = z.infer<typeof LabelledClaim> & { flagged: boolean };

const SEED = 1;
/** With one error of each kind for a sentence, the rate moves by a point from seed to seed. */
const DRAWS = 4;

/** The checks in code against labelled claims, and against errors planted in the supported ones. */
export async function evaluateClaims(dataDir: string): Promise<Row[]> {
  const claims = await readJsonLines(join(dataDir, "claims.jsonl"), LabelledClaim);
  // ExpertQA's judges accepted figures that the stored passages lack, so it is not part of the core set.
  const core = claims
    .filter(({ origin }) => origin !== "expertqa")
    .map((labelled) => ({ ...labelled, flagged: isFlagged(labelled.claim, labelled.sources) }));
  return [
    ...labelRows(
      "Core claims with a digit",
      core.filter(({ claim }) => /\d/.test(claim)),
    ),
    ...labelRows("All core claims", core),
    // A sentence that is flagged as it stands would count as caught whatever was planted in it.
    ...seededRows(core.filter(({ label, flagged }) => label === "supported" && !flagged)),
  ];
}

function isFlagged(text: string, sources: string[]): boolean {
  return checkClaim({ text }, { sources }).length > 0;
}

function labelRows(name: string, claims: Checked[]): Row[] {
  const flaggedAmong = (measure: string, wanted: Checked["label"]): Row[] =>
    rate(
      `${name}: ${measure}`,
      claims.filter(({ label }) => label === wanted),
      ({ flagged }) => flagged,
    );
  return [...flaggedAmong("recall", "unsupported"), ...flaggedAmong("false alarms", "supported")];
}

function seededRows(claims: Checked[]): Row[] {
  const random = seeded(SEED);
  const kinds = Object.entries(SEEDED_ERRORS).map(([kind, plant]) => ({
    kind,
    caught: claims.flatMap(({ claim, sources }) =>
      Array.from({ length: DRAWS }, () => plant(claim, random)).flatMap((wrong) =>
        wrong === undefined ? [] : [isFlagged(wrong, sources)],
      ),
    ),
  }));
  return [
    ...rate(
      "Seeded errors caught",
      kinds.flatMap(({ caught }) => caught),
      Boolean,
    ),
    ...kinds.flatMap(({ kind, caught }) => rate(`Seeded errors caught: ${kind}`, caught, Boolean)),
  ];
}
