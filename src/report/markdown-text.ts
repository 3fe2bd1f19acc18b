import { isWebAddress } from "../evidence/document.ts";

/** What GitHub's Markdown links by itself. Backslashes do not stop that in every renderer; a code span does. */
const BARE_ADDRESS = /((?:https?:\/\/|www\.|[\w.+-]{1,64}@[\w-]+\.)[^\s`|\\]*)/i;
const INLINE_SYNTAX = /[\\`*_[\]<>|~]|&(?=#?\w+;)|(?<!\S)#/g;

/** One line that renders as the given text and as nothing else, wherever in a block it stands. */
export function text(raw: string): string {
  return raw
    .replace(/\s+/g, " ")
    .trim()
    .split(BARE_ADDRESS)
    .map((piece, index) => (index % 2 === 1 ? `\`${piece}\`` : piece.replace(INLINE_SYNTAX, "\\$&")))
    .join("")
    .replace(/^[-+=]/, "\\$&")
    .replace(/^(\d+)([.)])(?= |$)/, "$1\\$2");
}

/** `label` is Markdown already. Only a web address becomes a link. */
export function link(url: string, label: string): string {
  if (!isWebAddress(url)) return label;
  const target = new URL(url).href.replace(
    /[()\\|`]/g,
    (character) => `%${character.charCodeAt(0).toString(16).toUpperCase()}`,
  );
  return `[${label}](${target.replace(/&(?=#?\w+;)/g, "&amp;")})`;
}

export function table(columns: readonly string[], rows: readonly (readonly string[])[]): string {
  return [columns, columns.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}
