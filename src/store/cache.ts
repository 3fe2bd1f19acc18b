import { Keyv } from "keyv";
import { DAY_MS } from "../support/time.ts";
import type { Db } from "./database.ts";

/** A cache in Footnote's own database, so that every process shares it. Entries without a lifetime last a day. */
export function openCache(db: Db): Keyv {
  const store = {
    async get(key: string): Promise<string | undefined> {
      const row = await db
        .selectFrom("cache")
        .select("value")
        .where("key", "=", key)
        .where("expires_at", ">", Date.now())
        .executeTakeFirst();
      return row?.value;
    },
    async set(key: string, value: string, ttlMs = DAY_MS): Promise<void> {
      const entry = { value, expires_at: Date.now() + ttlMs };
      await db
        .insertInto("cache")
        .values({ key, ...entry })
        .onConflict((conflict) => conflict.column("key").doUpdateSet(entry))
        .execute();
    },
    async delete(key: string): Promise<boolean> {
      return (await db.deleteFrom("cache").where("key", "=", key).executeTakeFirst()).numDeletedRows > 0;
    },
    async clear(): Promise<void> {
      await db.deleteFrom("cache").execute();
    },
  };
  // Keyv's own codec escapes strings that begin with a colon and looks for buffers in every value; ours are plain JSON.
  return new Keyv({ store, serialize: JSON.stringify, deserialize: JSON.parse });
}

export async function sweepCache(db: Db): Promise<void> {
  await db.deleteFrom("cache").where("expires_at", "<=", Date.now()).execute();
}
