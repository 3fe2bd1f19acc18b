import { openSqlite } from "./database.ts";

interface IndexedFile {
  name: string;
  /** Differs whenever the file does. */
  stamp: string;
  /** Why it could not be read. */
  problem: string | null;
  /** When to read it again although it has not changed. */
  retryAt: number | null;
}

export interface IndexedContent {
  /** Given back by `read`. */
  json: string;
  titleTerms: readonly string[];
  bodyTerms: readonly string[];
}

export interface LibraryIndex {
  files(): IndexedFile[];
  put(file: IndexedFile, content: IndexedContent | null): void;
  remove(name: string): void;
  /** The files that hold any of the terms, best first. */
  search(terms: readonly string[], limit: number): { name: string; score: number }[];
  read(name: string): string | undefined;
  close(): void;
}

// Terms arrive ready made, so the tokenizer only has to split at spaces and keep "3.5" whole.
const SCHEMA = `
  CREATE TABLE IF NOT EXISTS files (
    id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, stamp TEXT NOT NULL, problem TEXT, retry_at INTEGER, json TEXT
  );
  CREATE VIRTUAL TABLE IF NOT EXISTS terms USING fts5(
    title, body, content = '', contentless_delete = 1, tokenize = "ascii tokenchars '.,'"
  );`;

/** A word in a title says more about a document than a word in its text. */
const TITLE_WEIGHT = 3;

/** A full-text index in a file of its own, which several processes may write. Deleting the file loses nothing. */
export function openLibraryIndex(dataDir: string, fileName: string): LibraryIndex {
  const db = openSqlite(dataDir, fileName);
  // Taking the write lock first makes a second process wait; upgrading a read would fail at once.
  const write = (work: () => void): void => db.transaction(work).immediate();
  write(() => db.exec(SCHEMA));

  const list = db.prepare("SELECT name, stamp, problem, retry_at AS retryAt FROM files ORDER BY name");
  const deleteTerms = db.prepare("DELETE FROM terms WHERE rowid = (SELECT id FROM files WHERE name = ?)");
  const deleteFile = db.prepare("DELETE FROM files WHERE name = ?");
  const insertFile = db.prepare("INSERT INTO files (name, stamp, problem, retry_at, json) VALUES (?, ?, ?, ?, ?)");
  const insertTerms = db.prepare("INSERT INTO terms (rowid, title, body) SELECT id, ?, ? FROM files WHERE name = ?");
  const best = db.prepare(`
    SELECT name, score FROM (
      SELECT rowid, -bm25(terms, ${TITLE_WEIGHT}, 1) AS score FROM terms WHERE terms MATCH ? ORDER BY score DESC LIMIT ?
    ) AS found JOIN files ON files.id = found.rowid ORDER BY score DESC, name`);
  const content = db.prepare("SELECT json FROM files WHERE name = ? AND json IS NOT NULL");

  function forget(name: string): void {
    deleteTerms.run([name]);
    deleteFile.run([name]);
  }

  return {
    files: () => list.all() as IndexedFile[],
    put: ({ name, stamp, problem, retryAt }, content) =>
      write(() => {
        forget(name);
        insertFile.run([name, stamp, problem, retryAt, content?.json ?? null]);
        if (content) insertTerms.run([content.titleTerms.join(" "), content.bodyTerms.join(" "), name]);
      }),
    remove: (name) => write(() => forget(name)),
    search(terms, limit) {
      if (terms.length === 0) return [];
      // Quoted, a term is text whatever it spells: NEAR, NOT, a column's name.
      const anyTerm = terms.map((term) => `"${term.replaceAll('"', '""')}"`).join(" OR ");
      return best.all([anyTerm, limit]) as { name: string; score: number }[];
    },
    read: (name) => (content.all([name]) as { json: string }[])[0]?.json,
    close: () => db.close(),
  };
}
