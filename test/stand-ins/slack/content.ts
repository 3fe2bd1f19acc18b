/** What Slack accepts in a message or a view, and what a person then sees of it. */

export interface Content {
  text?: string;
  blocks?: any[];
}

export interface Shown {
  text: string;
  links: string[];
  pings: string[];
  buttons: { label: string; value: string; actionId: string }[];
  /** Bold, italic, struck and code runs, meant or not. */
  styled: string[];
}

type Check = (holds: unknown, what: string) => void;

const within = (text: unknown, max: number) => typeof text === "string" && text.length > 0 && text.length <= max;
const distinct = (values: unknown[]) => new Set(values).size === values.length;
const richElements = (block) => block.elements.flatMap((section) => section.elements);

function checkInput({ label, element }, check: Check) {
  check(within(label?.text, 2000), "input label");
  if (element.type === "plain_text_input") {
    check(element.max_length <= 3000, "max_length over 3000");
    check(element.initial_value === undefined || within(element.initial_value, element.max_length), "initial_value");
  } else if (element.type === "static_select") {
    check(element.options.length > 0 && element.options.length <= 100, "number of options");
    for (const option of element.options) check(within(option.text.text, 75) && within(option.value, 150), "option");
  } else check(element.type === "conversations_select", `unknown input ${element.type}`);
}

function checkBlock(block, check: Check) {
  check(block.block_id === undefined || within(block.block_id, 255), "block_id");
  switch (block.type) {
    case "rich_text":
      check(richElements(block).length, "empty rich text");
      for (const element of richElements(block)) {
        if (element.type === "text") check(element.text, "empty text element");
        if (element.type === "link") check(within(element.url, 3000) && URL.canParse(element.url), "link address");
      }
      return;
    case "context":
      check(block.elements.length > 0 && block.elements.length <= 10, "number of context elements");
      for (const element of block.elements) check(within(element.text, 3000), "context text");
      return;
    case "actions":
      check(block.elements.length > 0 && block.elements.length <= 25, "number of buttons");
      check(distinct(block.elements.map((button) => button.action_id)), "repeated action_id");
      for (const { text, value, action_id } of block.elements) {
        check(within(text.text, 75) && within(value, 2000) && within(action_id, 255), "button");
      }
      return;
    case "input":
      return checkInput(block, check);
    default:
      check(false, `unknown block ${block.type}`);
  }
}

function problems(inspect: (check: Check) => void): string[] {
  const found: string[] = [];
  inspect((holds, what) => {
    if (!holds) found.push(what);
  });
  return found;
}

function checkBlocks(blocks: any[], max: number, check: Check) {
  check(blocks.length <= max, `more than ${max} blocks`);
  check(distinct(blocks.map((block) => block.block_id).filter(Boolean)), "repeated block_id");
  for (const block of blocks) checkBlock(block, check);
}

export function messageProblems({ text = "", blocks = [] }: Content): string[] {
  return problems((check) => {
    check(text || blocks.length, "no text");
    check(Buffer.byteLength(text) <= 4000, "text over 4000");
    check(JSON.stringify(blocks).length <= 13_000, "blocks too long");
    checkBlocks(blocks, 50, check);
  });
}

export function viewProblems(view): string[] {
  return problems((check) => {
    check((view.private_metadata ?? "").length <= 3000, "private_metadata over 3000");
    checkBlocks(view.blocks, 100, check);
    if (view.type !== "modal") return;
    check(within(view.title?.text, 24) && within(view.submit?.text, 24), "title or submit label");
    check(within(view.callback_id, 255), "callback_id");
  });
}

const ZERO_WIDTH = /\u200b/g;
const STYLED = /(?<![\p{L}\p{N}\u200b])([*_~`])(?!\s)(.+?)(?<![\s\u200b])\1(?![\p{L}\p{N}])/gu;

const decode = (text: string) =>
  text.replace(ZERO_WIDTH, "").replaceAll("&lt;", "<").replaceAll("&gt;", ">").replaceAll("&amp;", "&");

function showMrkdwn(source: string, shown: Shown, linkBareAddresses: boolean): string {
  const linked = source.replace(/<([^<>|\n]+)(?:\|([^<>\n]*))?>|https?:\/\/\S+/g, (whole, target, label) => {
    if (!target) {
      if (linkBareAddresses) shown.links.push(decode(whole));
      return whole;
    }
    if (target.startsWith("#")) return target;
    if (/^[@!]/.test(target)) {
      shown.pings.push(target.slice(1));
      return `@${target.slice(1)}`;
    }
    shown.links.push(decode(target));
    return label ?? target;
  });
  return decode(
    linked.replace(STYLED, (_, _mark, inner) => {
      shown.styled.push(decode(inner));
      return inner;
    }),
  );
}

function showRich(element, shown: Shown): string {
  if (element.style) shown.styled.push(element.text);
  if (element.type === "link") shown.links.push(element.url);
  if (element.type === "channel") return `#${element.channel_id}`;
  if (element.type === "text" || element.type === "link") return element.text ?? element.url;
  const pinged = element.user_id ?? element.usergroup_id ?? element.range;
  shown.pings.push(pinged);
  return `@${pinged}`;
}

const blank = (): Shown => ({ text: "", links: [], pings: [], buttons: [], styled: [] });

/** Blocks replace the text on screen, but a mention in the text still notifies. */
export function show({ text = "", blocks = [] }: Content): Shown {
  const fallback = blank();
  fallback.text = showMrkdwn(text, fallback, true);
  if (!blocks.length) return fallback;

  const shown = { ...blank(), pings: fallback.pings };
  const parts: string[] = [];
  for (const block of blocks) {
    if (block.type === "rich_text") {
      const texts = richElements(block).map((element) => showRich(element, shown));
      parts.push(texts.join(""));
    }
    for (const element of block.elements ?? []) {
      if (element.type === "mrkdwn") parts.push(showMrkdwn(element.text, shown, !element.verbatim));
      if (element.type === "button") {
        shown.buttons.push({ label: element.text.text, value: element.value, actionId: element.action_id });
      }
    }
  }
  return { ...shown, text: parts.join("\n"), pings: [...new Set(shown.pings)] };
}

/** What Slack's client makes of typed text. Mentions are given as `<@id>` and `<#id>`. */
export function typed(text: string): string {
  return text
    .replace(/<[@#][A-Z0-9]+>|[&<>]/g, (found) => ({ "&": "&amp;", "<": "&lt;", ">": "&gt;" })[found] ?? found)
    .replace(/https?:\/\/[^\s<>|"]*[^\s<>|".,?!]/g, "<$&>")
    .replace(/(?<=^|\s)(?:[a-z\d-]+\.)+(?:com|org|net|gov|eu)(?=$|[\s,?])/g, "<http://$&|$&>")
    .replace(/(?<=^|\s)@(channel|here|everyone)\b/g, "<!$1>");
}
