import { randomBytes } from "node:crypto";
import pg from "pg";

/** Runs one statement on a connection of its own. */
export async function runSql(url: string, text: string) {
  const client = new pg.Client(url);
  await client.connect();
  return client.query(text).finally(() => client.end());
}

/** An empty database of its own on the server at `serverUrl`. */
export async function createDatabase(serverUrl: string) {
  const name = `footnote_${randomBytes(6).toString("hex")}`;
  await runSql(serverUrl, `create database ${name}`);
  const url = Object.assign(new URL(serverUrl), { pathname: `/${name}` }).href;
  return { url, drop: () => runSql(serverUrl, `drop database ${name} with (force)`).then(() => undefined) };
}
