import { realpathSync, statSync } from "node:fs";
import { readdir, realpath, stat } from "node:fs/promises";
import { join, sep } from "node:path";
import { FootnoteError, rootCause } from "../../support/errors.ts";
import { unsupported } from "../readers/format.ts";
import { isReadableName } from "../readers/file-names.ts";

export interface FolderFile {
  /** Relative to the folder, with forward slashes. */
  name: string;
  size: number;
  /** Differs whenever the file's content or permissions do. */
  stamp: string;
}

export interface Skipped {
  name: string;
  reason: string;
}

/** People expect these to be searched, so they are reported. Pictures and code are passed over in silence. */
const OTHER_DOCUMENTS = /\.(doc|xls|ppt|msg|od[tsp]|rtf|pages|numbers|epub)$/i;

/** The folder's real path. */
export function resolveFolder(folder: string): string {
  try {
    if (statSync(folder).isDirectory()) return realpathSync(folder);
  } catch (error) {
    throw noFolder(folder, rootCause(error));
  }
  throw noFolder(folder, "it is a file");
}

/** Every document under `root`, which is a real path. */
export async function listFolder(root: string): Promise<{ files: FolderFile[]; skipped: Skipped[] }> {
  const files: FolderFile[] = [];
  const skipped: Skipped[] = [];

  async function walk(prefix: string): Promise<void> {
    for (const entry of await readdir(join(root, prefix), { withFileTypes: true })) {
      if (/^(\.|~\$|node_modules$)/.test(entry.name)) continue;
      const name = prefix + entry.name;
      try {
        if (entry.isDirectory()) await walk(`${name}/`);
        // Whoever can write to a shared folder must not get the host's other files quoted in chat.
        else if (entry.isSymbolicLink() && !(await realpath(join(root, name))).startsWith(root + sep)) {
          skipped.push({ name, reason: "a link that leads out of the folder: copy it in" });
        } else if (isReadableName(name)) await add(name);
        else if (OTHER_DOCUMENTS.test(name)) skipped.push({ name, reason: unsupported().message });
      } catch (error) {
        skipped.push({ name, reason: cannotOpen(error) });
      }
    }
  }

  async function add(name: string): Promise<void> {
    const info = await stat(join(root, name));
    if (info.isFile()) files.push({ name, size: info.size, stamp: `${info.size} ${info.mtimeMs} ${info.ctimeMs}` });
  }

  await walk("").catch((error: unknown) => {
    throw noFolder(root, rootCause(error));
  });
  return { files, skipped };
}

/** Without the system's message, which holds the host's path. */
export function cannotOpen(error: unknown): string {
  return `cannot be opened (${rootCause(error)})`;
}

function noFolder(folder: string, cause: string): FootnoteError {
  const message = `The folder ${folder} cannot be read (${cause}): check the path given, or FOOTNOTE_DOCS_DIR.`;
  return new FootnoteError("invalid", message);
}
