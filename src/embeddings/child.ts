import { messageOf } from "../support/errors.ts";
import type { OnnxModel, TextKind } from "./onnx-model.ts";

export interface EmbedRequest {
  texts: readonly string[];
  kind: TextKind;
}

export type EmbedReply = { vectors: Float32Array[]; baseline: number } | { error: string };

const [folder = "", weights = ""] = process.argv.slice(2);
// Imported here, so that a platform without ONNX Runtime's binary gets its reason back like any other failure.
const loading: Promise<OnnxModel> = import("./onnx-model.ts").then((onnx) => onnx.loadOnnxModel(folder, weights));
loading.catch(() => undefined);

async function answer({ texts, kind }: EmbedRequest): Promise<EmbedReply> {
  try {
    const model = await loading;
    const vectors: Float32Array[] = [];
    for (const text of texts) vectors.push(await model.embed(text, kind));
    return { vectors, baseline: model.baseline };
  } catch (error) {
    return { error: messageOf(error) };
  }
}

process.on("message", (request: EmbedRequest) => {
  void answer(request).then((reply) => process.send?.(reply, () => undefined));
});
// Ctrl+C reaches the whole process group, and the parent may still need answers while it stops.
process.on("SIGINT", () => undefined);
