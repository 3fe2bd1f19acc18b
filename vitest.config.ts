import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    // These download a model: `npm run test:embeddings`.
    exclude: ["test/real-model/**"],
    // Generous, because these only catch a hang: no test asserts on speed.
    testTimeout: 60_000,
    hookTimeout: 60_000,
    // Most suites wait on loopback servers, so more workers than cores finish sooner.
    maxWorkers: 3,
    // Loading the SDKs anew for each file would take a fifth of the time.
    isolate: false,
  },
});
