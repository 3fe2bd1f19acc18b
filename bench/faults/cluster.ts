import { execFile, execFileSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync, chownSync, existsSync, mkdirSync, readdirSync } from "node:fs";
import { createServer, type AddressInfo } from "node:net";
import { join } from "node:path";
import { promisify } from "node:util";

export interface Cluster {
  url: string;
  /** Does nothing while it runs. */
  start(): Promise<void>;
  /** `immediate` is a crash: nothing is said to the clients, and the next start recovers from the log. */
  stop(mode: "fast" | "immediate"): Promise<void>;
}

const DEBIAN_VERSIONS = "/usr/lib/postgresql";

/** The folder with `initdb`: on PATH, or where Debian keeps it. */
export function findPostgres(): string | undefined {
  const versions = existsSync(DEBIAN_VERSIONS) ? readdirSync(DEBIAN_VERSIONS) : [];
  return [
    ...(process.env.PATH ?? "").split(":"),
    ...versions.toSorted((a, b) => Number(b) - Number(a)).map((version) => join(DEBIAN_VERSIONS, version, "bin")),
  ].find((folder) => existsSync(join(folder, "initdb")));
}

/** A PostgreSQL server of its own under `parent`, which may be stopped and filled without harm to any other. */
export async function startCluster(programs: string, parent: string): Promise<Cluster> {
  const folder = join(parent, "postgres");
  mkdirSync(folder);
  // PostgreSQL refuses to run as root.
  const idOf = (flag: string): number => Number(execFileSync("id", [flag, "postgres"]));
  const user = process.getuid?.() === 0 ? { uid: idOf("-u"), gid: idOf("-g") } : undefined;
  if (user) {
    chmodSync(parent, 0o755);
    chownSync(folder, user.uid, user.gid);
  }
  const run = async (program: string, ...args: string[]): Promise<void> => {
    await promisify(execFile)(join(programs, program), ["--pgdata=data", ...args], { cwd: folder, ...user });
  };

  const port = await freePort();
  const settings = `-h 127.0.0.1 -p ${port} -k '' -c fsync=off -c max_wal_size=64MB`;
  const isRunning = (): Promise<boolean> =>
    run("pg_ctl", "status").then(
      () => true,
      () => false,
    );
  const cluster: Cluster = {
    url: `postgres://postgres@127.0.0.1:${port}/postgres`,
    async start() {
      if (!(await isRunning())) await run("pg_ctl", "start", "--log=log", `--options=${settings}`);
    },
    async stop(mode) {
      if (await isRunning()) await run("pg_ctl", "stop", `--mode=${mode}`);
    },
  };
  await run("initdb", "--username=postgres", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync");
  await cluster.start();
  return cluster;
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}
