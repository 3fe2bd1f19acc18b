import { afterAll, expect } from "vitest";
import { startCrm } from "../stand-ins/crm.ts";
import { CUSTOMER, MARKET, stockWorld } from "../support/business.ts";
import { onStage, type Stage } from "./harness.ts";

const crm = await startCrm(["https://alder-freight.example"]);
afterAll(() => crm.close());
const exporters = new Map<string, string>();

function env({ world, drivers }: Stage) {
  for (const driver of drivers.values()) exporters.set(driver.name, driver.addUser({ name: "exporter" }));
  const { FOOTNOTE_SEARCH, TAVILY_API_KEY, TAVILY_BASE_URL } = stockWorld(world);
  const FOOTNOTE_CRM_USERS = [...exporters.values()].join(",");
  return { FOOTNOTE_SEARCH, TAVILY_API_KEY, TAVILY_BASE_URL, FOOTNOTE_CRM_USERS, ...crm.env };
}

onStage("markets and prospects", { env }, (stage) => {
  stage.each(
    "a market briefing has its four sections, a table and a chart",
    async ({ driver, here, tag, delivered }) => {
      await driver.research(here, `${MARKET}, ${tag}`, { market: true });
      const { root, texts, pdf } = await delivered();
      expect(root.text).toContain("€84 million");
      expect(texts.join("\n")).toContain("Round 4: Regulation");
      const text = await pdf();
      for (const part of [
        "Market Structure",
        "Competitors",
        "Public Pricing",
        "Regulation",
        "=Routesum",
        "€ million",
        "undated",
      ])
        expect(text).toContain(part);
    },
  );

  stage.each("a prospect list is exported once, when a permitted person confirms it", async (scene) => {
    const { driver, here, tag, user, delivered, told, shown } = scene;
    await driver.research(here, `${CUSTOMER}, ${tag}`, { prospects: 5 });
    const { root, files, fileNames, pdf } = await delivered();
    expect(root.text).toContain("Found only 3 of the 5 companies");
    expect(root.text).toContain("Alder Freight runs 40 refrigerated lorries");
    expect(fileNames).toEqual(expect.arrayContaining(["brief.pdf", "prospects.csv", "brief.json"]));
    expect(await pdf()).toContain("Test Alder");
    const csv = Buffer.from(files.find(({ name }) => name.endsWith(".csv")).bytes).toString();
    expect(csv).toContain(`"'=Sum Haulage"`);
    expect(csv).not.toMatch(/Birch|Cold Chain"|Phantom|Invented/);

    await told(await driver.click(user, root.id, "Export to CRM"), "You may not export");
    const offer = await driver.click(exporters.get(driver.name), root.id, "Export to CRM");
    await told(offer, "Export 3 companies");
    expect(await scene.runs()).toHaveLength(1);
    await offer.click("Confirm export");
    await shown("1 skipped. Nobody was contacted.");
    await shown("Alder Freight: already in the CRM.");
    await delivered({ count: 2 });
    expect(new Set(crm.writes())).toEqual(new Set(["sumhaulage.example"]));
  });
});
