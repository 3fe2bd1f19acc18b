import { setImmediate } from "node:timers/promises";
import type { LazyFile, NamedBytes } from "../sources/types.ts";
import type { Db } from "../store/database.ts";
import { loadFiles, saveFile } from "./records.ts";

/** The lane of a run whose files are still being stored. No worker takes runs from it. */
export const UPLOADING_LANE = "uploading";

export function asLazy(file: NamedBytes | LazyFile): LazyFile {
  return "load" in file ? file : { name: file.name, size: file.bytes.length, load: async () => file };
}

/**
 * Stores the files under their own names, with a number added to one that is already taken. They go one at a time and
 * outside any transaction, so that only one is in memory and no lock is held for long. Safe to repeat.
 */
export async function saveUploads(db: Db, runId: string, files: readonly LazyFile[]): Promise<void> {
  const taken = new Set<string>();
  for (const [index, file] of files.entries()) {
    const { name, bytes } = await file.load();
    const free = taken.has(name) ? name.replace(/(\.[^.]*)?$/, ` (${index + 1})$1`) : name;
    taken.add(free);
    await saveFile(db, runId, "upload", { name: free, bytes });
    await setImmediate();
  }
}

/** A run's attachments, in the order of their names. */
export async function listUploads(db: Db, runId: string): Promise<LazyFile[]> {
  const rows = await db
    .selectFrom("files")
    .select((row) => ["name", row.fn<number>("length", ["bytes"]).as("size")])
    .where("run_id", "=", runId)
    .where("role", "=", "upload")
    .orderBy("name")
    .execute();
  return rows.map(({ name, size }) => ({
    name,
    size,
    load: async () => (await loadFiles(db, runId, "upload", name))[0] ?? { name, bytes: new Uint8Array() },
  }));
}
