import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import type { Driver, Seen } from "../test/contract/driver.ts";
import { startWorld, type WorldOptions } from "../test/support/world.ts";
import { articles, PAGE_BYTES, rotatingHits } from "./articles.ts";
import { fullBrief } from "./full-brief.ts";

/** The stand-ins with real-sized pages and an analyst who writes a brief of full length. */
export async function startFullWorld({ pages = articles(200), web, model }: WorldOptions = {}) {
  const world = await startWorld({ pages, model, web: { pageBytes: PAGE_BYTES, ...web } });
  world.search.results = rotatingHits(pages);
  world.model.script((prompt) => (prompt.agent === "analyst" ? fullBrief(prompt, prompt.sections) : undefined), {
    optional: true,
  });
  return world;
}

export async function waitFor<T>(what: string, look: () => T | undefined | false, timeoutMs = 120_000): Promise<T> {
  for (const deadline = Date.now() + timeoutMs; Date.now() < deadline; await sleep(25)) {
    const found = look();
    if (found) return found;
  }
  throw new Error(`Gave up waiting for ${what}.`);
}

export function filesIn(driver: Driver, channel: string, name: string): Seen[] {
  return driver.messages(channel).filter(({ files }) => files.some((file) => file.name === name));
}

/** A process's resident memory, now or at its peak. Linux only. */
export function megabytesOf(pid: number | undefined, which: "VmRSS" | "VmHWM" = "VmRSS"): number {
  return Math.round(
    Number(new RegExp(`${which}:\\s*(\\d+)`).exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1]) / 1024,
  );
}
