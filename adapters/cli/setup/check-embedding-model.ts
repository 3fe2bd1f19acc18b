import { embeddingConfigOf } from "../../../src/app/configs.ts";
import type { Settings } from "../../../src/app/settings.ts";
import { openEmbeddingModel } from "../../../src/embeddings/embedding-model.ts";
import { fault, fine, note, SILENT_LOG, type Finding } from "./findings.ts";

/** Runs the model if it is on this machine. It downloads nothing. */
export async function checkEmbeddingModel(settings: Settings): Promise<Finding[]> {
  const config = embeddingConfigOf(settings);
  const model = openEmbeddingModel(config, SILENT_LOG);
  try {
    const embedder = await model.embedder();
    const failed = await embedder?.query("tidal power").then(
      () => false,
      () => true,
    );
    const notice = model.notice();
    if (notice) return [config.model === "none" || model.needsDownload() ? note(notice) : fault(notice)];
    if (failed) return [fault(`The process that runs ${config.model} ended: it may need more memory than is free.`)];
    return [fine(`${config.model} ranks passages by meaning.`)];
  } finally {
    await model.close();
  }
}
