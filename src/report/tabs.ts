import type { Browser, Page } from "puppeteer-core";

/** A tab that has its fonts loaded prints in half the time. It is replaced after this many, since it only grows. */
const PRINTS_PER_TAB = 20;

/** Prints HTML in a browser's tabs, which run no script and load nothing. */
export function printingIn(browser: Browser): (html: string) => Promise<Uint8Array> {
  /** With how often each has printed. */
  const idle = new Map<Page, number>();

  async function open(): Promise<[Page, number]> {
    const page = await browser.newPage();
    page.once("error", () => idle.delete(page));
    await Promise.all([page.setJavaScriptEnabled(false), page.setOfflineMode(true)]);
    return [page, 0];
  }

  return async (html) => {
    const [page, prints] = idle.entries().next().value ?? (await open());
    idle.delete(page);
    await page.setContent(html, { timeout: 0 });
    const pdf = await page.pdf({
      preferCSSPageSize: true,
      printBackground: true,
      tagged: true,
      outline: true,
      timeout: 0,
    });
    if (prints + 1 < PRINTS_PER_TAB) idle.set(page, prints + 1);
    else await page.close();
    return pdf;
  };
}
