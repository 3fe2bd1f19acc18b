import { basename } from "node:path";
import { launch, type Browser, type Page } from "puppeteer-core";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { findBrowser } from "../../../src/report/browser.ts";
import { briefHtml } from "../../../src/report/html.ts";
import { briefSaying, sampleBrief } from "../../support/briefs.ts";
import { QUESTION } from "../../support/world.ts";
import { testSite, TOKEN } from "./site.ts";

describe("in a browser", () => {
  let browser: Browser;
  beforeAll(async () => {
    const executablePath = await findBrowser(process.env.PUPPETEER_EXECUTABLE_PATH);
    if (!executablePath) throw new Error("No browser was found: install Chromium, or set PUPPETEER_EXECUTABLE_PATH.");
    browser = await launch({
      executablePath,
      headless: /headless.shell/.test(basename(executablePath)) ? "shell" : true,
      pipe: true,
      args: [
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
      ],
    });
  });
  afterAll(() => browser?.close());

  /** `faults` gathers script errors, breaches of the content policy and requests to other servers. */
  async function open(url: string) {
    const page = await browser.newPage();
    onTestFinished(() => page.close());
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(String(error)));
    page.on("console", (message) => message.text().includes("Content Security Policy") && faults.push(message.text()));
    page.on("request", (request) => request.url().startsWith(url) || faults.push(request.url()));
    await page.goto(url);
    return { page, faults };
  }
  const see = (page: Page, text: string) => page.waitForSelector(`main ::-p-text(${text})`);
  const press = (page: Page, name: string) =>
    Promise.all([page.waitForNavigation(), page.click(`button::-p-text(${name})`)]);
  const enter = (page: Page) => Promise.all([page.waitForNavigation(), page.keyboard.press("Enter")]);
  const texts = (page: Page, selector: string) => page.$$eval(selector, (all) => all.map((one) => one.textContent));

  test("by keyboard: sign in, ask, watch the steps, and open a citation", async () => {
    const site = await testSite({ token: TOKEN, work: false });
    const { page, faults } = await open(site.url);
    await page.waitForSelector("input:focus");
    await page.keyboard.type(TOKEN);
    await enter(page);
    await page.waitForSelector("textarea:focus");
    await page.keyboard.type(QUESTION);
    await page.keyboard.press("Tab");
    await page.keyboard.press("ArrowLeft");
    await enter(page);
    expect((await site.listed())[0]?.request.depth).toBe("quick");

    site.app.work();
    await page.waitForSelector("article.brief");
    await page.waitForFunction(() => document.readyState === "complete");
    await page.focus("a.cite");
    await page.keyboard.press("Enter");
    expect(await texts(page, "dialog[open] blockquote")).toEqual([
      expect.stringContaining("cost €412 million to build"),
    ]);
    expect((await texts(page, "dialog mark")).join("")).toContain("412");
    expect((await texts(page, "dialog mark")).join("")).not.toContain("96,000");
    await page.keyboard.press("Escape");
    await page.waitForSelector("a.cite:focus");

    await press(page, "Sign out");
    await see(page, "Sign in");
    expect(faults).toEqual([]);
  });

  test("a hidden tab gives up its connection, and catches up when it is shown", async () => {
    const site = await testSite({ work: false });
    site.world.model.chooseFault = ({ agent }) => (agent === "analyst" ? "hang" : null);
    const follow = vi.spyOn(site.app.runs, "follow");
    const { page } = await open(site.url + (await site.ask()).path);
    const hide = (value: boolean) =>
      page.evaluate((hidden) => {
        Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
        document.dispatchEvent(new Event("visibilitychange"));
      }, value);
    site.app.work();
    await see(page, "Round 1");
    await hide(true);
    await vi.waitFor(() => expect(follow.mock.calls[0][1]?.signal?.aborted).toBe(true), 10_000);

    await hide(false);
    await see(page, "Writing the brief");
    await vi.waitFor(() => expect(follow).toHaveBeenCalledTimes(2), 10_000);
    expect(follow.mock.calls[1][1]?.afterSeq).toBeGreaterThan(0);
    const steps = await texts(page, "#steps li");
    await page.reload();
    expect(await texts(page, "#steps li")).toEqual(steps);
    await press(page, "Stop");
  });

  test("a citation stays with its sentence, and in sight beside a table that scrolls", async () => {
    const brief = sampleBrief();
    brief.claims.find(({ id }) => id === "final")!.cells = ["Final cost", "x".repeat(80)];
    const { page } = await open("about:blank");
    await page.setViewport({ width: 360, height: 740 });
    await page.setContent(briefHtml(brief));
    expect(await page.$eval("td a.cite", (link) => link.getBoundingClientRect().right)).toBeLessThan(360);

    const strayAt = await page.$eval(".summary p", (paragraph) =>
      Array.from({ length: 60 }, (_, step) => 150 + 4 * step).filter((width) => {
        paragraph.style.width = `${width}px`;
        return paragraph.querySelector("a")!.getBoundingClientRect().left < paragraph.getBoundingClientRect().left + 9;
      }),
    );
    expect(strayAt).toEqual([]);
  });

  test("Arabic sentences that meet at Latin names keep their order", async () => {
    const brief = briefSaying("كلّف المشروع بحسب GPT-5.", { language: "ar" });
    Object.assign(brief.claims[1], { kind: "fact", formula: null, text: "OpenAI نفت" });
    const { page } = await open("about:blank");
    await page.setContent(briefHtml(brief));
    const [first, second] = await page.$$eval(".summary .words", (all) =>
      all.map((words) => words.getBoundingClientRect().toJSON()),
    );
    expect(second.right).toBeLessThan(first.left);
  });

  test("on a phone: approve a plan, reload, stop, and write up what was found", async () => {
    const site = await testSite({ work: false });
    site.world.model.chooseFault = ({ agent }) => (agent === "analyst" ? "hang" : null);
    const { page, faults } = await open(site.url);
    await page.setViewport({ width: 360, height: 740 });
    const overflow = () => page.evaluate(() => document.documentElement.scrollWidth - innerWidth);
    await page.type("textarea", QUESTION);
    await page.click("label::-p-text(Deep)");
    expect(await overflow()).toBe(0);
    await press(page, "Research");

    site.app.work();
    await see(page, "This is the plan");
    await press(page, "Start");
    await see(page, "Writing the brief");
    const steps = await texts(page, "#steps li");
    expect(steps).toContainEqual(expect.stringContaining("Searched"));
    await page.reload();
    expect(await texts(page, "#steps li")).toEqual(steps);

    await press(page, "Stop");
    await see(page, "Write up what was found");
    site.world.model.chooseFault = null;
    await press(page, "Write up what was found");
    await page.waitForSelector("article.brief");
    await see(page, "€412 million");
    expect(await overflow()).toBe(0);
    expect(faults).toEqual([]);
  });
});
