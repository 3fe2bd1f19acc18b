import { oneLine, type Block, type Link } from "../content.ts";
import { looksLikeHeader } from "../tables/cells.ts";
import { nameCells } from "../tables/name-cells.ts";
import { placeCells, type Table } from "../tables/table.ts";

const ELEMENT_NODE = 1;
const TEXT_NODE = 3;

const BLOCKS = new Set(
  `address article aside blockquote br caption center dd details div dl dt fieldset figcaption figure footer form header
   h1 h2 h3 h4 h5 h6 hr legend li main nav ol p section summary table tbody td tfoot th thead tr ul`.split(/\s+/),
);
/** A longer cell holds an article, and its table is the page's layout. */
const MAX_CELL_CHARS = 1500;

export function isElement(node: Node): node is Element {
  return node.nodeType === ELEMENT_NODE;
}

export function isText(node: Node): node is Text {
  return node.nodeType === TEXT_NODE;
}

export function isBlock(tag: string): boolean {
  return BLOCKS.has(tag);
}

type BlockOptions = Pick<Table, "headings">;

export function blocksOf(root: Element, options: BlockOptions = {}): Block[] {
  const blocks: Block[] = [];
  let line = "";
  const endLine = (heading?: number): void => {
    const text = oneLine(line);
    if (text) blocks.push({ text, heading });
    line = "";
  };
  const visitChildren = (parent: Node): void => {
    for (let node = parent.firstChild; node; node = node.nextSibling) {
      if (isText(node)) line += node.data;
      else if (isElement(node)) visit(node);
    }
  };
  const visit = (element: Element): void => {
    const name = element.localName;
    const whole =
      name === "pre"
        ? [{ text: element.textContent.replace(/\r\n?/g, "\n") }]
        : name === "table"
          ? dataTable(element, options)
          : null;
    if (whole !== null || BLOCKS.has(name)) {
      endLine();
      if (whole === null) visitChildren(element);
      else for (const block of whole) blocks.push(block);
      endLine(/^h\d$/.test(name) ? Number(name[1]) : undefined);
    } else {
      // Run together, 10<sup>6</sup> would read as 106, and a year with a note's number as another figure.
      if (name === "sup" && /\d$/.test(line.slice(-1)) && /^[-−]?\d/.test(element.textContent)) line += "^";
      visitChildren(element);
    }
  };
  visitChildren(root);
  endLine();
  return blocks;
}

export function linksOf(root: Element): Link[] {
  return [...root.querySelectorAll("a[href]")].map((anchor) => ({
    url: anchor.getAttribute("href") ?? "",
    label: anchor.textContent,
  }));
}

function lineOf(element: Element): string {
  return oneLine(
    blocksOf(element)
      .map((block) => block.text)
      .join(" "),
  );
}

/** A row a line, or null for a table that only lays out the page. */
function dataTable(table: Element, options: BlockOptions): Block[] | null {
  if (table.getAttribute("role") === "presentation" || table.querySelector("table")) return null;
  const elements = [...table.querySelectorAll("tr")];
  const span = (cell: Element, name: string): number =>
    Math.max(1, Number.parseInt(cell.getAttribute(name) ?? "") || 1);
  const rows = placeCells(
    elements.map((row) =>
      [...row.children].map((cell) => ({
        text: lineOf(cell),
        columns: span(cell, "colspan"),
        rows: span(cell, "rowspan"),
      })),
    ),
  );
  if (rows.every(({ cells }) => cells.length < 2)) return null;
  if (rows.some(({ cells }) => cells.some((cell) => cell.length > MAX_CELL_CHARS))) return null;
  for (const [index, row] of rows.entries()) row.heading = isHeadingRow(elements[index], row.cells);
  const title = [...table.querySelectorAll("caption")].map(lineOf).join(" ");
  return nameCells({ ...options, title, rows }).blocks;
}

function isHeadingRow(row: Element | undefined, texts: readonly string[]): boolean {
  if (!row) return false;
  if (row.parentElement?.localName === "thead") return true;
  const cells = [...row.children].filter((cell) => cell.textContent.trim());
  const isBold = (cell: Element): boolean =>
    cell.querySelector("b, strong")?.textContent.trim() === cell.textContent.trim();
  return cells.every((cell) => cell.localName === "th") || (cells.every(isBold) && looksLikeHeader(texts));
}
