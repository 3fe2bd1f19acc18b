import { constants } from "node:fs";
import { access, stat } from "node:fs/promises";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";

/** The headless shell comes first: it starts and prints in a fraction of a full browser's time. */
const SHELLS = ["chromium-headless-shell", "chrome-headless-shell"];
/** On Ubuntu the last two are a snap, whose sandbox keeps it from our folders. */
const FULL_BROWSERS = [
  "google-chrome-stable",
  "google-chrome",
  "microsoft-edge",
  "brave-browser",
  "chromium",
  "chromium-browser",
];
const MAC_APPS = ["Google Chrome", "Chromium", "Microsoft Edge", "Brave Browser"];
const WINDOWS_APPS = [
  "Google/Chrome/Application/chrome.exe",
  "Chromium/Application/chrome.exe",
  "Microsoft/Edge/Application/msedge.exe",
];

export interface Machine {
  platform: NodeJS.Platform;
  env: NodeJS.ProcessEnv;
  home: string;
}

const THIS_MACHINE: Machine = { platform: process.platform, env: process.env, home: homedir() };

/** Puppeteer's own cache, so that one download serves every project on the machine. */
export function downloadFolder({ env, home }: Machine = THIS_MACHINE): string {
  return env.PUPPETEER_CACHE_DIR || join(home, ".cache", "puppeteer");
}

/** A browser to print with. One that the host named is never swapped for another: if it is not there, there is none. */
export async function findBrowser(executablePath?: string, machine: Machine = THIS_MACHINE): Promise<string | null> {
  if (executablePath) return firstExecutable([executablePath, ...onPath([executablePath], machine)]);
  return (
    (await firstExecutable([...onPath(SHELLS, machine), ...onPath(FULL_BROWSERS, machine), ...usualPlaces(machine)])) ??
    firstExecutable(await downloaded(machine))
  );
}

function onPath(names: string[], { env, platform }: Machine): string[] {
  const folders = (env.PATH ?? "").split(delimiter).filter(Boolean);
  return names.flatMap((name) => folders.map((folder) => join(folder, platform === "win32" ? `${name}.exe` : name)));
}

function usualPlaces({ platform, env, home }: Machine): string[] {
  if (platform === "darwin") {
    return MAC_APPS.flatMap((app) =>
      ["/", home].map((root) => join(root, "Applications", `${app}.app`, "Contents", "MacOS", app)),
    );
  }
  if (platform === "win32") {
    const roots = [env.PROGRAMFILES, env["PROGRAMFILES(X86)"], env.LOCALAPPDATA];
    return WINDOWS_APPS.flatMap((app) => roots.flatMap((root) => (root ? [join(root, app)] : [])));
  }
  return ["/opt/google/chrome/chrome", "/opt/microsoft/msedge/msedge"];
}

async function downloaded(machine: Machine): Promise<string[]> {
  const { Browser, getInstalledBrowsers } = await import("@puppeteer/browsers");
  const installed = await getInstalledBrowsers({ cacheDir: downloadFolder(machine) });
  return [Browser.CHROMEHEADLESSSHELL, Browser.CHROME].flatMap((kind) =>
    installed
      .filter(({ browser }) => browser === kind)
      .toSorted((a, b) => b.buildId.localeCompare(a.buildId, "en", { numeric: true }))
      .map((browser) => browser.executablePath),
  );
}

async function firstExecutable(paths: string[]): Promise<string | null> {
  for (const path of paths) {
    try {
      await access(path, constants.X_OK);
      if ((await stat(path)).isFile()) return path;
    } catch {
      // Not there, or not ours to run.
    }
  }
  return null;
}
