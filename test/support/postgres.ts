import { randomBytes } from "node:crypto";
import postgres from "postgres";

/** An empty database of its own on the server at `serverUrl`. */
export async function createDatabase(serverUrl: string) {
  const name = `footnote_${randomBytes(6).toString("hex")}`;
  const admin = postgres(serverUrl, { max: 1, onnotice: () => undefined });
  await admin`create database ${admin(name)}`;
  const url = Object.assign(new URL(serverUrl), { pathname: `/${name}` }).href;
  return {
    url,
    async drop() {
      await admin`drop database ${admin(name)} with (force)`;
      await admin.end();
    },
  };
}
