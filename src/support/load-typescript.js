import { register } from "tsx/esm/api";

// The host's own tsconfig.json, in whatever folder the command is run from, must not change how Footnote compiles.
register({ tsconfig: false });
// tsx turns source maps on for every library too, which is a third of the time that start-up takes.
process.setSourceMapsEnabled(process.env.LOG_LEVEL === "debug");
