import { z } from "zod";
import type { Attachment } from "../../src/chat/platform.ts";
import { SlackFile } from "./download.ts";
import { fromMrkdwn } from "./mrkdwn.ts";

/** A block, an element or a text object. Block Kit nests them all under these few keys. */
interface Part {
  type: string;
  block_id: string;
  text: string | Part;
  url: string;
  fields: Part[];
  elements: Part[];
}

// Any app can write these, so a value of another shape is left out and never costs the message.
const words = z.string().catch("");
const listOf = <T>(item: z.ZodType<T>): z.ZodType<T[]> =>
  z
    .array(z.unknown())
    .catch([])
    .transform((items) => items.flatMap((each) => item.safeParse(each).data ?? []));
const Part: z.ZodType<Part> = z.lazy(() =>
  z.object({
    type: words,
    block_id: words,
    text: z.union([z.string(), Part]).catch(""),
    url: words,
    fields: listOf(Part),
    elements: listOf(Part),
  }),
);

/** What Slack calls an attachment: a forwarded message, the preview of a link, or another app's card. */
const Card = z.object({
  is_share: z.boolean().catch(false),
  is_msg_unfurl: z.boolean().catch(false),
  from_url: words,
  pretext: words,
  title: words,
  title_link: words,
  text: words,
  fallback: words,
  fields: listOf(z.object({ title: words, value: words })),
  blocks: listOf(Part),
  message_blocks: listOf(z.object({ message: z.object({ blocks: listOf(Part) }) })),
  files: listOf(SlackFile),
});
type Card = z.infer<typeof Card>;

/** The fields of a message that can hold something to read. */
export const Content = z.object({
  text: words,
  blocks: listOf(Part),
  attachments: listOf(Card),
  files: listOf(SlackFile),
});
export type Content = z.infer<typeof Content>;

/** With one of these, a message's `text` is only the line for its notification. */
const APP_BLOCKS = new Set(["section", "header", "markdown"]);
const INLINE = new Set(["rich_text_section", "rich_text_quote", "rich_text_preformatted"]);

/** The message's own words, and apart from them what it forwards or shows in cards. Previews of links are left out. */
export function readContent(
  message: Content,
  botUserId: string,
): { text: string; forwarded: string; files: Attachment[] } {
  const cards = message.attachments.filter((card) => isForward(card) || !card.from_url);
  return {
    text: fromMrkdwn(bodyOf(message.text, message.blocks), botUserId),
    forwarded: fromMrkdwn(lines(cards.map(cardText)), botUserId),
    files: [...message.files, ...cards.filter(isForward).flatMap(({ files }) => files)],
  };
}

/** All that a message says, for when nobody asked it of the bot. */
export function wholeText(message: Content, botUserId: string): string {
  const { text, forwarded } = readContent(message, botUserId);
  return lines([text, forwarded]);
}

function isForward(card: Card): boolean {
  return card.is_share || card.is_msg_unfurl;
}

function cardText(card: Card): string {
  const blocks = [...card.blocks, ...card.message_blocks.flatMap(({ message }) => message.blocks)];
  const fields = card.fields.map(({ title, value }) => (title ? `${title}: ${value}` : value));
  const title = `${card.title} ${card.title_link}`.trim();
  return lines([card.pretext, title, bodyOf(card.text, blocks), ...fields]) || card.fallback;
}

function bodyOf(text: string, blocks: Part[]): string {
  return text && !blocks.some(({ type }) => APP_BLOCKS.has(type)) ? text : lines(blocks.map(partText));
}

function partText({ type, text, url, fields, elements }: Part): string {
  if (type === "actions") return "";
  if (INLINE.has(type)) return elements.map(partText).join("");
  const own = typeof text === "string" ? text : partText(text);
  if (type === "link") return `<${url}|${own}>`;
  return lines([own, ...[...fields, ...elements].map(partText)]);
}

function lines(texts: string[]): string {
  return texts.filter(Boolean).join("\n");
}
