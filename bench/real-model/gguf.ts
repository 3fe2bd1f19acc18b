import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const TYPE = { u32: 4, i32: 5, f32: 6, bool: 7, string: 8, array: 9 };
const TENSOR = { f32: 0, bf16: 30 };
const ALIGNMENT = 32;

const TENSOR_NAMES: [RegExp, string][] = [
  [/^model\.embed_tokens/, "token_embd"],
  [/^model\.norm/, "output_norm"],
  [/^lm_head/, "output"],
  [/^model\.layers/, "blk"],
  [/input_layernorm/, "attn_norm"],
  [/post_attention_layernorm/, "ffn_norm"],
  [/self_attn\.o_proj/, "attn_output"],
  [/self_attn\.([qkv])_proj/, "attn_$1"],
  [/mlp\.(gate|up|down)_proj/, "ffn_$1"],
];

const u32 = (value: number): Buffer => Buffer.from(Uint32Array.of(value).buffer);
const u64 = (value: number): Buffer => Buffer.from(BigUint64Array.of(BigInt(value)).buffer);
const string = (text: string): Buffer => Buffer.concat([u64(Buffer.byteLength(text)), Buffer.from(text)]);
const padding = (length: number): Buffer => Buffer.alloc((ALIGNMENT - (length % ALIGNMENT)) % ALIGNMENT);
const field = (key: string, type: number, value: Buffer): Buffer => Buffer.concat([string(key), u32(type), value]);
const list = (type: number, items: Buffer[]): Buffer => Buffer.concat([u32(type), u64(items.length), ...items]);

/**
 * Writes a SmolLM2 model, as Hugging Face has it, in llama.cpp's file format. conda-forge's llama.cpp comes without its
 * converter, which would also bring in Python and PyTorch.
 */
export function convertToGguf(folder: string, path: string): void {
  const json = (name: string) => JSON.parse(readFileSync(join(folder, name), "utf8"));
  const config = json("config.json");
  const metadata = [
    ...describeModel(config),
    ...describeTokenizer(json("tokenizer.json"), json("tokenizer_config.json"), config),
  ];

  const file = readFileSync(join(folder, "model.safetensors"));
  const dataStart = 8 + Number(file.readBigUInt64LE());
  const { __metadata__: _, ...tensors } = JSON.parse(file.subarray(8, dataStart).toString());
  const [infos, data]: Buffer[][] = [[], []];
  let offset = 0;
  for (const [theirName, { shape, data_offsets: range }] of Object.entries<any>(tensors)) {
    const name = TENSOR_NAMES.reduce((renamed, [theirs, ours]) => renamed.replace(theirs, ours), theirName);
    let bytes: Buffer = file.subarray(dataStart + range[0], dataStart + range[1]);
    if (/attn_[qk]\./.test(name))
      bytes = interleaveHalves(bytes, shape[0], config.hidden_size / config.num_attention_heads);
    if (shape.length === 1) bytes = widen(bytes);
    infos.push(
      string(name),
      u32(shape.length),
      ...shape.toReversed().map(u64),
      u32(shape.length === 1 ? TENSOR.f32 : TENSOR.bf16),
      u64(offset),
    );
    data.push(bytes, padding(bytes.length));
    offset += bytes.length + padding(bytes.length).length;
  }
  const header = Buffer.concat([
    Buffer.from("GGUF"),
    u32(3),
    u64(Object.keys(tensors).length),
    u64(metadata.length),
    ...metadata,
    ...infos,
  ]);
  writeFileSync(path, Buffer.concat([header, padding(header.length), ...data]));
}

function describeModel(config: any): Buffer[] {
  const counts = {
    block_count: config.num_hidden_layers,
    context_length: config.max_position_embeddings,
    embedding_length: config.hidden_size,
    feed_forward_length: config.intermediate_size,
    "attention.head_count": config.num_attention_heads,
    "attention.head_count_kv": config.num_key_value_heads,
  };
  const reals = { "rope.freq_base": config.rope_theta, "attention.layer_norm_rms_epsilon": config.rms_norm_eps };
  return [
    field("general.architecture", TYPE.string, string("llama")),
    ...Object.entries(counts).map(([key, value]) => field(`llama.${key}`, TYPE.u32, u32(value))),
    ...Object.entries(reals).map(([key, value]) =>
      field(`llama.${key}`, TYPE.f32, Buffer.from(Float32Array.of(value).buffer)),
    ),
  ];
}

function describeTokenizer(
  { model, added_tokens: added }: any,
  { chat_template: template }: any,
  config: any,
): Buffer[] {
  const tokens = Object.entries<number>(model.vocab)
    .toSorted(([, a], [, b]) => a - b)
    .map(([token]) => token);
  const special = new Set(added.map(({ content }: any) => content));
  const [normal, control] = [1, 3];
  return [
    field("tokenizer.ggml.model", TYPE.string, string("gpt2")),
    field("tokenizer.ggml.pre", TYPE.string, string("smollm")),
    field("tokenizer.ggml.tokens", TYPE.array, list(TYPE.string, tokens.map(string))),
    field(
      "tokenizer.ggml.token_type",
      TYPE.array,
      list(
        TYPE.i32,
        tokens.map((token) => u32(special.has(token) ? control : normal)),
      ),
    ),
    field(
      "tokenizer.ggml.merges",
      TYPE.array,
      list(
        TYPE.string,
        model.merges.map((merge: string | string[]) => string([merge].flat().join(" "))),
      ),
    ),
    field("tokenizer.ggml.bos_token_id", TYPE.u32, u32(config.bos_token_id)),
    field("tokenizer.ggml.eos_token_id", TYPE.u32, u32(config.eos_token_id)),
    field("tokenizer.ggml.add_bos_token", TYPE.bool, Buffer.of(0)),
    field("tokenizer.chat_template", TYPE.string, string(template)),
  ];
}

/** Hugging Face rotates each head's first half against its second; llama.cpp rotates neighbouring rows. */
function interleaveHalves(bytes: Buffer, rows: number, rowsPerHead: number): Buffer {
  const rowBytes = bytes.length / rows;
  return Buffer.concat(
    Array.from({ length: rows }, (_, row) => {
      const within = row % rowsPerHead;
      const from = row - within + (within % 2) * (rowsPerHead / 2) + Math.floor(within / 2);
      return bytes.subarray(from * rowBytes, (from + 1) * rowBytes);
    }),
  );
}

/** A bfloat16 is the upper half of a float32. */
function widen(bytes: Buffer): Buffer {
  return Buffer.from(
    Uint32Array.from({ length: bytes.length / 2 }, (_, index) => bytes.readUInt16LE(index * 2) << 16).buffer,
  );
}
