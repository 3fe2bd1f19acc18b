import { describe, expect, test } from "vitest";
import { fairOrder } from "../../src/runs/queue.ts";
import { ASKER, DATABASES, testApp, testWorld, together } from "../support/app.ts";

test("people and workspaces take turns, counting the runs under way", () => {
  const runs = ["A a running", "A a queued", "A a queued", "A b queued", "B c queued", "B c queued"].map(
    (text, index) => {
      const [workspace, user_id, status] = text.split(" ");
      return { id: `${user_id}${index}`, workspace, user_id, status };
    },
  );
  expect(fairOrder(runs)).toEqual(["c4", "b3", "c5", "a1", "a2"]);
});

describe.each(DATABASES)("on %s", (database) => {
  /** Two processes on one database, neither of which works. */
  async function pair(settings: Record<string, string> = {}) {
    const world = await testWorld({ database });
    const start = () => testApp({ ...world.quotesEnv, ...settings }, { work: false });
    return [await start(), await start()];
  }

  test("one key makes one run, whichever process is asked", async () => {
    const apps = await pair();
    const submission = { key: "same", asker: ASKER, request: { question: "Why?" } };
    const results = await Promise.all(
      together(
        [...apps, ...apps].map(
          ({ runs }) =>
            () =>
              runs.submit(submission),
        ),
      ),
    );
    expect(new Set(results.map(({ run }) => run.id)).size).toBe(1);
    expect(results.filter(({ created }) => created)).toHaveLength(1);
  });

  test("daily limits hold across processes, for a person and for a workspace", async () => {
    const apps = await pair({ FOOTNOTE_DAILY_RUNS_PER_USER: "3", FOOTNOTE_DAILY_RUNS_PER_WORKSPACE: "4" });
    const results = await Promise.allSettled(together([...apps, ...apps, ...apps].map((app) => () => app.submit())));
    expect(results.filter(({ status }) => status === "fulfilled")).toHaveLength(3);
    await expect(apps[0].submit()).rejects.toMatchObject({
      code: "refused",
      message: expect.stringContaining("FOOTNOTE_DAILY_RUNS_PER_USER"),
    });
    await apps[1].submit({}, { asker: { ...ASKER, userId: "U2" } });
    await expect(apps[0].submit({}, { asker: { ...ASKER, userId: "U3" } })).rejects.toThrow(
      "FOOTNOTE_DAILY_RUNS_PER_WORKSPACE",
    );
    await expect(apps[0].submit({}, { asker: { ...ASKER, workspace: "W2" } })).rejects.toThrow("You have started 3");
    await expect(apps[0].submit({}, { asker: { ...ASKER, userId: "U3", workspace: "W2" } })).resolves.toBeDefined();
  });

  test("DMs that belong to no workspace share one allowance", async () => {
    const [app] = await pair({ FOOTNOTE_DAILY_RUNS_PER_WORKSPACE: "1" });
    const askInDm = (userId: string) => app.submit({}, { asker: { ...ASKER, userId, workspace: `dm:${userId}` } });
    await askInDm("U1");
    await expect(askInDm("U2")).rejects.toThrow("People in DMs have started 1 run");
    await expect(app.submit()).resolves.toBeDefined();
  });

  test("a queued run does not start once the day's money has gone", async () => {
    const [app] = await pair({ FOOTNOTE_DAILY_USD_PER_WORKSPACE: "2" });
    const [first, second] = [await app.submit(), await app.submit()];
    await app.db.updateTable("runs").set({ cost_usd: 2.01, status: "complete" }).where("id", "=", first.id).execute();
    app.work();
    await app.until(second.id, "finished");
    expect(await app.runs.events(second.id)).toMatchObject([
      { status: "failed", reason: expect.stringContaining("FOOTNOTE_DAILY_USD_PER_WORKSPACE") },
    ]);
  });

  test("a workspace that has spent its day's money is refused", async () => {
    const [app] = await pair({ FOOTNOTE_DAILY_USD_PER_WORKSPACE: "2" });
    await app.submit();
    await app.db.updateTable("runs").set({ cost_usd: 2.01 }).execute();
    await expect(app.submit()).rejects.toThrow("FOOTNOTE_DAILY_USD_PER_WORKSPACE");
  });

  test("the queue shows a place in line, and refuses when it is full", async () => {
    const [app] = await pair({ FOOTNOTE_MAX_RUNS: "1", FOOTNOTE_MAX_QUEUED: "2" });
    const ids = [];
    for (const userId of ["U1", "U1", "U2"]) ids.push((await app.submit({}, { asker: { ...ASKER, userId } })).id);
    expect(
      (await Promise.all(ids.map((id) => app.runs.placeInLine(id)))).toSorted((a, b) => (a ?? 0) - (b ?? 0)),
    ).toEqual([null, 1, 2]);
    await expect(app.submit()).rejects.toMatchObject({
      code: "refused",
      message: expect.stringContaining("queue is full"),
    });
    expect(await app.runs.stop(ids[1], "asker")).toBe(true);
    await expect(app.submit()).resolves.toBeDefined();
  });

  test("history and usage end at the workspace, and a search is only words", async () => {
    const world = await testWorld({ database });
    const app = await testApp(world.env);
    const { brief } = await app.ask();
    await app.ask({ question: "Is 100% of the Varnholm barrage built?" }, { asker: { ...ASKER, workspace: "W2" } });
    const mine = { surface: "slack", workspace: "W1", userId: "U1" };
    expect(await app.runs.usage(mine)).toEqual({
      ...brief.usage,
      costUsd: expect.closeTo(brief.usage.costUsd!, 9),
      runs: 1,
    });
    expect(await app.runs.list({ ...mine, search: "VARNHOLM" }, 10)).toHaveLength(1);
    expect(await app.runs.list({ ...mine, search: "%" }, 10)).toEqual([]);
    expect(await app.metrics()).toContain('footnote_runs_total{status="complete"} 2');
  });

  test("old runs are deleted with all that they stored", async () => {
    const world = await testWorld({ database });
    const before = await testApp(world.quotesEnv);
    const [old, recent] = [await before.ask(), await before.ask()];
    await before.db
      .updateTable("runs")
      .set({ created_at: Date.now() - 8 * 86_400_000 })
      .where("id", "=", old.id)
      .execute();
    await before.close();
    const { runs, db } = await testApp({ ...world.quotesEnv, FOOTNOTE_KEEP_DAYS: "7" });
    await expect.poll(() => runs.get(old.id)).toBeNull();
    for (const table of ["events", "files"] as const)
      expect(await db.selectFrom(table).select("run_id").distinct().execute()).toEqual([{ run_id: recent.id }]);
  });
});

test.each([
  [{ question: "  " }, "The question is empty"],
  [{ question: "x".repeat(4001) }, "within 4000 characters"],
  [{ since: "last year" }, "--since takes"],
  [{ kind: "market" }, "OPENAI_API_KEY"],
  [{ kind: "followup", parentId: "gone" }, "no longer kept"],
] as const)("a bad request is refused with its fix: %#", async (request, message) => {
  const app = await testApp((await testWorld()).quotesEnv, { work: false });
  await expect(app.submit(request)).rejects.toMatchObject({
    code: "invalid",
    message: expect.stringContaining(message),
  });
});
