/** Discord's Markdown as its client shows it. Forgiving where the client is, so that a missed escape shows. */

const MASKED_LINK = /\[((?:\[[^\]]*\]|[^[\]]|\](?=[^[]*\]))*)\]\(\s*<?((?:\([^)]*\)|[^\s\\]|\\.)*?)>?\s*\)/y;
const BARE_LINK = /<(https?:\/\/[^\s>]+)>|(https?:\/\/[^\s<]+[^<.,:;"')\]\s])|(discord\.gg\/\w+)/y;
const LINE_START = /(?: *(?:#{1,3} |-# |>{1,3} |[-*] |\d+\. ))+/y;
const CODE = /(`+)([\s\S]*?[^`])\1(?!`)/y;
const ESCAPE = /\\([^0-9A-Za-z\s])/y;
const MENTION = /<(@[!&]?|#)(\d+)>/y;
const STYLED = /(\*\*|__|~~|\|\||\*(?=\S)|\b_)((?:\\[\s\S]|[^\\])+?)\1/y;
const PLAIN = /[\s\S][^\\[<`*_~|\nhd]*/y;

export interface Shown {
  text: string;
  links: string[];
}

export function display(content: string, nameOf: (id: string) => string): Shown {
  const links: string[] = [];

  function show(source: string, inLabel = false, atTop = false): string {
    let text = "";
    let at = 0;
    const take = (pattern: RegExp) => {
      pattern.lastIndex = at;
      const match = pattern.exec(source);
      if (match) at = pattern.lastIndex;
      return match;
    };
    while (at < source.length) {
      if (atTop && (at === 0 || source[at - 1] === "\n") && take(LINE_START)) continue;
      let match;
      if (!inLabel && (match = take(ESCAPE))) text += match[1];
      else if ((match = take(CODE))) text += match[2];
      else if (!inLabel && (match = take(MASKED_LINK))) {
        const [whole, label, target] = match;
        const address = target.replace(/\\([^0-9A-Za-z\s])/g, "$1");
        const masks = /^https?:\/\//.test(address) && !/https?:\/\//.test(label) && label.trim() !== "";
        if (masks) links.push(address);
        text += masks ? show(label, true) : whole;
      } else if (!inLabel && (match = take(BARE_LINK))) {
        links.push(match[1] ?? match[0]);
        text += match[1] ?? match[0];
      } else if ((match = take(MENTION))) text += match[1][0] + nameOf(match[2]);
      else if ((match = take(STYLED))) text += show(match[2], inLabel);
      else text += take(PLAIN)![0];
    }
    return text;
  }

  return { text: show(content, false, true).replace(/[\u200B\u2060-\u2063]/g, ""), links };
}

/** Whoever would be notified. The server finds mentions in the raw text, escaped or not. */
export function pingsOf(content: string, allowed?: { parse?: string[]; users?: string[]; roles?: string[] }): string[] {
  const parse = allowed ? (allowed.parse ?? []) : ["users", "roles", "everyone"];
  return [...content.matchAll(/@(everyone|here)|<@([!&]?)(\d+)>/g)].flatMap(([, all, sign, id]) => {
    if (all) return parse.includes("everyone") ? [all] : [];
    const kind = sign === "&" ? "roles" : "users";
    return parse.includes(kind) || allowed?.[kind]?.includes(id) ? [id] : [];
  });
}
