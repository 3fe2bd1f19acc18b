import { createHash } from "node:crypto";
import { createReadStream, existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { pipeline } from "node:stream/promises";
import { lazy } from "../support/async.ts";
import { messageOf } from "../support/errors.ts";
import type { Logger } from "../support/log.ts";
import { clip } from "../support/text.ts";
import { createEmbedder, type Embedder, type EmbedderProcess } from "./embedder.ts";
import { downloadModel, TOKENIZER, weightsIn } from "./model-files.ts";

/** The embedding model that the settings name, which may be missing. Whatever uses it also works by words alone. */
export interface EmbeddingModel {
  /** Null while the model is not on this machine or cannot be used. It never downloads, and never rejects. */
  embedder(): Promise<Embedder | null>;
  /** Why there is no embedder, with the fix, or null when there is one. */
  notice(): string | null;
  /** Whether `download` has anything to do. */
  needsDownload(): boolean;
  /** Resolves when the model is here, or `notice` says why it is not. */
  download(): Promise<void>;
  /** For a process that stays up: downloads without anyone waiting, and logs how that ended. */
  downloadInBackground(): void;
  close(): Promise<void>;
}

export interface EmbeddingConfig {
  /** A name on Hugging Face, a folder, or "none". */
  model: string;
  hubUrl: string;
  dataDir: string;
}

const HUB_NAME = /^\w[\w.-]*\/\w[\w.-]*$/;

export function openEmbeddingModel({ model, hubUrl, dataDir }: EmbeddingConfig, log: Logger): EmbeddingModel {
  const onHub = HUB_NAME.test(model) && !existsSync(model);
  const folder = onHub ? join(dataDir, "models", model) : resolve(model);
  const closing = new AbortController();
  let unusable = model === "none" ? "FOOTNOTE_EMBEDDING_MODEL is none." : null;
  let downloadFailure: string | null = null;
  let downloading: Promise<void> | undefined;
  let running: EmbedderProcess | undefined;

  function absence(): string | null {
    if (unusable || weightsIn(folder)) return unusable;
    if (downloading) return `${model} is being downloaded, and will be used as soon as it is here.`;
    if (onHub)
      return (
        downloadFailure ?? `${model} is not on this machine yet: the bot and \`footnote index FOLDER\` download it.`
      );
    return `${folder} holds no ${TOKENIZER} with ONNX weights: correct FOOTNOTE_EMBEDDING_MODEL.`;
  }

  function notice(): string | null {
    const reason = absence();
    return reason && `Passages are ranked by words alone, not by meaning. ${reason}`;
  }

  function onUnusable(cause: string): void {
    if (unusable) return;
    const fix = onHub ? `delete ${folder} to download it again` : "correct FOOTNOTE_EMBEDDING_MODEL";
    unusable = `${model} cannot be run (${clip(cause, 200)}): ${fix}.`;
    log.warn(notice());
  }

  const open = lazy(async () => {
    const weights = weightsIn(folder) ?? folder;
    running = createEmbedder({ id: await fingerprint(weights), folder, weights, onUnusable });
    if (closing.signal.aborted) running.close();
    return running;
  });

  const needsDownload = (): boolean => onHub && !weightsIn(folder);

  async function download(): Promise<void> {
    if (!needsDownload()) return;
    downloading ??= downloadModel({ name: model, hubUrl, folder, signal: closing.signal })
      .catch((error: unknown) => void (downloadFailure = closing.signal.aborted ? null : messageOf(error)))
      .finally(() => (downloading = undefined));
    await downloading;
  }

  return {
    notice,
    needsDownload,
    download,

    async embedder() {
      if (absence()) return null;
      return open().catch((error: unknown) => {
        onUnusable(messageOf(error));
        return null;
      });
    },

    downloadInBackground() {
      if (!needsDownload()) return;
      void download().finally(() => {
        if (downloadFailure) log.warn(notice());
        else if (!closing.signal.aborted) log.info({ model }, "the embedding model is downloaded");
      });
    },

    async close() {
      closing.abort();
      running?.close();
      await downloading;
    },
  };
}

/** By content, so that the vectors still count when the model is moved, and no longer when it is replaced. */
async function fingerprint(weights: string): Promise<string> {
  const hash = createHash("sha256");
  await pipeline(createReadStream(weights), hash);
  return hash.digest("hex").slice(0, 12);
}
