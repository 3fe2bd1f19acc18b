import { createHash } from "node:crypto";
import type { Keyv } from "keyv";
import type { z } from "zod";

export interface CacheDeps {
  cache: Keyv;
  /** 0 turns the cache off. */
  cacheMs: number;
}

export interface Shelf<T> {
  get(identity: unknown): Promise<T | undefined>;
  set(identity: unknown, value: T): Promise<void>;
}

/**
 * One kind of entry in the shared cache. Keys are hashes, so the cache holds no query. An entry of another shape, as
 * another version may have left, is a miss.
 */
export function shelf<T>({ cache, cacheMs }: CacheDeps, kind: string, schema: z.ZodType<T>): Shelf<T> {
  const keyOf = (identity: unknown): string =>
    `${kind}:${createHash("sha256").update(JSON.stringify(identity)).digest("base64url")}`;
  return {
    async get(identity) {
      return cacheMs > 0 ? schema.safeParse(await cache.get(keyOf(identity))).data : undefined;
    },
    async set(identity, value) {
      if (cacheMs > 0) await cache.set(keyOf(identity), value, cacheMs);
    },
  };
}
