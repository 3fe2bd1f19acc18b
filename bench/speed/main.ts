import { measureOverhead } from "./overhead.ts";
import { measureRungs } from "./rungs.ts";

const [only] = process.argv.slice(2);
if (only !== "overhead") await measureRungs();
if (only !== "rungs") await measureOverhead();
