import { readFileSync } from "node:fs";
import { parse } from "yaml";
import type { TestFile } from "../../contract/driver.ts";
import type { Content } from "./content.ts";

export const MANIFEST = parse(readFileSync(new URL("../../../manifest.yml", import.meta.url), "utf8"));

export const BOT_TOKEN = "xoxb-stand-in-bot-token";
export const APP_TOKEN = "xapp-stand-in-app-token";
export const SIGNING_SECRET = "stand-in-signing-secret";
export const BOT_USER = "UFOOTNOTE";
export const BOT_ID = "BFOOTNOTE";
export const TEAM = "TFIRST";
export const OTHER_TEAM = "TSECOND";
export const ORGANISATION = "EOURS";

export interface User {
  id: string;
  name: string;
  team: string;
  admin: boolean;
  guest: boolean;
  timeZone: string;
}

export interface Channel {
  id: string;
  team: string;
  type: "public" | "private" | "im" | "mpim";
  hasBot: boolean;
  /** Null for everyone in the team. */
  members: string[] | null;
  /** More fields for `conversations.info`. */
  info: object;
  messages: Message[];
}

export interface StoredFile extends TestFile {
  id: string;
  state: "awaiting_bytes" | "uploaded" | "completed" | "shared";
  length: number;
  createdAt: number;
  sharedIn?: Message;
}

export interface Message extends Content {
  ts: string;
  channel: string;
  thread: string | null;
  user: string;
  metadata?: object;
  /** Forwarded messages, previews of links, and the cards of other apps. */
  attachments?: object[];
  files: StoredFile[];
  edits: number;
  postedAt: number;
  editedAt: number | null;
}

/** One act of a person's, and what the bot has shown them for it. */
export interface Exchange {
  id: string;
  user: string;
  channel: string;
  at: number;
  told: Message[];
  responses: number;
  form?: any;
}

/** Everything that Slack remembers. */
export class Workspace {
  url = "";
  readonly users = new Map<string, User>();
  readonly channels = new Map<string, Channel>();
  readonly messages = new Map<string, Message>();
  readonly files = new Map<string, StoredFile>();
  readonly exchanges = new Map<string, Exchange>();
  readonly homes = new Map<string, any>();
  readonly scopes = new Set<string>(MANIFEST.oauth_config.scopes.bot);
  readonly scopesNeeded = new Set<string>();
  readonly violations: string[] = [];
  readonly calls: Record<string, number> = {};
  shareDelayMs = 30;
  agedMs = 0;
  /** How long the bot has to acknowledge an act or open a form. */
  deadlineMs = 3000;

  readonly #directs = new Map<string, Channel>();
  readonly #latest = new Map<string, Exchange>();
  #serial = 0;
  #lastMicros = 0;

  /** The clock of things that expire. */
  now() {
    return Date.now() + this.agedMs;
  }

  id(prefix: string) {
    return `${prefix}${String(++this.#serial).padStart(8, "0")}`;
  }

  ts() {
    this.#lastMicros = Math.max(this.#lastMicros + 1, Date.now() * 1000);
    return String(this.#lastMicros).replace(/\d{6}$/, ".$&");
  }

  /** Records that a scope was needed, and says whether the app has it. */
  needs(scope: string) {
    this.scopesNeeded.add(scope);
    return this.scopes.has(scope);
  }

  addChannel(type: Channel["type"], fields: Partial<Channel>): Channel {
    const id = this.id(type === "im" ? "D" : "C");
    const channel = { id, type, team: TEAM, hasBot: true, members: null, info: {}, messages: [], ...fields };
    this.channels.set(id, channel);
    return channel;
  }

  direct(user: string): Channel {
    const channel =
      this.#directs.get(user) ?? this.addChannel("im", { members: [user], team: this.users.get(user).team });
    this.#directs.set(user, channel);
    return channel;
  }

  /** A message that is kept nowhere yet. */
  draft(channel: string, thread: string | null | undefined, fields: Partial<Message>): Message {
    const sent = { ts: this.ts(), channel, thread: thread ?? null, user: BOT_USER, postedAt: Date.now() };
    return { ...sent, files: [], edits: 0, editedAt: null, ...fields };
  }

  post(channel: Channel, thread: string | null | undefined, fields: Partial<Message>): Message {
    const message = this.draft(channel.id, thread, fields);
    channel.messages.push(message);
    this.messages.set(message.ts, message);
    return message;
  }

  remove(ts: string) {
    const channel = this.channels.get(this.messages.get(ts).channel);
    for (const message of channel.messages)
      if ([message.ts, message.thread].includes(ts)) this.messages.delete(message.ts);
    channel.messages = channel.messages.filter((message) => this.messages.has(message.ts));
  }

  addFile(name: string, length: number, fields: Partial<StoredFile> = {}): StoredFile {
    const blank = { id: this.id("F"), bytes: new Uint8Array(), state: "awaiting_bytes" as const };
    const file = { ...blank, name, length, createdAt: this.now(), ...fields };
    this.files.set(file.id, file);
    return file;
  }

  begin(user: string, channel: string): Exchange {
    const exchange = { id: this.id("X"), user, channel, at: this.now(), told: [], responses: 0 };
    this.exchanges.set(exchange.id, exchange);
    this.#latest.set(`${user} ${channel}`, exchange);
    return exchange;
  }

  /** A private message names no act, so it counts as the answer to the person's last one in that place. */
  latest(user: string, channel: string): Exchange | undefined {
    return this.#latest.get(`${user} ${channel}`);
  }

  fileJson({ id, name, length }: StoredFile) {
    return { id, name, size: length, url_private_download: `${this.url}/files/${id}` };
  }

  messageJson(message: Message, withMetadata = false) {
    const { ts, user, text = "", blocks, attachments, thread, files, metadata } = message;
    return {
      type: "message",
      ts,
      user,
      text,
      blocks,
      attachments,
      thread_ts: thread ?? undefined,
      ...(user === BOT_USER && { bot_id: BOT_ID, bot_profile: { name: "Footnote" } }),
      ...(files.length > 0 && { files: files.map((file) => this.fileJson(file)) }),
      ...(withMetadata && { metadata }),
    };
  }
}
