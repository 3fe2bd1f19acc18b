import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, statfsSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const SIZE = "1g";
/** Left when the file system is shrunk, since its users go on writing meanwhile. A file then takes it up. */
const SLACK_BYTES = 16 * 2 ** 20;

export interface Disk {
  folder: string;
  /** Null where no file system could be mounted, which takes root on Linux. */
  space: { fill(): void; free(): void } | null;
  remove(): void;
}

/** A folder on a small file system of its own, in memory, so that filling it leaves the machine's disk alone. */
export function createDisk(): Disk {
  const folder = mkdtempSync(join(tmpdir(), "footnote-disk-"));
  const mounted = spawnSync("mount", ["-t", "tmpfs", "-o", `size=${SIZE}`, "tmpfs", folder]).status === 0;
  const filler = join(folder, "filler");
  const resize = (size: string | number): void => void execFileSync("mount", ["-o", `remount,size=${size}`, folder]);
  const space = {
    fill(): void {
      const { blocks, bfree, bsize } = statfsSync(folder);
      resize((blocks - bfree) * bsize + SLACK_BYTES);
      try {
        writeFileSync(filler, Buffer.alloc(4 * SLACK_BYTES));
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code !== "ENOSPC") throw error;
      }
    },
    free(): void {
      rmSync(filler);
      resize(SIZE);
    },
  };
  return {
    folder,
    space: mounted ? space : null,
    remove() {
      if (mounted) execFileSync("umount", ["--lazy", folder]);
      rmSync(folder, { recursive: true, force: true, maxRetries: 10 });
    },
  };
}
