/** Numbers from 0 up to 1 that repeat for a seed (Lehmer's generator). */
export function seeded(seed: number): () => number {
  let state = (seed * 7919 + 104_729) % 2_147_483_647;
  return () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647;
}
