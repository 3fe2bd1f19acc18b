import { randomUUID } from "node:crypto";
import { onTestFinished } from "vitest";
import { openApp, type AppOptions } from "../../src/app/app.ts";
import { parseSettings } from "../../src/app/settings.ts";
import type { LoggedEvent } from "../../src/research/schema/events.ts";
import type { RequestInput } from "../../src/research/schema/request.ts";
import type { Submission } from "../../src/runs/types.ts";
import { createParser } from "../../src/sources/readers/pool/parser.ts";
import { sleep } from "../../src/support/async.ts";
import { createDatabase } from "./postgres.ts";
import { QUESTION, startWorld, type WorldOptions } from "./world.ts";

/** Starting a thread takes longer than most tests do, so the apps of one test file share theirs. */
const parser = { ...createParser({ processes: 1 }), close: async () => undefined };

export const ASKER = { surface: "slack", workspace: "W1", channel: "C1", userId: "U1", name: "asker" };

/** PostgreSQL joins in when TEST_DATABASE_URL names a server on which databases may be created. */
export const DATABASES = process.env.TEST_DATABASE_URL ? (["sqlite", "postgres"] as const) : (["sqlite"] as const);

/**
 * Starts the tasks together, each in its own turn of the event loop. SQLite's driver blocks the thread while it waits
 * for a lock, so two apps in one thread must not be in the middle of a transaction at once, as two processes may be.
 */
export function together<T>(tasks: (() => Promise<T>)[]) {
  return tasks.map((task) => new Promise<T>((resolve) => setImmediate(() => resolve(task()))));
}

/** A world that is closed when the test ends. */
export async function testWorld(options: WorldOptions & { database?: "sqlite" | "postgres" } = {}) {
  const world = await startWorld(options);
  onTestFinished(() => world.close());
  if (options.database === "postgres") {
    const database = await createDatabase(process.env.TEST_DATABASE_URL!);
    onTestFinished(() => database.drop());
    world.env.DATABASE_URL = world.quotesEnv.DATABASE_URL = database.url;
  }
  return world;
}

/** Footnote in this process, working unless told otherwise, and closed when the test ends. It prints no PDFs. */
export async function testApp(
  env: Record<string, string>,
  { work = true, ...options }: AppOptions & { work?: boolean } = {},
) {
  // Lets another app in this thread finish what it is doing: see `together`.
  await sleep(0);
  const app = await openApp(parseSettings(env), { pdf: false, parser, ...options });
  let closing: Promise<void> | undefined;
  const close = () => (closing ??= app.close());
  onTestFinished(close);
  if (work) app.work();
  await sleep(0);
  const { runs } = app;

  const submit = async (request: Partial<RequestInput> = {}, rest: Partial<Submission> = {}) =>
    (
      await runs.submit({
        key: randomUUID(),
        asker: ASKER,
        identified: true,
        request: { question: QUESTION, ...request },
        ...rest,
      })
    ).run;

  async function until<Type extends LoggedEvent["type"]>(id: string, type: Type) {
    for await (const event of runs.follow(id))
      if (event.type === type) return event as Extract<LoggedEvent, { type: Type }>;
    throw new Error(`The run ended without a "${type}" event: ${JSON.stringify((await runs.events(id)).at(-1))}`);
  }

  async function outcome(id: string) {
    const finished = await until(id, "finished");
    const events = await runs.events(id);
    const of = <Type extends LoggedEvent["type"]>(type: Type) =>
      events.filter((event) => event.type === type) as Extract<LoggedEvent, { type: Type }>[];
    return { id, finished, events, of, brief: (await runs.brief(id))! };
  }

  const ask = async (request: Partial<RequestInput> = {}, rest: Partial<Submission> = {}) =>
    outcome((await submit(request, rest)).id);
  return { ...app, close, submit, until, outcome, ask };
}
