import { open } from "node:fs/promises";
import { basename } from "node:path";
import { proxiesOf } from "../../src/app/configs.ts";
import {
  parseProxySettings,
  parseSettings,
  readEnvironment,
  type Environment,
  type Settings,
} from "../../src/app/settings.ts";
import { MAX_FILE_BYTES, overLimit } from "../../src/sources/readers/limits.ts";
import type { NamedBytes } from "../../src/sources/types.ts";
import { FootnoteError, messageOf } from "../../src/support/errors.ts";
import { setUpConnections } from "../../src/support/network/connections.ts";

const REASONS: Record<string, string> = {
  ENOENT: "there is no such file: check the path",
  EISDIR: "it is a folder: name a file in it",
  EACCES: "it may not be read: check its permissions",
};

/** The settings of the environment and of `.env` in the current folder, over a command's own defaults. */
export function localSettings(defaults: Environment = {}): Settings {
  return parseSettings({ ...defaults, ...readEnvironment(process.cwd(), process.env) });
}

export function setUpLocalConnections(): Promise<void> {
  return setUpConnections(proxiesOf(parseProxySettings(readEnvironment(process.cwd(), process.env))));
}

/** Rejects with a `FootnoteError` whose message follows the file's name. A file over the limit is not read at all. */
export async function readLocalFile(path: string, maxBytes = MAX_FILE_BYTES): Promise<NamedBytes> {
  let file;
  try {
    file = await open(path);
    if ((await file.stat()).size > maxBytes) throw new Error(overLimit(maxBytes));
    return { name: basename(path), bytes: await file.readFile() };
  } catch (error) {
    throw new FootnoteError("invalid", REASONS[(error as NodeJS.ErrnoException).code ?? ""] ?? messageOf(error), {
      cause: error,
    });
  } finally {
    await file?.close();
  }
}

/** For a message that has to stand without its file's name beside it. */
export function naming(path: string): (error: unknown) => never {
  return (error) => {
    throw new FootnoteError("invalid", `${path}: ${messageOf(error)}.`, { cause: error });
  };
}
