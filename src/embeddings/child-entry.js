// A child process does not inherit its parent's loader, so this file is JavaScript.
import "../support/load-typescript.js";

await import("./child.ts");
