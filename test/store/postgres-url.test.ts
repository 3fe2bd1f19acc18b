import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { sql } from "kysely";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { openDatabase } from "../../src/store/database.ts";
import { openWorkflowStore } from "../../src/store/workflow-backend.ts";
import { startPostgresProxy } from "../stand-ins/postgres-proxy.ts";
import { createDatabase } from "../support/postgres.ts";

describe.runIf(process.env.TEST_DATABASE_URL)("the address of a hosted PostgreSQL", () => {
  let folder: string;
  let database: Awaited<ReturnType<typeof createDatabase>>;
  const servers: Record<string, Awaited<ReturnType<typeof startPostgresProxy>>> = {};

  beforeAll(async () => {
    folder = mkdtempSync(join(tmpdir(), "footnote-test-"));
    database = await createDatabase(process.env.TEST_DATABASE_URL!);
    for (const [name, subject] of [
      ["own", "IP:127.0.0.1"],
      ["misnamed", "DNS:db.example"],
    ]) {
      const request = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=${name} -addext subjectAltName=${subject} -keyout ${name}.key -out ${name}.pem`;
      execFileSync("openssl", request.split(" "), { cwd: folder, stdio: "ignore" });
      const [key, cert] = ["key", "pem"].map((type) => readFileSync(join(folder, `${name}.${type}`), "utf8"));
      servers[name] = await startPostgresProxy(database.url, { key, cert });
    }
    servers.plain = await startPostgresProxy(database.url);
  });

  afterAll(async () => {
    for (const server of Object.values(servers)) server.close();
    await database.drop();
    rmSync(folder, { recursive: true });
  });

  /** Opens both stores, and gives the session's search path. */
  async function open(server: string, query: string) {
    const config = { dataDir: folder, databaseUrl: `${servers[server].url}?${query.replace("~", folder)}` };
    const db = await openDatabase(config);
    try {
      const store = await openWorkflowStore(config, db, "test");
      await store.tryWrite().finally(() => store.backend.stop());
      return (await sql<{ search_path: string }>`show search_path`.execute(db)).rows[0].search_path;
    } finally {
      await db.destroy();
    }
  }

  test.each([
    ["own", ""],
    ["own", "sslmode=require&channel_binding=require"],
    ["own", "sslmode=require&supa=base-pooler.x&pgbouncer=true&connection_limit=1&schema=public"],
    ["own", "sslmode=no-verify"],
    ["own", "sslmode=verify-full&sslrootcert=~/own.pem"],
    ["misnamed", "sslmode=verify-ca&sslrootcert=~/misnamed.pem"],
    ["plain", "sslmode=prefer"],
  ])("opens at the %s server with ?%s", async (server, query) => {
    expect(await open(server, query)).toContain("public");
  });

  test.each(["search_path=public,other", "options=-c%20search_path%3Dpublic,other"])("passes on ?%s", async (query) => {
    expect(await open("own", query)).toBe("public,other");
  });

  test.concurrent.each([
    ["own", "sslmode=verify-full", /self-signed certificate.*sslrootcert/],
    ["own", "sslrootcert=system", /self-signed certificate/],
    ["own", "ssl=true", /self-signed certificate/],
    ["own", "sslmode=require&sslrootcert=~/misnamed.pem", /self-signed certificate/],
    ["misnamed", "sslmode=verify-full&sslrootcert=~/misnamed.pem", /does not match certificate/],
    ["plain", "sslmode=require", /does not support SSL/],
    ["own", "sslmode=verify-full&sslrootcert=~/absent.pem", /absent\.pem.*DATABASE_URL/],
    ["own", "sslmode=required", /sslmode must be/],
  ])("is refused at the %s server with ?%s", async (server, query, message) => {
    await expect(open(server, query)).rejects.toThrow(message);
  });
});
