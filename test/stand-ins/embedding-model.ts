import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { listen } from "./http.ts";

/** The words of a group mean the same to this model, and any other word means nothing. */
const SYNONYMS = [
  ["ferry", "boat", "crossing"],
  ["fare", "fares", "price", "costs", "charge"],
  ["bridge", "viaduct"],
  ["dog", "dogs", "pet", "puppy"],
  ["orchard", "apples", "fruit"],
];
/** Enough for a word's component to fit in a byte, as in a real model. */
const DIMENSIONS = 96;

type Field = [number: number, value: number | string | Uint8Array | Field[]];

const varint = (value: number): number[] => (value < 128 ? [value] : [(value & 127) | 128, ...varint(value >>> 7)]);

function protobuf(fields: Field[]): Buffer {
  return Buffer.concat(
    fields.flatMap(([number, value]) => {
      if (typeof value === "number") return [Buffer.from([...varint(number << 3), ...varint(value)])];
      const bytes = Array.isArray(value) ? protobuf(value) : Buffer.from(value);
      return [Buffer.from([...varint((number << 3) | 2), ...varint(bytes.length)]), bytes];
    }),
  );
}

/** The files of a real ONNX model whose one operation looks up each token's vector. */
export function modelFiles(): Record<string, Buffer | string> {
  const words = ["[UNK]", ...SYNONYMS.flat()];
  const table = new Float32Array(words.length * DIMENSIONS);
  for (const [group, synonyms] of SYNONYMS.entries()) {
    for (const word of synonyms) table[words.indexOf(word) * DIMENSIONS + group] = 1;
  }
  const [FLOAT, INT64] = [1, 7];
  const tensor = (name: string, type: number): Field[] => [
    [1, name],
    [2, [[1, [[1, type]]]]],
  ];
  const graph: Field[] = [
    [
      1,
      [
        [1, "table"],
        [1, "input_ids"],
        [2, "last_hidden_state"],
        [4, "Gather"],
      ],
    ],
    [2, "synonyms"],
    [
      5,
      [
        [1, words.length],
        [1, DIMENSIONS],
        [2, FLOAT],
        [8, "table"],
        [9, new Uint8Array(table.buffer)],
      ],
    ],
    [11, tensor("input_ids", INT64)],
    [12, tensor("last_hidden_state", FLOAT)],
  ];
  const tokenizer = {
    added_tokens: [],
    normalizer: { type: "Lowercase" },
    pre_tokenizer: { type: "BertPreTokenizer" },
    post_processor: null,
    decoder: null,
    model: {
      type: "WordPiece",
      unk_token: "[UNK]",
      continuing_subword_prefix: "##",
      vocab: Object.fromEntries(words.map((word, id) => [word, id])),
    },
  };
  return {
    "tokenizer.json": JSON.stringify(tokenizer),
    "onnx/model.onnx": protobuf([
      [1, 8],
      [7, graph],
      [8, [[2, 13]]],
    ]),
  };
}

export function saveModel(folder: string, files = modelFiles()): string {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

/** Hugging Face with one model, `example/synonyms`. While `breaksOff` is set, the weights end half way. */
export async function startHub() {
  const files = modelFiles();
  const state = { requests: 0, breaksOff: false };
  const server = await listen((request, response) => {
    state.requests += 1;
    const name = /^\/example\/synonyms\/resolve\/main\/(.+)/.exec(request.url!)?.[1];
    const file = name && files[name];
    if (!file) return response.writeHead(name ? 404 : 401).end();
    response.writeHead(200, { "content-length": file.length });
    if (!state.breaksOff || !name.endsWith(".onnx")) return response.end(file);
    return response.write(file.slice(0, 100), () => response.destroy());
  });
  return { ...server, state, env: { HF_ENDPOINT: server.url, FOOTNOTE_EMBEDDING_MODEL: "example/synonyms" } };
}
