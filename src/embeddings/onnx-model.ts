import { existsSync, readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { basename, join } from "node:path";
import { Tokenizer } from "@huggingface/tokenizers";
import { InferenceSession, Tensor } from "onnxruntime-node";
import { z } from "zod";
import { POOLING_CONFIG, PROMPTS_CONFIG, TOKENIZER, TOKENIZER_CONFIG } from "./model-files.ts";
import { normalized } from "./vectors.ts";

export type TextKind = "query" | "passage";

export interface OnnxModel {
  /** A unit vector. */
  embed(text: string, kind: TextKind): Promise<Float32Array>;
  baseline: number;
}

/** Holds a passage of prose with its headings. Time grows faster than length, and the rest of a long row adds little. */
const MAX_TOKENS = 160;
const MAX_CHARS = 2000;
/** Half of the cores are left to the bot, and more than four threads gain nothing on a model this small. */
const THREADS = Math.max(1, Math.min(4, Math.floor(availableParallelism() / 2)));

/** No question here has anything to do with a statement, so their mean cosine is the model's zero. */
const UNRELATED = {
  query: ["how deep should tulip bulbs be planted?", "who composed that opera?", "why does my printer jam?"],
  passage: [
    "Glaciers carve wide valleys as they move, and leave ridges of gravel where they melt.",
    "The goalkeeper saved two penalties, and the visitors went through to the final.",
    "Simmer the lentils for twenty minutes, then stir in the garlic and a little lemon juice.",
  ],
};

const AnyConfig = z.record(z.string(), z.unknown());
const Pooling = z.object({ pooling_mode_cls_token: z.boolean().default(false) });
const Prompts = z.object({ prompts: z.record(z.string(), z.string()).default({}) });

/** Loads a sentence embedding model and runs it on the calling thread. The product does that in a child process. */
export async function loadOnnxModel(folder: string, weights: string): Promise<OnnxModel> {
  const config = <T>(file: string, schema: z.ZodType<T>): T =>
    schema.parse(existsSync(join(folder, file)) ? JSON.parse(readFileSync(join(folder, file), "utf8")) : {});
  const tokenizer = new Tokenizer(config(TOKENIZER, AnyConfig), config(TOKENIZER_CONFIG, AnyConfig));
  const firstTokenOnly = config(POOLING_CONFIG, Pooling).pooling_mode_cls_token;
  const prefixes = prefixesOf(folder, config(PROMPTS_CONFIG, Prompts).prompts);
  const session = await InferenceSession.create(weights, { intraOpNumThreads: THREADS, logSeverityLevel: 3 });

  // One text at a time: a quantized model scales a batch as a whole, so a vector would depend on its neighbours.
  async function embed(text: string, kind: TextKind): Promise<Float32Array> {
    const all: number[] = tokenizer.encode(prefixes[kind] + text.slice(0, MAX_CHARS)).ids;
    const ids = all.length > MAX_TOKENS ? [...all.slice(0, MAX_TOKENS - 1), ...all.slice(-1)] : all;
    const inputs = session.inputNames.map((name) => {
      const values = name === "input_ids" ? ids : ids.map(() => (name === "attention_mask" ? 1 : 0));
      return [name, new Tensor("int64", BigInt64Array.from(values, BigInt), [1, ids.length])] as const;
    });
    const output = (await session.run(Object.fromEntries(inputs)))[session.outputNames[0] ?? ""];
    if (!(output?.data instanceof Float32Array)) throw new Error("its output is not a vector for each token");
    const dimensions = output.dims.at(-1) ?? 0;
    const tokens = firstTokenOnly ? output.data.subarray(0, dimensions) : output.data;
    const sum = new Float32Array(dimensions);
    tokens.forEach((value, at) => (sum[at % dimensions] = (sum[at % dimensions] ?? 0) + value));
    return normalized(sum);
  }

  const embedUnrelated = (kind: TextKind): Promise<Float32Array[]> =>
    Promise.all(UNRELATED[kind].map((text) => embed(text, kind)));
  const [queries, passages] = [await embedUnrelated("query"), await embedUnrelated("passage")];
  const cosines = queries.flatMap((query) =>
    passages.map((passage) => query.reduce((sum, value, at) => sum + value * (passage[at] ?? 0), 0)),
  );
  return { embed, baseline: cosines.reduce((sum, cosine) => sum + cosine) / cosines.length };
}

/** What the model was trained to find before a text. The E5 family says so only on its model cards. */
function prefixesOf(folder: string, prompts: Record<string, string>): Record<TextKind, string> {
  if (/(^|-)e5-/i.test(basename(folder))) return { query: "query: ", passage: "passage: " };
  return { query: prompts.query ?? "", passage: prompts.document ?? prompts.passage ?? "" };
}
