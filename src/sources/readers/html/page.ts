import { Parser } from "htmlparser2";
// The same library as one file, which loads in a fifth of the time.
import { parseHTML } from "linkedom/worker";
import { isBlock } from "./dom.ts";

type Attributes = Partial<Record<string, string>>;

/** An HTML page, split into what a person sees and what it says about itself. */
export interface Page {
  /** Everything visible, in `document.body`. */
  document: Document;
  title: string;
  /** A BCP 47 tag, or empty. */
  language: string;
  /** The name is in lower case. */
  metas: { name: string; content: string }[];
  scripts: { type: string; text: string }[];
  canonicalUrl?: string;
  baseUrl?: string;
}

/** An old price or a withdrawn sentence must not be quoted as if it stood. */
const STRUCK_OUT = new Set(["del", "s", "strike"]);
const NEVER_SHOWN = new Set(
  `script style noscript template title meta link base svg canvas iframe object embed video audio source select textarea
   input rp annotation`.split(/\s+/),
);
/** A browser ignores these where they stand, and pages that fade in hide them until a script has run. */
const FRAME = new Set(["html", "head", "body"]);
const KEPT_ATTRIBUTES = ["class", "id", "role", "href", "rel", "itemprop", "datetime", "colspan", "rowspan"];
const HIDING_STYLE =
  /(^|[;\s])(display\s*:\s*none|visibility\s*:\s*(hidden|collapse)|(left|top|text-indent)\s*:\s*-\d{4})/i;
/** Layouts set these on a container and undo them on what it holds, so they hide only an element's own text. */
const VANISHING_STYLE = /(^|[;\s])((font-size|opacity)\s*:\s*0(\.0+)?[a-z%]*|color\s*:\s*transparent)\s*(;|!|$)/i;
const BOLD_STYLE = /font(-weight)?\s*:\s*(bold|[6-9]00)/i;
/** "Included" or "Not available". A longer label is a description, or planted. */
const MAX_ICON_LABEL_CHARS = 16;
/** A tab, or an answer that is folded away. A visitor sees it when a button on the page opens it. */
const PANEL = /^(tabpanel|region) |accordion|faq|answer/i;
const HIDING_CLASS = /(^|\s)(sr-only|visually-?hidden|screen-reader-text)(\s|$)/;
/** Browsers stop nesting at 512. Unclosed tags go deeper, and would overflow the stack of every walk of the tree. */
const MAX_DEPTH = 256;

/**
 * Builds a tree of only what is shown. Hidden text is where instructions to a model get planted, and most of a page's
 * bytes are scripts, pictures and attributes that would cost more as nodes than the article does.
 */
export function parsePage(html: string): Page {
  const { document } = parseHTML("<html><head></head><body></body></html>");
  const page: Page = { document, title: "", language: "", metas: [], scripts: [] };
  // `into` is where an element's children go, and null when they are hidden.
  const open: { name: string; attributes: Attributes; into: Element | null }[] = [];
  const parent = (): Element | null => (open.length > 0 ? (open.at(-1)?.into ?? null) : document.body);
  const controlled = new Set<string>();
  let text = "";
  let afterBlock = false;

  const endText = (atBlock: boolean): void => {
    // The white space beside a block means nothing, and would be half of all nodes.
    const isSpacing = (afterBlock || atBlock) && !text.trim();
    if (text && !(isSpacing && !open.some(({ name }) => name === "pre"))) addText();
    text = "";
    afterBlock = atBlock;
  };
  const addText = (): void => {
    const { name, attributes = {} } = open.at(-1) ?? {};
    if (name === "script") page.scripts.push({ type: attributes.type ?? "", text });
    else if (name === "title" && open.at(-2)?.into !== null) page.title ||= text;
    else if (HIDING_CLASS.test(attributes.class ?? "")) labelCell(text);
    else if (!VANISHING_STYLE.test(attributes.style ?? "")) parent()?.appendChild(document.createTextNode(text));
  };

  /** A price list's ticks are pictures, whose meaning only a screen reader is told. */
  const labelCell = (label: string | undefined): void => {
    if (!label?.trim() || label.trim().length > MAX_ICON_LABEL_CHARS) return;
    const cell = open.slice(-4).findLast(({ name, attributes }) => name === "td" || attributes.role === "cell");
    cell?.into?.setAttribute("data-label", label);
  };

  new Parser({
    ontext: (piece) => void (text += piece),
    onopentag(name, attributes) {
      if (parent() && attributes["aria-controls"]) controlled.add(attributes["aria-controls"]);
      const opensOnClick = controlled.has(attributes.id ?? "") && PANEL.test(`${attributes.role} ${attributes.class}`);
      const hidden = !FRAME.has(name) && !opensOnClick && isHidden(name, attributes);
      endText(!hidden && isBlock(name));
      noteMetadata(page, name, attributes);
      if (parent()) labelCell(attributes["aria-label"] ?? attributes.alt);
      let into = hidden ? null : parent();
      // The parser does not know that a `th` ends the `td` before it.
      if (name === "th" && into?.localName === "td") into = into.parentElement;
      if (into && !FRAME.has(name) && open.length < MAX_DEPTH)
        into = into.appendChild(build(document, name, attributes));
      open.push({ name, attributes, into });
    },
    onclosetag(name) {
      endText(parent() !== null && isBlock(name));
      open.pop();
    },
    onend: () => endText(true),
  }).end(html);
  return page;
}

function noteMetadata(page: Page, tag: string, attributes: Attributes): void {
  const { name, property, itemprop, content, href, rel, lang } = attributes;
  if (tag === "html") page.language ||= lang ?? "";
  else if (tag === "base") page.baseUrl ??= href;
  else if (tag === "link" && rel === "canonical") page.canonicalUrl ??= href;
  if (!content) return;
  for (const key of [property, name, itemprop]) if (key) page.metas.push({ name: key.toLowerCase(), content });
}

function isHidden(tag: string, attributes: Attributes): boolean {
  if (NEVER_SHOWN.has(tag) || STRUCK_OUT.has(tag) || (tag === "dialog" && attributes.open === undefined)) return true;
  // React streams a page's parts in hidden boxes named S:0, S:1, …, and shows each on arrival.
  const isShownLater = attributes.hidden === "until-found" || attributes.id?.startsWith("S:");
  if (attributes.hidden !== undefined && !isShownLater) return true;
  return HIDING_STYLE.test(attributes.style ?? "") || HIDING_CLASS.test(attributes.class ?? "");
}

function build(document: Document, tag: string, attributes: Attributes): Element {
  const element = document.createElement(tag);
  for (const name of KEPT_ATTRIBUTES) {
    const value = attributes[name];
    if (value) element.setAttribute(name, value);
  }
  if (BOLD_STYLE.test(attributes.style ?? "")) element.setAttribute("data-bold", "1");
  // Older blogs give a date's exact value as the title of an abbreviation.
  if (tag === "abbr" && attributes.title) element.setAttribute("datetime", attributes.title);
  return element;
}
