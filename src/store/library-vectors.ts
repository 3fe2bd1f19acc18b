import { openSqlite } from "./sqlite.ts";

/** A library's vectors from one model. A passage is known by a key made from its text, so moving or saving a file costs nothing. */
export interface LibraryVectors {
  /** The stamp of each file whose passages are all here. */
  stamps(): Map<string, string>;
  /** The file's vectors, one after another. */
  vectorsOf(name: string): Int8Array;
  get(key: number): Int8Array | undefined;
  put(vectors: readonly (readonly [key: number, vector: Int8Array])[]): void;
  /** Notes that the file's passages are all here, and drops those that only its earlier version had. */
  putFile(name: string, stamp: string, keys: readonly number[]): void;
  removeFile(name: string): void;
  /** Whether every file has been here at some time. */
  wasWhole(): boolean;
  markWhole(): void;
  close(): void;
}

const SCHEMA = `
  CREATE TABLE IF NOT EXISTS files (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, stamp TEXT NOT NULL);
  CREATE TABLE IF NOT EXISTS vectors (key INTEGER NOT NULL UNIQUE, vector BLOB NOT NULL);
  CREATE TABLE IF NOT EXISTS passages (
    file_id INTEGER NOT NULL REFERENCES files ON DELETE CASCADE, key INTEGER NOT NULL, PRIMARY KEY (file_id, key)
  ) WITHOUT ROWID;
  CREATE INDEX IF NOT EXISTS passages_by_key ON passages (key);
  CREATE TRIGGER IF NOT EXISTS drop_unused_vector AFTER DELETE ON passages
    WHEN NOT EXISTS (SELECT 1 FROM passages WHERE key = old.key)
    BEGIN DELETE FROM vectors WHERE key = old.key; END;
  CREATE TABLE IF NOT EXISTS whole (id INTEGER PRIMARY KEY);`;

interface VectorRow {
  vector: Uint8Array;
}

/** In a file of its own, which several processes may write. Deleting the file loses only the time to embed again. */
export function openLibraryVectors(dataDir: string, fileName: string): LibraryVectors {
  const db = openSqlite(dataDir, fileName);
  const write = (work: () => void): void => db.transaction(work).immediate();
  write(() => db.exec(SCHEMA));

  const FILE_ID = "(SELECT id FROM files WHERE name = ?)";
  const listFiles = db.prepare("SELECT name, stamp FROM files");
  const ofFile = db.prepare(`SELECT vector FROM passages JOIN vectors USING (key) WHERE file_id = ${FILE_ID}`);
  const ofKey = db.prepare("SELECT vector FROM vectors WHERE key = ?");
  const insertVector = db.prepare("INSERT OR IGNORE INTO vectors (key, vector) VALUES (?, ?)");
  const upsertFile = db.prepare(
    "INSERT INTO files (name, stamp) VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET stamp = excluded.stamp",
  );
  const link = db.prepare(`INSERT OR IGNORE INTO passages SELECT ${FILE_ID}, value FROM json_each(?)`);
  const unlinkOthers = db.prepare(
    `DELETE FROM passages WHERE file_id = ${FILE_ID} AND key NOT IN (SELECT value FROM json_each(?))`,
  );
  const deleteFile = db.prepare("DELETE FROM files WHERE name = ?");
  const whole = db.prepare("SELECT id FROM whole");

  return {
    stamps: () => new Map((listFiles.all() as { name: string; stamp: string }[]).map((row) => [row.name, row.stamp])),
    vectorsOf: (name) => joined(ofFile.all([name]) as VectorRow[]),
    get(key) {
      const rows = ofKey.all([key]) as VectorRow[];
      return rows.length > 0 ? joined(rows) : undefined;
    },
    put: (vectors) =>
      write(() => {
        for (const [key, vector] of vectors) insertVector.run([key, Buffer.from(vector)]);
      }),
    putFile: (name, stamp, keys) =>
      write(() => {
        upsertFile.run([name, stamp]);
        link.run([name, JSON.stringify(keys)]);
        unlinkOthers.run([name, JSON.stringify(keys)]);
      }),
    removeFile: (name) => write(() => void deleteFile.run([name])),
    wasWhole: () => whole.all().length > 0,
    markWhole: () => write(() => db.exec("INSERT OR IGNORE INTO whole VALUES (1)")),
    close: () => db.close(),
  };
}

function joined(rows: readonly VectorRow[]): Int8Array {
  const width = rows[0]?.vector.byteLength ?? 0;
  const all = new Int8Array(rows.length * width);
  for (const [at, { vector }] of rows.entries()) all.set(vector, at * width);
  return all;
}
