import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { brotliCompressSync, brotliDecompressSync, constants } from "node:zlib";
import type { HostedJob } from "../stand-ins/hosted-agents.ts";
import type { Agent } from "../stand-ins/model-agents.ts";
import type { Workspace } from "../stand-ins/slack/workspace.ts";
import { openDatabases, rowsOf, type Dump, type Row } from "./databases.ts";
import type { Dialect, Mode, Services } from "./services.ts";

export interface RecordedRun {
  name: string;
  /** `half-sent` is finished with its thread still owed, and `waiting` has put a question to its asker. */
  state: "finished" | "half-sent" | "interrupted" | "waiting";
  id: string;
  channel: string;
  /** The agent whose call was in flight when the process was killed. */
  askingAgent?: Agent;
}

/** What a release left behind when it was killed, in its databases and at the services that it talked to. */
export interface Fixture {
  killedAt: number;
  asker: string;
  runs: RecordedRun[];
  /** What the interrupted runs had been given answers to. */
  paid: { searches: string[]; pages: string[] };
  databases: Dump[];
  slack: ReturnType<typeof dumpSlack>;
  hostedJobs: HostedJob[];
  crmCompanies: object[];
}

export interface FixtureName {
  release: string;
  mode: Mode;
  dialect: Dialect;
}

export const FIXTURES = new URL("fixtures/", import.meta.url);
const fileOf = ({ release, mode, dialect }: FixtureName) => new URL(`${release}.${mode}.${dialect}.json.br`, FIXTURES);

/** A release's fixtures are named after its commit. */
export function releaseOf(checkout: string): string {
  return execFileSync("git", ["-C", checkout, "rev-parse", "--short=7", "HEAD"], { encoding: "utf8" }).trim();
}

export function listFixtures(): FixtureName[] {
  return readdirSync(FIXTURES)
    .filter((file) => file.endsWith(".json.br"))
    .map((file) => {
      const [release, mode, dialect] = file.split(".");
      return { release, mode, dialect } as FixtureName;
    });
}

export function writeFixture(name: FixtureName, fixture: Fixture, { hosts }: Services): void {
  let text = JSON.stringify(fixture);
  for (const [placeholder, host] of Object.entries(hosts)) text = text.replaceAll(host, placeholder);
  // The widest window, because each PDF is there twice: in the database and in Slack.
  const params = { [constants.BROTLI_PARAM_LGWIN]: 24, [constants.BROTLI_PARAM_QUALITY]: 10 };
  writeFileSync(fileOf(name), brotliCompressSync(text, { params }));
}

export function readFixture(name: FixtureName, { hosts }: Services): Fixture {
  let text = brotliDecompressSync(readFileSync(fileOf(name))).toString();
  for (const [placeholder, host] of Object.entries(hosts)) text = text.replaceAll(placeholder, host);
  return JSON.parse(text);
}

/** Puts everything back as it was a minute after the kill, whatever the clock says now. */
export async function restore(fixture: Fixture, { env, slack, hosted, crm }: Services): Promise<void> {
  const rows = (table: string) => rowsOf(fixture.databases, table);
  for (const workflow of rows("workflow_runs")) if (workflow.worker_id) workflow.available_at = "2000-01-01T00:00:00Z";
  for (const delivery of rows("deliveries")) if (delivery.free_at) delivery.free_at = 0;
  for (const watch of rows("watches")) watch.next_at = Date.now() + 86_400_000;
  const databases = openDatabases(env);
  await databases.restore(fixture.databases).finally(() => databases.close());

  restoreSlack(slack.state, fixture.slack);
  slack.passTime(fixture.killedAt + 60_000 - Date.now());
  hosted.jobs.push(...fixture.hostedJobs);
  crm.companies.push(...fixture.crmCompanies);
}

export function dumpSlack(slack: Workspace) {
  const withFileIds = (message: Row) => ({ ...message, files: message.files.map(({ id }: Row) => id) });
  return {
    nextId: slack.id(""),
    users: [...slack.users.values()],
    channels: [...slack.channels.values()].map((channel): Row => ({
      ...channel,
      messages: channel.messages.map(withFileIds),
    })),
    files: [...slack.files.values()].map((file): Row => ({
      ...file,
      bytes: Buffer.from(file.bytes).toString("base64"),
      sharedIn: file.sharedIn?.ts,
    })),
  };
}

function restoreSlack(slack: Workspace, { nextId, users, channels, files }: Fixture["slack"]): void {
  while (slack.id("") < nextId);
  for (const user of users) slack.users.set(user.id, user);
  for (const file of files) slack.files.set(file.id, { ...file, bytes: Buffer.from(file.bytes, "base64") } as any);
  for (const channel of channels) {
    const messages = channel.messages.map((message: Row) => ({
      ...message,
      files: message.files.map((id: string) => slack.files.get(id)),
    }));
    slack.channels.set(channel.id, { ...channel, messages } as any);
    for (const message of messages) slack.messages.set(message.ts, message);
  }
  for (const { id, sharedIn } of files) slack.files.get(id).sharedIn = slack.messages.get(sharedIn);
}
