import { randomUUID } from "node:crypto";
import { createWriteStream, existsSync } from "node:fs";
import { mkdir, rename, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { FootnoteError, messageOf } from "../support/errors.ts";

/** Where publishers put a model's weights, the smallest and fastest first. */
const WEIGHTS = [
  "onnx/model_quantized.onnx",
  "onnx/model_quint8_avx2.onnx",
  "model_quantized.onnx",
  "onnx/model.onnx",
  "model.onnx",
];
export const TOKENIZER = "tokenizer.json";
export const TOKENIZER_CONFIG = "tokenizer_config.json";
export const POOLING_CONFIG = "1_Pooling/config.json";
export const PROMPTS_CONFIG = "config_sentence_transformers.json";

/** The path of the weights, if the folder holds a whole model. */
export function weightsIn(folder: string): string | undefined {
  if (!existsSync(join(folder, TOKENIZER))) return undefined;
  return WEIGHTS.map((file) => join(folder, file)).find((path) => existsSync(path));
}

export interface Download {
  /** As on Hugging Face: "owner/name". */
  name: string;
  hubUrl: string;
  folder: string;
  signal: AbortSignal;
}

/** Fetches a model into `folder`. The weights come last, so a download that breaks off leaves no model that seems whole. */
export async function downloadModel(download: Download): Promise<void> {
  if (!(await fetchFile(download, TOKENIZER))) throw cannotDownload(download, "no public model has that name");
  for (const file of [TOKENIZER_CONFIG, POOLING_CONFIG, PROMPTS_CONFIG]) await fetchFile(download, file);
  for (const file of WEIGHTS) if (await fetchFile(download, file)) return;
  throw cannotDownload(download, "it has no ONNX weights");
}

/** False when the hub has no such file. It answers 401 for a model that does not exist, as for a private one. */
async function fetchFile(download: Download, file: string): Promise<boolean> {
  const { name, hubUrl, folder, signal } = download;
  const path = join(folder, file);
  // Another process may be fetching the same file.
  const partial = `${path}.${randomUUID()}.part`;
  try {
    const response = await fetch(`${hubUrl}/${name}/resolve/main/${file}`, { signal });
    if (!response.ok || !response.body) {
      await response.body?.cancel();
      if ([401, 403, 404].includes(response.status)) return false;
      throw new Error(`status ${response.status}`);
    }
    await mkdir(dirname(path), { recursive: true, mode: 0o700 });
    await pipeline(response.body as unknown as AsyncIterable<Uint8Array>, createWriteStream(partial), { signal });
    await rename(partial, path);
    return true;
  } catch (error) {
    await rm(partial, { force: true });
    signal.throwIfAborted();
    throw cannotDownload(download, messageOf((error as Error).cause ?? error));
  }
}

function cannotDownload({ name, hubUrl }: Download, cause: string): FootnoteError {
  const fix = "set FOOTNOTE_EMBEDDING_MODEL to another model, to a folder that holds one, or to none";
  return new FootnoteError(
    "unavailable",
    `${name} could not be downloaded from ${new URL(hubUrl).host} (${cause}): ${fix}.`,
  );
}
