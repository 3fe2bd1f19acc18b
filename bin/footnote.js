#!/usr/bin/env node
import "../src/support/load-typescript.js";

const { main } = await import("../adapters/cli/main.ts");
await main(process.argv);
