// Records a release's public contract: npx tsx test/upgrade/record-contract.ts CHECKOUT
import { writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { observeContract } from "./contract/observe.ts";
import { FIXTURES, releaseOf } from "./fixture.ts";

const [checkout] = process.argv.slice(2);
if (!checkout) throw new Error("Name a checkout of the release with its node_modules.");
const facts = await observeContract(resolve(checkout));
writeFileSync(new URL(`${releaseOf(checkout)}.contract.txt`, FIXTURES), `${facts.join("\n")}\n`);
console.log(`Recorded ${facts.length} facts`);
