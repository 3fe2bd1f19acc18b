import { expect, test } from "vitest";
import { Brief } from "../../src/research/schema/brief.ts";
import { ENGLISH_LABELS, Labels } from "../../src/research/schema/labels.ts";
import { parseStored } from "../../src/store/stored-json.ts";
import { testApp, testWorld } from "../support/app.ts";

/** A finished run, with a way to make its stored brief one that another release could have written. */
async function storedRun() {
  const app = await testApp((await testWorld()).quotesEnv);
  const { id, brief } = await app.ask({ depth: "quick" });
  const store = (json: string) =>
    app.db
      .updateTable("files")
      .set({ bytes: Buffer.from(json) })
      .where("name", "=", "report.json")
      .execute();
  return { runs: app.runs, id, brief, store };
}

test("a brief that was stored before a label existed opens, with that label in English", async () => {
  const { runs, id, brief, store } = await storedRun();
  const { references: _, ...labels } = { ...brief.labels, summary: "Zusammenfassung" };
  await store(JSON.stringify({ ...brief, labels }));

  const opened = await runs.brief(id);
  expect(opened).toEqual({ ...brief, labels: { ...labels, references: ENGLISH_LABELS.references } });
  expect(Buffer.from((await runs.download(id, "md")).bytes).toString()).toMatch(/Zusammenfassung[^]*References/);
  expect(parseStored(Brief, JSON.stringify(opened), "brief")).toEqual(opened);
  // The translator is still held to every label.
  expect(Labels.safeParse(labels).success).toBe(false);
});

test("a stored value that cannot be read is named, with its fault", async () => {
  const { runs, id, brief, store } = await storedRun();
  await store(JSON.stringify({ ...brief, claims: null }));
  await expect(runs.brief(id)).rejects.toThrow(/^A stored brief cannot be read \(claims: .*restore a backup\.$/);
  await store('{"runId": ');
  await expect(runs.brief(id)).rejects.toThrow("A stored brief cannot be read");
});
