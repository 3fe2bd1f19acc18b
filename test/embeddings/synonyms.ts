import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll } from "vitest";
import { openEmbeddingModel } from "../../src/embeddings/embedding-model.ts";
import { createLogger } from "../../src/support/log.ts";
import { saveModel } from "../stand-ins/embedding-model.ts";

/** The stand-in model for all the tests of one file, since starting its process takes longer than they do. */
export async function synonymModel() {
  const folder = saveModel(mkdtempSync(join(tmpdir(), "footnote-model-")));
  const model = openEmbeddingModel({ model: folder, hubUrl: "", dataDir: folder }, createLogger("silent", String));
  afterAll(async () => {
    await model.close();
    rmSync(folder, { recursive: true });
  });
  return { model, embedder: (await model.embedder())! };
}
