import { mkdir, mkdtemp, readdir, rm, stat } from "node:fs/promises";
import { basename, join } from "node:path";
import type { Browser } from "puppeteer-core";
import { FootnoteError, messageOf } from "../support/errors.ts";
import { clip } from "../support/text.ts";
import { findBrowser } from "./browser.ts";
import { printingIn } from "./tabs.ts";

export interface RunningBrowser {
  browser: Browser;
  print: (html: string) => Promise<Uint8Array>;
  /** Ends the browser, even one that hangs, and removes its profile. */
  end(): Promise<void>;
}

const FIX = "install Chrome or Chromium (on Debian, chromium-headless-shell), or set PUPPETEER_EXECUTABLE_PATH";

/** Puppeteer's defaults turn off most background traffic. With no name resolving, the rest has nowhere to go. */
const OFFLINE = [
  "--host-resolver-rules=MAP * ~NOTFOUND",
  "--no-proxy-server",
  "--disable-component-update",
  "--no-pings",
];
/** Hinting fits letters to a screen's pixels, which spaces them unevenly on paper. */
const PRINTING = ["--font-render-hinting=none", "--disable-gpu"];

/** A killed process leaves its profile behind. Other processes may share the folder, so only old ones are removed. */
const STALE_PROFILE_MS = 7 * 24 * 3_600_000;

export async function launchBrowser(setting: string | undefined, dataDir: string): Promise<RunningBrowser> {
  const executablePath = await findBrowser(setting);
  if (!executablePath) {
    throw new FootnoteError(
      "invalid",
      setting
        ? "PUPPETEER_EXECUTABLE_PATH names no program that can be run: correct it, or unset it to use an installed browser."
        : `No browser was found to print the PDF: ${FIX}.`,
    );
  }

  const { launch } = await import("puppeteer-core");
  const profile = await newProfile(join(dataDir, "browser"));
  const killer = new AbortController();
  try {
    const browser = await launch({
      signal: killer.signal,
      executablePath,
      headless: /headless.shell/.test(basename(executablePath)) ? "shell" : true,
      userDataDir: profile,
      // Over a pipe the browser opens no port, and exits when this process dies, even of SIGKILL.
      pipe: true,
      // Shutting down is the host process's business: it finishes its prints first.
      handleSIGINT: false,
      handleSIGTERM: false,
      handleSIGHUP: false,
      // Chromium refuses to start as root with its sandbox on.
      args: [...OFFLINE, ...PRINTING, ...(process.getuid?.() === 0 ? ["--no-sandbox"] : [])],
    });
    // Puppeteer stops listening to its pipes when it closes, and a killed browser may reset them after that.
    for (const pipe of browser.process()?.stdio ?? []) pipe?.on("error", () => undefined);
    const end = async (): Promise<void> => {
      // The profile holds nothing worth a graceful exit, and a browser that hangs would never make one.
      killer.abort();
      await browser.close();
      await remove(profile);
    };
    return { browser, print: printingIn(browser), end };
  } catch (error) {
    await remove(profile);
    const message = `The browser ${basename(executablePath)} did not start (${clip(messageOf(error), 160)}): ${FIX}.`;
    throw new FootnoteError("unusable", message, { cause: error });
  }
}

async function newProfile(folder: string): Promise<string> {
  await mkdir(folder, { recursive: true });
  for (const name of await readdir(folder)) {
    const stats = await stat(join(folder, name)).catch(() => null);
    if (stats && Date.now() - stats.mtimeMs > STALE_PROFILE_MS) await remove(join(folder, name));
  }
  return mkdtemp(join(folder, "profile-"));
}

function remove(folder: string): Promise<void> {
  return rm(folder, { recursive: true, force: true, maxRetries: 3 });
}
