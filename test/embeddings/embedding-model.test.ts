import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, beforeEach, expect, onTestFinished, test } from "vitest";
import { openEmbeddingModel } from "../../src/embeddings/embedding-model.ts";
import { similarity } from "../../src/embeddings/vectors.ts";
import { createLogger } from "../../src/support/log.ts";
import { modelFiles, saveModel, startHub } from "../stand-ins/embedding-model.ts";

let hub: Awaited<ReturnType<typeof startHub>>;
let dataDir: string;
let logged: string[];

beforeEach(async () => {
  hub = await startHub();
  dataDir = mkdtempSync(join(tmpdir(), "footnote-embeddings-"));
  logged = [];
});
afterEach(async () => {
  await hub.close();
  rmSync(dataDir, { recursive: true });
});

function open(model: string) {
  const log = createLogger("warn", String, { write: (line) => void logged.push(line) });
  const opened = openEmbeddingModel({ model, hubUrl: hub.url, dataDir }, log);
  onTestFinished(() => opened.close());
  return opened;
}

test("a model is downloaded only when asked, and only once", async () => {
  const model = open("example/synonyms");
  expect(await model.embedder()).toBeNull();
  expect(model.notice()).toMatch(/words alone.*footnote index/);
  expect(hub.state.requests).toBe(0);

  await model.download();
  expect(model.notice()).toBeNull();
  const embedder = (await model.embedder())!;
  const query = await embedder.query("Is there a boat?");
  const vectors = await embedder.passages(["The ferry leaves at noon.", "The viaduct is shut."]);
  expect(vectors.map((vector) => Math.round(similarity(query, vector) * 100))).toEqual([100, 0]);

  hub.state.requests = 0;
  await open("example/synonyms").download();
  expect(hub.state.requests).toBe(0);
  expect((await open(saveModel(join(dataDir, "copy"))).embedder())!.id).toBe(embedder.id);
});

test("a download that breaks off leaves no model, and the next one mends it", async () => {
  hub.state.breaksOff = true;
  const model = open("example/synonyms");
  await model.download();
  expect(await model.embedder()).toBeNull();
  expect(model.notice()).toMatch(/could not be downloaded.*FOOTNOTE_EMBEDDING_MODEL/);
  expect(readdirSync(dataDir, { recursive: true }).filter((name) => /\.(onnx|part)$/.test(String(name)))).toEqual([]);

  hub.state.breaksOff = false;
  await model.download();
  expect(await model.embedder()).not.toBeNull();
});

test.each([
  ["none", /is none/],
  ["example/misspelt", /no public model has that name/],
  ["/no/such/folder", /holds no tokenizer.json.*FOOTNOTE_EMBEDDING_MODEL/],
])("%s gives no embedder, and says why", async (name, reason) => {
  const model = open(name);
  await model.download();
  expect(await model.embedder()).toBeNull();
  expect(model.notice()).toMatch(reason);
});

test("a model that cannot be run is given up, and logged once", async () => {
  const model = open(saveModel(join(dataDir, "damaged"), { ...modelFiles(), "onnx/model.onnx": "not a model" }));
  await expect((await model.embedder())!.query("ferry")).rejects.toThrow(/protobuf/i);
  expect(await model.embedder()).toBeNull();
  expect(logged).toEqual([expect.stringMatching(/cannot be run.*FOOTNOTE_EMBEDDING_MODEL/)]);
});
