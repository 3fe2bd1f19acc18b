import { resolve } from "node:path";
import { embeddingConfigOf } from "../../src/app/configs.ts";
import { openEmbeddingModel, type EmbeddingModel } from "../../src/embeddings/embedding-model.ts";
import { openLibrary, type Library } from "../../src/sources/library/library.ts";
import type { LibraryState } from "../../src/sources/library/word-index.ts";
import { createParser } from "../../src/sources/readers/pool/parser.ts";
import { FootnoteError, messageOf } from "../../src/support/errors.ts";
import { createLogger } from "../../src/support/log.ts";
import { counted } from "../../src/support/text.ts";
import { localSettings } from "./local.ts";
import { startProgress } from "./progress.ts";
import { EXIT, print, remark, type ExitStatus } from "./terminal.ts";

/** A question waits for at most this many passages to be embedded, which takes a few seconds. */
const PASSAGES_BEFORE_A_QUESTION = 150;

export async function indexLibrary(given: string | undefined): Promise<ExitStatus> {
  const settings = localSettings({ LOG_LEVEL: "error" });
  const folder = given === undefined ? settings.FOOTNOTE_DOCS_DIR : resolve(given);
  if (!folder)
    throw new FootnoteError("invalid", "There is nothing to index: name a folder, or set FOOTNOTE_DOCS_DIR.");

  const log = createLogger(settings.LOG_LEVEL, String);
  const config = embeddingConfigOf(settings);
  const [parser, embeddingModel] = [createParser(), openEmbeddingModel(config, log)];
  const library = openLibrary({ folder, dataDir: settings.FOOTNOTE_DATA_DIR, parser, log, embeddingModel });
  try {
    const documents = await readAll(library);
    if (documents === 0) {
      throw new FootnoteError(
        "invalid",
        `${folder} holds no document that can be read: add some, or name another folder.`,
      );
    }
    if (embeddingModel.needsDownload()) remark(`Downloading ${config.model}…`);
    await embeddingModel.download();
    const embedded = await embedAll(library, embeddingModel);
    const searched = `${counted(documents, "document")} can be searched by words`;
    print(
      embedded === null ? `${searched}.` : `${searched} and meaning (${counted(embedded, "passage")} newly embedded).`,
    );
    return EXIT.done;
  } finally {
    await library.close();
    await Promise.all([parser.close(), embeddingModel.close()]);
  }
}

/** Before a question: reads what changed, and embeds it too if that is little. */
export async function prepareLibrary(library: Library): Promise<void> {
  remarkOnSkipped(await library.refresh());
  const progress = await library.embed({ mostPassages: PASSAGES_BEFORE_A_QUESTION }).catch(() => null);
  const left = progress ? progress.documents - progress.done : 0;
  if (left === 0) return;
  const unembedded = (await library.searchesByMeaning()) ? counted(left, "changed document") : "The library";
  remark(`${unembedded} will be searched by words alone until \`footnote index\` has run.`);
}

async function readAll(library: Library): Promise<number> {
  const progress = startProgress("Reading", "file");
  const state = await library.refresh(progress.show).finally(progress.end);
  remarkOnSkipped(state);
  return state.documents;
}

function remarkOnSkipped({ skipped }: LibraryState): void {
  for (const { name, reason } of skipped) remark(`Skipped ${name}: ${reason}`);
}

/** How many passages were embedded, or null if there is no model that works. */
async function embedAll(library: Library, model: EmbeddingModel): Promise<number | null> {
  const progress = startProgress("Embedding", "document");
  const result = await library
    .embed({ onProgress: ({ done, documents }) => progress.show(done, documents) })
    .finally(progress.end)
    .catch((cause: unknown) => {
      if (model.notice()) return null;
      const message = `Embedding stopped (${messageOf(cause)}): run this again to go on from there.`;
      throw new FootnoteError("unusable", message, { cause });
    });
  const notice = model.notice();
  if (notice) remark(notice);
  return result?.embedded ?? null;
}
